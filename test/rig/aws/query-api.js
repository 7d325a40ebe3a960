// The reads of EC2, Auto Scaling and IAM, and STS, which all answer in XML. They throw "Code: message".
const { instancesOf, profilesOf } = require("./inventory");

const escaped = (text) => text.replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** `item` names the elements of a list. */
function xmlOf(value, item) {
  if (Array.isArray(value)) return value.map((one) => xmlOf({ [item]: one }, item)).join("");
  if (value instanceof Date) return value.toISOString();
  if (typeof value !== "object") return escaped(String(value));
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return fields.map(([key, field]) => `<${key}>${xmlOf(field, item)}</${key}>`).join("");
}

const valuesAt = (parameters, prefix) =>
  [...parameters].filter(([key]) => key.startsWith(prefix)).map(([, value]) => value);
const tagSetOf = (tags) => Object.entries(tags).map(([key, value]) => ({ key, value }));
const base64 = (text) => text && Buffer.from(text).toString("base64");

const FILTERS = { "tag-key": ({ tags }) => Object.keys(tags), "instance-state-name": ({ state }) => [state] };

function filterIn(parameters) {
  const filters = [...parameters]
    .filter(([key]) => /^Filter\.\d+\.Name$/.test(key))
    .map(([key, name]) => [FILTERS[name], valuesAt(parameters, key.replace("Name", "Value."))]);
  const matches = (wanted, value) =>
    wanted.endsWith("*") ? value.startsWith(wanted.slice(0, -1)) : value === wanted;
  return (instance) =>
    filters.every(([valuesOf, wanted]) =>
      valuesOf(instance).some((value) => wanted.some((one) => matches(one, value))),
    );
}

const roleOf = ({ name, path, arn, id, createdAt }) => ({
  RoleName: name,
  Path: path,
  Arn: arn,
  RoleId: id,
  CreateDate: createdAt,
});

function scalingGroupOf({ name, size, tags, launchTemplate, launchConfiguration, overrides }) {
  const specification = (template) => ({
    LaunchTemplateId: template.id,
    LaunchTemplateName: template.name,
    Version: "$Latest",
  });
  const mixed = overrides && {
    LaunchTemplateSpecification: specification(launchTemplate),
    Overrides: overrides.map((template) => ({ LaunchTemplateSpecification: specification(template) })),
  };
  return {
    AutoScalingGroupName: name,
    DesiredCapacity: size,
    LaunchConfigurationName: launchConfiguration,
    ...(mixed
      ? { MixedInstancesPolicy: { LaunchTemplate: mixed } }
      : { LaunchTemplate: launchTemplate && specification(launchTemplate) }),
    Tags: tags.map(({ key, value, propagateAtLaunch }) => ({
      Key: key,
      Value: value,
      PropagateAtLaunch: propagateAtLaunch,
    })),
  };
}

function credentialsFor({ parameters, assume }) {
  const Expiration = new Date(Date.now() + 1000 * (parameters.get("DurationSeconds") ?? 3600));
  return {
    Credentials: {
      AccessKeyId: assume(),
      SecretAccessKey: "secret-of-a-session",
      SessionToken: "token-of-a-session",
      Expiration,
    },
  };
}

const OPERATIONS = {
  /** The account hides the instances of Auto Mode. */
  "ec2:DescribeInstances"({ eks, parameters, page }) {
    const isShown = ({ isAuto }) => !isAuto || parameters.get("IncludeManagedResources") === "true";
    const { items, next } = page(
      instancesOf(eks).filter(isShown).filter(filterIn(parameters)),
      parameters.get("NextToken"),
    );
    const instances = items.map(({ id, profile, isWindows, isAuto = false, tags }) => ({
      instanceId: id,
      iamInstanceProfile: profile && { arn: profile.arn },
      platform: isWindows ? "windows" : undefined,
      operator: { managed: isAuto },
      tagSet: tagSetOf(tags),
    }));
    return { reservationSet: instances.map((instance) => ({ instancesSet: [instance] })), nextToken: next };
  },
  "ec2:DescribeLaunchTemplateVersions"({ eks, parameters }) {
    const [id, name] = ["LaunchTemplateId", "LaunchTemplateName"].map((key) => parameters.get(key));
    if (id && name) throw new Error("InvalidParameterCombination: give a template's ID or its name");
    const template = [...eks.ec2.templates.values()].find((one) => one.id === id || one.name === name);
    if (!template) throw new Error("InvalidLaunchTemplateId.NotFound: no such template");
    const launchTemplateData = {
      iamInstanceProfile: template.profile && { name: template.profile },
      userData: base64(template.userData),
      tagSpecificationSet: template.tags && [{ resourceType: "instance", tagSet: tagSetOf(template.tags) }],
    };
    return { launchTemplateVersionSet: [{ launchTemplateData }] };
  },
  "autoscaling:DescribeAutoScalingGroups"({ eks, parameters, page }) {
    const { items, next } = page([...eks.ec2.groups.values()], parameters.get("NextToken"));
    return { AutoScalingGroups: items.map(scalingGroupOf), NextToken: next };
  },
  "autoscaling:DescribeLaunchConfigurations"({ eks, parameters }) {
    const named = valuesAt(parameters, "LaunchConfigurationNames.").flatMap(
      (name) => eks.ec2.configurations.get(name) ?? [],
    );
    return {
      LaunchConfigurations: named.map(({ profile, userData }) => ({
        IamInstanceProfile: profile,
        UserData: base64(userData),
      })),
    };
  },
  "iam:ListInstanceProfiles"({ eks, parameters, page }) {
    const { items, next } = page(profilesOf(eks), parameters.get("Marker"));
    const InstanceProfiles = items.map(({ name, arn, role }) => ({
      InstanceProfileName: name,
      Arn: arn,
      Roles: role ? [roleOf(role)] : [],
    }));
    return { InstanceProfiles, IsTruncated: next !== undefined, Marker: next };
  },
  "iam:GetRole"({ eks, parameters }) {
    const role = eks.iam.role(parameters.get("RoleName"));
    if (!role) throw new Error("NoSuchEntity: no such role");
    return { Role: roleOf(role) };
  },
  "sts:GetCallerIdentity": ({ caller }) => ({
    Arn: caller.replace(/:iam::(\d+):role\/(?:.*\/)?(.+)/, ":sts::$1:assumed-role/$2/session"),
  }),
  "sts:AssumeRole": credentialsFor,
  "sts:AssumeRoleWithWebIdentity": credentialsFor,
};

/** Gives `{ operation, parameters, answer(request) }`. */
function queryCallOf(service, body) {
  const parameters = new URLSearchParams(body);
  const operation = parameters.get("Action");
  const answer = OPERATIONS[`${service}:${operation}`];
  const wrapped = (result) =>
    service === "ec2"
      ? xmlOf({ [`${operation}Response`]: result }, "item")
      : xmlOf({ [`${operation}Response`]: { [`${operation}Result`]: result } }, "member");
  return { operation, parameters, answer: answer && ((request) => wrapped(answer(request))) };
}

function queryError(service, Code, Message) {
  const error = { Error: { Code, Message } };
  return xmlOf(service === "ec2" ? { Response: { Errors: error } } : { ErrorResponse: error });
}

module.exports = { queryCallOf, queryError };
