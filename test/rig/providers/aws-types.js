// What the AWS stand-in does with each resource type; replacements.js says what replaces one.
// Every field of a row is optional:
//   nameKey    the input that is generated when left out, and is the resource's id
//   idPrefix   for types whose id AWS makes up
//   defaults   inputs that the provider fills in
//   required   inputs without which the stand-in could do nothing
//   computed   (inputs, id) => outputs that are unknown until the resource exists
//   derived    inputs => outputs that follow the inputs through updates
//   find       (EksService, id) => the inputs of what is imported, if it exists
//   create, update, delete   (EksService, outputs) => the effect on the account; create may add outputs
const { isDeepStrictEqual } = require("node:util");
const yaml = require("js-yaml");
const { ACCOUNT, iamArn, nameIn } = require("../clusters/iam");

const REGION = "us-west-2";

const regionalArn = (service, resource) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
const modeOf = (cluster) => cluster.accessConfig?.authenticationMode ?? "CONFIG_MAP";
const timeOf = ({ createdAt }) => createdAt.toISOString().replace(".000", "");
const identityOf = (made) => ({ uniqueId: made.id, createDate: timeOf(made) });

function autoModeOf({ computeConfig: { enabled, nodeRoleArn, nodePools = [] } = {} }) {
  return enabled ? { nodeRoleArn, nodePools } : undefined;
}

const iamType = (kind, effects) => ({
  nameKey: "name",
  defaults: { path: "/" },
  computed: (inputs) => ({ arn: iamArn(kind, inputs) }),
  ...effects,
});

const settingsOf = (entry) => ({ groups: entry.kubernetesGroups, username: entry.userName });

// An aws-native entry holds its own policies.
const nativeSettingsOf = ({ kubernetesGroups, username, accessPolicies = [] }) => ({
  groups: kubernetesGroups,
  username,
  policies: Object.fromEntries(accessPolicies.map(({ policyArn, accessScope }) => [policyArn, accessScope])),
});

const accessEntryType = (settings) => ({
  required: ["clusterName", "principalArn"],
  create(eks, entry) {
    eks.createAccessEntry(entry.clusterName, entry.principalArn, entry.type, settings(entry));
    return { createdAt: timeOf(eks.accessOf(entry.clusterName).get(entry.principalArn)) };
  },
  update: (eks, entry) => eks.accessOf(entry.clusterName).update(entry.principalArn, settings(entry)),
  delete: (eks, entry) => eks.deleteAccessEntry(entry.clusterName, entry.principalArn),
});

/** For a type whose create and update both write the whole object. */
const written = (write) => ({ create: (eks, outputs) => void write(eks, outputs), update: write });

function setInstance({ ec2 }, { id, iamInstanceProfile, launchTemplate, tags }) {
  ec2.launch({ id, profile: iamInstanceProfile ?? ec2.profileOf({ launchTemplate }), tags });
}

function setTemplate({ ec2 }, { id, name, iamInstanceProfile: profile }) {
  ec2.templates.set(id, { id, name, profile: profile?.name ?? nameIn(profile?.arn) });
}

function setGroup({ ec2 }, { name, desiredCapacity = 1, tags = [], launchTemplate, launchConfiguration }) {
  ec2.setGroup({ name, size: desiredCapacity, tags, launchTemplate, launchConfiguration });
}

/** The auto-scaling group in the template of an eks.NodeGroup, which rolls its instances when it changes. */
function setStackGroup({ ec2 }, { name, templateBody = "{}" }) {
  const group = yaml.load(templateBody.replaceAll("!Ref ", "")).Resources?.NodeGroup?.Properties;
  if (!group) return;
  const tags = [...(group.Tags ?? []), { Key: "aws:cloudformation:stack-name", Value: name }].map(
    ({ Key, Value }) => ({
      key: Key,
      value: Value,
      propagateAtLaunch: true,
    }),
  );
  const launchConfiguration = group.LaunchConfigurationName;
  const rolls = ec2.groups.get(`${name}-NodeGroup`)?.launchConfiguration !== launchConfiguration;
  const size = Number(group.DesiredCapacity ?? 1);
  ec2.setGroup({ name: `${name}-NodeGroup`, size, tags, launchConfiguration }, { rolls });
}

const TYPES = {
  "aws:iam/role:Role": iamType("role", {
    create: ({ iam }, role) => identityOf(iam.createRole(role)),
    delete: ({ iam }, { name }) => iam.deleteRole(name),
  }),
  "aws:iam/user:User": iamType("user", { update: (_eks, user) => void (user.arn = iamArn("user", user)) }),
  "aws:iam/instanceProfile:InstanceProfile": iamType("instance-profile", {
    create: ({ iam }, profile) => identityOf(iam.createProfile(profile)),
    update(eks, { name, role }, olds) {
      if (role !== olds.role) eks.iam.setProfileRole(name, role);
    },
    delete: ({ iam }, { name }) => iam.deleteProfile(name),
  }),
  "aws:ec2/securityGroup:SecurityGroup": { nameKey: "name", idPrefix: "sg" },
  "aws:ec2/securityGroupRule:SecurityGroupRule": { idPrefix: "sgrule" },
  "aws:ec2/instance:Instance": {
    idPrefix: "i",
    ...written(setInstance),
    delete: ({ ec2 }, { id }) => ec2.instances.delete(id),
  },
  "aws:ec2/launchConfiguration:LaunchConfiguration": {
    nameKey: "name",
    ...written(({ ec2 }, { name, iamInstanceProfile }) =>
      ec2.configurations.set(name, { name, profile: nameIn(iamInstanceProfile) }),
    ),
    delete({ ec2 }, { name }) {
      if ([...ec2.groups.values()].some((group) => group.launchConfiguration === name)) {
        throw new Error(`ResourceInUse: launch configuration ${name} is attached to a group`);
      }
      ec2.configurations.delete(name);
    },
  },
  "aws:ec2/launchTemplate:LaunchTemplate": {
    nameKey: "name",
    idPrefix: "lt",
    computed: (_, id) => ({ arn: regionalArn("ec2", `launch-template/${id}`), latestVersion: 1 }),
    ...written(setTemplate),
    delete: ({ ec2 }, { id }) => ec2.templates.delete(id),
  },
  "aws:autoscaling/group:Group": {
    nameKey: "name",
    create(eks, group) {
      if (eks.ec2.groups.has(group.name))
        throw new Error(`AlreadyExists: group ${group.name} already exists`);
      setGroup(eks, group);
    },
    update: setGroup,
    delete: ({ ec2 }, { name }) => ec2.deleteGroup(name),
  },
  "aws:cloudformation/stack:Stack": {
    nameKey: "name",
    computed: ({ name }) => ({ outputs: { NodeGroup: `${name}-NodeGroup` } }),
    ...written(setStackGroup),
    delete: ({ ec2 }, { name }) => ec2.deleteGroup(`${name}-NodeGroup`),
  },
  "aws:eks/cluster:Cluster": {
    nameKey: "name",
    computed: ({ name, version = "1.34" }) => ({ arn: regionalArn("eks", `cluster/${name}`), version }),
    derived: (cluster) => ({
      accessConfig: {
        ...(cluster.accessConfig ?? { bootstrapClusterCreatorAdminPermissions: true }),
        authenticationMode: modeOf(cluster),
      },
    }),
    async create(eks, cluster) {
      const { endpoint, certificate } = await eks.createCluster(cluster.name, modeOf(cluster), {
        creatorIsAdmin: cluster.accessConfig.bootstrapClusterCreatorAdminPermissions === true,
        autoMode: autoModeOf(cluster),
      });
      return { endpoint, certificateAuthority: { data: certificate } };
    },
    update(eks, cluster) {
      eks.setAuthenticationMode(cluster.name, modeOf(cluster));
      if (!isDeepStrictEqual(autoModeOf(cluster), eks.find(cluster.name).autoMode)) {
        eks.setAutoMode(cluster.name, autoModeOf(cluster));
      }
    },
    delete: (eks, cluster) => eks.deleteCluster(cluster.name),
  },
  "aws:eks/nodeGroup:NodeGroup": {
    nameKey: "nodeGroupName",
    required: ["clusterName", "nodeRoleArn"],
    computed: (group) => ({
      arn: regionalArn("eks", `nodegroup/${group.clusterName}/${group.nodeGroupName}`),
    }),
    create: (eks, { clusterName, nodeGroupName, nodeRoleArn, amiType, scalingConfig }) =>
      eks.createNodeGroup(clusterName, nodeGroupName, nodeRoleArn, amiType, scalingConfig?.desiredSize),
    delete: (eks, group) => eks.deleteNodeGroup(group.clusterName, group.nodeGroupName),
  },
  "aws:eks/fargateProfile:FargateProfile": {
    nameKey: "fargateProfileName",
    required: ["clusterName", "podExecutionRoleArn"],
    computed: ({ clusterName, fargateProfileName }) => ({
      arn: regionalArn("eks", `fargateprofile/${clusterName}/${fargateProfileName}`),
    }),
    create: (eks, profile) =>
      eks.createFargateProfile(profile.clusterName, profile.podExecutionRoleArn, profile.fargateProfileName),
    delete: (eks, profile) => eks.deleteFargateProfile(profile.clusterName, profile.fargateProfileName),
  },
  "aws:eks/accessEntry:AccessEntry": {
    ...accessEntryType(settingsOf),
    defaults: { type: "STANDARD" },
    find(eks, id) {
      const [, clusterName, principalArn] = /^([^:]+):(.+)$/.exec(id);
      const entry = eks.accessOf(clusterName).get(principalArn);
      return entry && { clusterName, principalArn, type: entry.type };
    },
  },
  "aws-native:eks:AccessEntry": accessEntryType(nativeSettingsOf),
  "aws:eks/accessPolicyAssociation:AccessPolicyAssociation": {
    required: ["clusterName", "principalArn", "policyArn", "accessScope"],
    create: (eks, { clusterName, principalArn, policyArn, accessScope }) =>
      eks.accessOf(clusterName).associate(principalArn, policyArn, accessScope),
    delete: (eks, { clusterName, principalArn, policyArn }) =>
      eks.disassociateAccessPolicy(clusterName, principalArn, policyArn),
  },
};

const FUNCTIONS = {
  "aws:index/getCallerIdentity:getCallerIdentity": { accountId: ACCOUNT },
  "aws:index/getPartition:getPartition": { partition: "aws", dnsSuffix: "amazonaws.com" },
  "aws:index/getRegion:getRegion": { name: REGION },
  "aws:ec2/getVpc:getVpc": { id: "vpc-0a1b2c3d" },
  "aws:ec2/getSubnets:getSubnets": { ids: ["subnet-0a1b2c3d", "subnet-4e5f6a7b"] },
  "aws:ec2/getRouteTable:getRouteTable": { routes: [] },
  "aws:ec2/getAmi:getAmi": { blockDeviceMappings: [{ deviceName: "/dev/xvda" }] },
  "aws:ssm/getParameter:getParameter": { value: "ami-0a1b2c3d" },
};

module.exports = { ACCOUNT, FUNCTIONS, REGION, TYPES, regionalArn };
