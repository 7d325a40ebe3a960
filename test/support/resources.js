// Builders for resources in the shape that a state holds them.
const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
const ACCOUNT = "arn:aws:iam::111122223333";
const ROOT = "urn:pulumi:prod::infra::pulumi:pulumi:Stack::infra-prod";

const arnOf = (name) => `${ACCOUNT}:role/${name}`;
const secret = (value) => ({
  "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270",
  plaintext: JSON.stringify(value),
});

/** `from` gives, for each property, the resources that it is computed from. */
function resource(
  type,
  name,
  inputs = {},
  { outputs, from = {}, dependsOn = [], within, provider, ...rest } = {},
) {
  const urns = (resources) => resources.map(({ urn }) => urn);
  return {
    urn: `urn:pulumi:prod::infra::${within ? `${within.type}$` : ""}${type}::${name}`,
    type,
    id: name,
    inputs,
    outputs: { ...inputs, ...outputs },
    parent: within ? `urn:pulumi:prod::infra::${within.type}::${within.name}` : ROOT,
    provider: provider && `${provider.urn}::${provider.id}`,
    dependencies: urns([...Object.values(from).flat(), ...dependsOn]),
    propertyDependencies: Object.fromEntries(Object.entries(from).map(([key, all]) => [key, urns(all)])),
    ...rest,
  };
}

const endpointOf = (name) => `https://${name}.gr7.us-west-2.eks.amazonaws.com`;

function cluster(name = "shop", { mode, inputs, outputs, ...options } = {}) {
  const own = {
    name,
    roleArn: arnOf("control-plane"),
    accessConfig: mode && { authenticationMode: mode },
    ...inputs,
  };
  const made = {
    arn: `arn:aws:eks:us-west-2:111122223333:cluster/${name}`,
    endpoint: endpointOf(name),
    ...outputs,
  };
  return resource("aws:eks/cluster:Cluster", `${name}-eks`, own, { outputs: made, ...options });
}

function kubeconfig(name, server = endpointOf(name)) {
  const args = name ? ["eks", "get-token", "--cluster-name", name] : [];
  return JSON.stringify({
    "current-context": "aws",
    contexts: [{ name: "aws", context: { cluster: "kubernetes", user: "aws" } }],
    clusters: [{ name: "kubernetes", cluster: { server } }],
    users: [{ name: "aws", user: { exec: { command: "aws", args } } }],
  });
}

function provider(inputs, { name = "k8s", ...options } = {}) {
  const defaults = { kubeconfig: kubeconfig("shop"), enableConfigMapMutable: "true", version: "4.25.0" };
  return resource("pulumi:providers:kubernetes", name, { ...defaults, ...inputs }, options);
}

const NODE_GROUPS = ["system:bootstrappers", "system:nodes"];
const entry = (name, username, groups) => ({ rolearn: arnOf(name), username, groups });
const EC2 = (name) => entry(name, "system:node:{{EC2PrivateDNSName}}", NODE_GROUPS);
const WIN = (name) => ({ ...EC2(name), groups: [...NODE_GROUPS, "eks:kube-proxy-windows"] });
const BY_ID = (name) => entry(name, "system:node:{{SessionName}}", NODE_GROUPS);
const FG = (name) => ({ ...BY_ID(name), groups: [...NODE_GROUPS, "system:node-proxier"] });
const ADMIN = (name) => entry(name, name, ["system:masters"]);
const VIEWER = (name) => entry(name, name, ["viewers"]);
const USER = (name, groups = ["system:masters"]) => ({
  userarn: `${ACCOUNT}:user/${name}`,
  username: name,
  groups,
});

/** Lists become JSON text; anything else is taken as it is. */
function dataOf(keys) {
  const given = Object.entries(keys).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([key, value]) => [key, Array.isArray(value) ? JSON.stringify(value) : value]),
  );
}

const FORCE = { "pulumi.com/patchForce": "true" };
const MANAGER = "pulumi-kubernetes-0a1b2c3d";

/** `stored` is laid over the metadata of the outputs. */
function awsAuth(data, { name = "auth", patch, metadata, inputs, stored, outputs, ...options } = {}) {
  const meta = { name: "aws-auth", namespace: "kube-system", annotations: FORCE, ...metadata };
  const server = { uid: "uid-1", resourceVersion: "1", managedFields: [{ manager: MANAGER }], ...stored };
  return resource(
    `kubernetes:core/v1:ConfigMap${patch ? "Patch" : ""}`,
    name,
    { metadata: meta, data, ...inputs },
    { id: "kube-system/aws-auth", outputs: { metadata: { ...meta, ...server }, ...outputs }, ...options },
  );
}

const role = (name, path = "") =>
  resource("aws:iam/role:Role", name, { name }, { outputs: { arn: arnOf(path + name) } });
const newRole = (name, inputs = {}) =>
  resource("aws:iam/role:Role", name, inputs, { outputs: { arn: UNKNOWN } });

const profileArn = (name) => `${ACCOUNT}:instance-profile/${name}`;
function profile(name, roleName = name, options = {}) {
  const outputs = { arn: profileArn(name) };
  return resource(
    "aws:iam/instanceProfile:InstanceProfile",
    name,
    { name, role: roleName },
    { outputs, ...options },
  );
}

function template(name, inputs, options) {
  const own = { name, iamInstanceProfile: { arn: profileArn(name) }, ...inputs };
  return resource("aws:ec2/launchTemplate:LaunchTemplate", name, own, { id: `lt-${name}`, ...options });
}

const clusterTag = (name = "shop") => ({ key: `kubernetes.io/cluster/${name}`, value: "owned" });
const group = (name, inputs, options) => resource("aws:autoscaling/group:Group", name, inputs, options);

/** An auto-scaling group with its launch template and instance profile. */
function selfManaged(roleName, { name = roleName, clusterName, launch, ...options } = {}) {
  const inputs = { launchTemplate: { name }, tags: [clusterTag(clusterName)] };
  return [profile(name, roleName), template(name, launch), group(name, inputs, options)];
}

function managed(roleName, { name = `${roleName}-managed`, inputs, ...options } = {}) {
  const own = { clusterName: "shop", nodeRoleArn: arnOf(roleName), ...inputs };
  return resource("aws:eks/nodeGroup:NodeGroup", name, own, options);
}

function fargate(roleName, { inputs, ...options } = {}) {
  const own = { clusterName: "shop", podExecutionRoleArn: arnOf(roleName), ...inputs };
  return resource("aws:eks/fargateProfile:FargateProfile", `${roleName}-profile`, own, options);
}

function accessEntry(roleName, type, { inputs, ...options } = {}) {
  const own = { clusterName: "shop", principalArn: arnOf(roleName), type, ...inputs };
  return resource("aws:eks/accessEntry:AccessEntry", `${roleName}-access`, own, options);
}

const ADMIN_POLICY = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy";
function adminPolicy(roleName, inputs, options) {
  const own = { clusterName: "shop", principalArn: arnOf(roleName), policyArn: ADMIN_POLICY, ...inputs };
  return resource(
    "aws:eks/accessPolicyAssociation:AccessPolicyAssociation",
    `${roleName}-policy`,
    own,
    options,
  );
}

const LIBRARY = { type: "eks:index:Cluster", name: "main" };

/**
 * The usual stack: cluster "shop" with a mutable map and self-managed nodes on the role "nodes".
 * `early` resources are registered before the map, and `nodes` and `late` ones after it.
 */
function stack(settings = {}) {
  const {
    roles,
    users,
    accounts,
    data,
    mode,
    library,
    map,
    early = [],
    late = [],
  } = { roles: [EC2("nodes")], ...settings };
  const within = library ? LIBRARY : undefined;
  const eks = settings.cluster === false ? [] : [cluster("shop", { mode, within, ...settings.cluster })];
  const k8s = provider(settings.provider, { within, from: { kubeconfig: eks }, ...settings.providerOptions });
  const content = data ?? dataOf({ mapRoles: roles, mapUsers: users, mapAccounts: accounts });
  const auth = map === false ? [] : awsAuth(content, { provider: k8s, within, ...map });
  return [eks, k8s, early, auth, settings.nodes ?? selfManaged("nodes"), late].flat(2);
}

module.exports = {
  ...{
    ACCOUNT,
    ADMIN_POLICY,
    FORCE,
    LIBRARY,
    MANAGER,
    ROOT,
    UNKNOWN,
    arnOf,
    dataOf,
    endpointOf,
    kubeconfig,
    secret,
  },
  ...{ ADMIN, BY_ID, EC2, FG, USER, VIEWER, WIN },
  ...{ accessEntry, adminPolicy, awsAuth, cluster, clusterTag, fargate, group, managed, newRole },
  ...{ profile, profileArn, provider, resource, role, selfManaged, stack, template },
};
