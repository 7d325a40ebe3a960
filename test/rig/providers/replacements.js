// What the real AWS provider replaces. `npm run check:replacements` holds this against terraform-provider-aws.
const { isDeepStrictEqual } = require("node:util");
const { UNKNOWN, changedKeys } = require("./values");

/**
 * Each row has paths of inputs. A change to one in `replacedBy` replaces the resource, and any other is made in
 * place. One in `kept` keeps its value when the program leaves it out. `unset` is what leaving one out means.
 * One in `replacedBySwap` replaces the resource only when it goes from one value to another.
 */
const REPLACEMENTS = {
  "aws:iam/role:Role": { replacedBy: ["name", "path"] },
  "aws:iam/instanceProfile:InstanceProfile": { replacedBy: ["name", "path"] },
  "aws:iam/rolePolicyAttachment:RolePolicyAttachment": { replacedBy: ["role", "policyArn"] },
  "aws:ec2/securityGroup:SecurityGroup": { replacedBy: ["name", "description", "vpcId"], kept: ["vpcId"] },
  "aws:ec2/instance:Instance": { replacedBy: ["ami", "launchTemplate"], kept: ["iamInstanceProfile"] },
  "aws:ec2/launchConfiguration:LaunchConfiguration": {
    replacedBy: ["name", "iamInstanceProfile", "imageId", "instanceType", "securityGroups", "userData"],
  },
  "aws:ec2/launchTemplate:LaunchTemplate": { replacedBy: ["name"] },
  "aws:autoscaling/group:Group": { replacedBy: ["name"], kept: ["desiredCapacity"] },
  "aws:cloudformation/stack:Stack": { replacedBy: ["name"], kept: ["templateBody"] },
  "aws:eks/cluster:Cluster": {
    replacedBy: [
      "name",
      "roleArn",
      "bootstrapSelfManagedAddons",
      "accessConfig.bootstrapClusterCreatorAdminPermissions",
    ],
    replacedBySwap: ["computeConfig.nodeRoleArn"],
    kept: [
      "version",
      "accessConfig",
      "accessConfig.authenticationMode",
      "computeConfig",
      "kubernetesNetworkConfig",
      "storageConfig",
    ],
    unset: {
      bootstrapSelfManagedAddons: true,
      "accessConfig.bootstrapClusterCreatorAdminPermissions": false,
    },
  },
  "aws:eks/nodeGroup:NodeGroup": {
    replacedBy: ["nodeGroupName", "clusterName", "nodeRoleArn", "amiType", "instanceTypes", "subnetIds"],
    kept: ["amiType", "instanceTypes"],
  },
  "aws:eks/fargateProfile:FargateProfile": {
    replacedBy: ["fargateProfileName", "clusterName", "podExecutionRoleArn", "selectors", "subnetIds"],
  },
  "aws:eks/accessEntry:AccessEntry": {
    replacedBy: ["clusterName", "principalArn", "type"],
    kept: ["kubernetesGroups", "userName"],
  },
  "aws:eks/accessPolicyAssociation:AccessPolicyAssociation": {
    replacedBy: ["clusterName", "principalArn", "policyArn", "accessScope"],
  },
  "aws-native:eks:AccessEntry": { replacedBy: ["clusterName", "principalArn", "type"] },
};

const valueAt = (inputs, path) =>
  path.split(".").reduce((value, key) => (value === UNKNOWN ? value : value?.[key]), inputs);

/** `inputs`, with what the resource already has wherever leaving an input out keeps it, as ignoring it does. */
function withKeptInputs(type, inputs, { olds, ignoreChanges = [] }) {
  const filled = structuredClone(inputs);
  for (const path of [...(REPLACEMENTS[type]?.kept ?? []), ...ignoreChanges]) {
    if (valueAt(filled, path) !== undefined || valueAt(olds, path) === undefined) continue;
    const [key, inner] = path.split(".");
    filled[key] = inner ? { ...filled[key], [inner]: olds[key][inner] } : olds[key];
  }
  return filled;
}

/** The top-level inputs that are `changed`, and those among them that the resource is replaced for. */
function changesOf(type, resource) {
  const { replacedBy = [], replacedBySwap = [], unset = {} } = REPLACEMENTS[type] ?? {};
  const both = [resource.oldInputs, resource.news].map((inputs) => withKeptInputs(type, inputs, resource));
  const settingsAt = (path) => both.map((inputs) => valueAt(inputs, path) ?? unset[path]);
  const replacing = [...replacedBy, ...replacedBySwap.filter((path) => settingsAt(path).every(Boolean))];
  const differing = replacing.filter((path) => !isDeepStrictEqual(...settingsAt(path)));
  const withoutUnset = (inputs) =>
    JSON.parse(
      JSON.stringify(inputs, (key, value) =>
        Object.entries(unset).some(([path, usual]) => path.split(".").at(-1) === key && value === usual)
          ? undefined
          : value,
      ),
    );
  return {
    changed: changedKeys(...both.map(withoutUnset)),
    replaces: differing.map((path) => path.split(".")[0]),
  };
}

module.exports = { changesOf, withKeptInputs };
