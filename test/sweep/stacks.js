// The healthy stacks that the sweep edits: each authentication mode, from plain resources and with @pulumi/eks.
// `ops` is the administrator, `devs` have less, and nothing uses the role and the profile named "spare".
const MODES = { map: "CONFIG_MAP", mixed: "API_AND_CONFIG_MAP", api: "API" };
const AUDITOR = "arn:aws:iam::111122223333:user/auditor";
const SUBNETS = ["subnet-0a1b2c3d", "subnet-4e5f6a7b"];
const WHOLE_CLUSTER = { type: "cluster" };
const ONE_NAMESPACE = { type: "namespace", namespaces: ["web"] };

const policyArn = (name) => `arn:aws:eks::aws:cluster-access-policy/AmazonEKS${name}Policy`;
const profile = (kit, name, role) =>
  kit.resource("aws:iam/instanceProfile:InstanceProfile", name, { role: role.name });

function nodeClass({ k8s }, [apiVersion, kind], name, role, options) {
  const manifest = { apiVersion, kind, metadata: { name }, spec: { role: role.name } };
  return new k8s.apiextensions.CustomResource(name, manifest, options);
}
const KARPENTER = ["karpenter.k8s.aws/v1", "EC2NodeClass"];
const AUTO_MODE = ["eks.amazonaws.com/v1", "NodeClass"];

function assuming(pulumi, kubeconfig, role) {
  return pulumi.all([kubeconfig, role.arn]).apply(([text, arn]) => {
    const config = JSON.parse(text);
    config.users[0].user.exec.args.push("--role-arn", arn);
    return JSON.stringify(config);
  });
}

/** The stack deploys as `ci`, which has only a group, so that `ops` is the last administrator. */
function plain(tools, mode) {
  const { k8s, kit, pulumi } = tools;
  const [hasMap, hasEntries] = [mode !== "API", mode !== "CONFIG_MAP"];
  const [workers, ops, devs] = ["workers", "ops", "devs"].map((name) => kit.role(name, { name }));
  const [ci, managed, windows, pods, karpenter, single] = [
    "ci",
    "managed",
    "windows",
    "pods",
    "karpenter",
    "single",
  ].map((name) => kit.role(name));
  profile(kit, "spare", kit.role("spare"));
  const cluster = kit.cluster("shop", {
    roleArn: kit.role("eks").arn,
    vpcConfig: { subnetIds: SUBNETS },
    accessConfig: { authenticationMode: mode, bootstrapClusterCreatorAdminPermissions: !hasEntries },
    ...(!hasMap && {
      computeConfig: { enabled: true, nodePools: ["system"], nodeRoleArn: kit.role("pools").arn },
    }),
  });

  function entry(name, role, inputs, policy) {
    const target = { clusterName: cluster.name, principalArn: role.arn };
    const made = kit.resource("aws:eks/accessEntry:AccessEntry", name, { ...target, ...inputs });
    const type = "aws:eks/accessPolicyAssociation:AccessPolicyAssociation";
    if (policy) kit.resource(type, name, { ...target, principalArn: made.principalArn, ...policy });
    return made;
  }
  if (hasEntries) {
    entry("ops", ops, {}, { policyArn: policyArn("ClusterAdmin"), accessScope: WHOLE_CLUSTER });
    entry(
      "devs",
      devs,
      { kubernetesGroups: ["devs"] },
      { policyArn: policyArn("Edit"), accessScope: ONE_NAMESPACE },
    );
    entry("ci", ci, { kubernetesGroups: ["deployers"], userName: "ci" });
    entry("workers", workers, { type: "EC2_LINUX" });
    entry("karpenter", karpenter, { type: "EC2_LINUX" });
  }

  const kubeconfig = assuming(pulumi, cluster.kubeconfig, ci);
  const provider = new k8s.Provider("shop", { kubeconfig, enableConfigMapMutable: true });
  const dependsOn = [];
  if (hasMap) {
    const person = (role, username, group) => ({ rolearn: role.arn, username, groups: [group] });
    const mapRoles = [
      ...[workers, single, managed].map(({ arn }) => kit.ec2Entry(arn)),
      kit.windowsEntry(windows.arn),
      kit.fargateEntry(pods.arn),
      person(ops, "ops", "system:masters"),
      ...(hasEntries
        ? []
        : [kit.ec2Entry(karpenter.arn), person(ci, "ci", "deployers"), person(devs, "devs", "devs")]),
    ];
    const mapUsers = [{ userarn: AUDITOR, username: "auditor", groups: ["viewers"] }];
    const metadata = {
      name: "aws-auth",
      namespace: "kube-system",
      annotations: { "pulumi.com/patchForce": "true" },
    };
    const data = { mapRoles: pulumi.jsonStringify(mapRoles), mapUsers: JSON.stringify(mapUsers) };
    dependsOn.push(new k8s.core.v1.ConfigMap("aws-auth", { metadata, data }, { provider }));
  } else {
    const auto = kit.role("auto");
    entry("auto", auto, { type: "EC2" }, { policyArn: policyArn("AutoNode"), accessScope: WHOLE_CLUSTER });
    entry("single", single, { type: "EC2_LINUX" });
    nodeClass(tools, AUTO_MODE, "auto", auto, { provider });
  }

  kit.selfManagedNodes("workers", cluster, workers, { dependsOn });
  kit.resource("aws:ec2/instance:Instance", "single", {
    iamInstanceProfile: profile(kit, "single", single).name,
    tags: cluster.name.apply((name) => ({ [`kubernetes.io/cluster/${name}`]: "owned" })),
  });
  kit.managedNodes("managed", cluster, managed, { dependsOn });
  const windowsGroup = {
    clusterName: cluster.name,
    nodeRoleArn: windows.arn,
    amiType: "WINDOWS_CORE_2022_x86_64",
  };
  kit.resource("aws:eks/nodeGroup:NodeGroup", "windows", windowsGroup, { dependsOn });
  kit.fargateProfile("pods", cluster, pods, { dependsOn });
  nodeClass(tools, KARPENTER, "karpenter", karpenter, { provider });
}

/** The stack deploys as the cluster's creator. @pulumi/eks 2.8 has no Auto Mode. */
function library(tools, mode) {
  const { component, kit } = tools;
  const [workers, legacy, managed, pods, karpenter, ops, devs] = [
    ...["workers", "legacy", "managed", "pods", "karpenter", "ops", "devs"],
  ].map((name) => kit.role(name));
  profile(kit, "spare", kit.role("spare"));
  const mapping = ({ rolearn, ...rest }) => ({ roleArn: rolearn, ...rest });
  const mappings = {
    enableConfigMapMutable: true,
    instanceRoles: [workers, legacy, managed],
    roleMappings: [
      mapping(kit.fargateEntry(pods.arn)),
      mapping(kit.ec2Entry(karpenter.arn)),
      { roleArn: ops.arn, username: "ops", groups: ["system:masters"] },
      { roleArn: devs.arn, username: "devs", groups: ["devs"] },
    ],
  };
  const nodes = (role) => ({ principalArn: role.arn, type: "EC2_LINUX" });
  const person = (role, policy, accessScope) => ({
    principalArn: role.arn,
    accessPolicies: { policy: { policyArn: policyArn(policy), accessScope } },
  });
  const accessEntries = {
    workers: nodes(workers),
    ops: person(ops, "ClusterAdmin", WHOLE_CLUSTER),
    ...(mode === "API" && {
      legacy: nodes(legacy),
      karpenter: nodes(karpenter),
      devs: person(devs, "Edit", ONE_NAMESPACE),
    }),
  };
  const cluster = component("Cluster", "shop", {
    vpcId: "vpc-0a1b2c3d",
    privateSubnetIds: SUBNETS,
    useDefaultVpcCni: true,
    fargate: { podExecutionRoleArn: pods.arn, selectors: [{ namespace: "web" }] },
    ...(mode !== "API" && mappings),
    ...(mode !== "CONFIG_MAP" && { authenticationMode: mode, accessEntries }),
  });
  const profiles = { workers: profile(kit, "workers", workers), legacy: profile(kit, "legacy", legacy) };
  if (!cluster) return;
  component("NodeGroupV2", "workers", { instanceProfile: profiles.workers }, { cluster });
  component("NodeGroup", "legacy", { instanceProfile: profiles.legacy }, { cluster });
  component("ManagedNodeGroup", "managed", { nodeRole: managed }, { cluster });
  nodeClass(tools, KARPENTER, "karpenter", karpenter, { provider: cluster.provider });
}

/** By name, such as "plain-mixed": a program that takes the tools of program.js. */
const STACKS = Object.fromEntries(
  Object.entries({ plain, library }).flatMap(([style, program]) =>
    Object.entries(MODES).map(([name, mode]) => [`${style}-${name}`, (tools) => program(tools, mode)]),
  ),
);

module.exports = { MODES, STACKS, policyArn };
