// The edits on which the stand-in is held against the real provider, in Pulumi's terms.
const arn = (name) => `arn:aws:iam::111122223333:role/${name}`;
const policy = (name) => `arn:aws:eks::aws:cluster-access-policy/AmazonEKS${name}Policy`;
const trust = (Service) =>
  JSON.stringify({
    Version: "2012-10-17",
    Statement: [{ Effect: "Allow", Action: "sts:AssumeRole", Principal: { Service } }],
  });

const vpcConfig = { subnetIds: ["subnet-1", "subnet-2"] };
const CLUSTER = { name: "shop", roleArn: arn("eks"), version: "1.33", vpcConfig };
const access = (authenticationMode, flag) => ({
  accessConfig: { authenticationMode, bootstrapClusterCreatorAdminPermissions: flag },
});
const autoMode = (computeConfig, enabled = true) => ({
  computeConfig: { enabled, ...computeConfig },
  kubernetesNetworkConfig: { elasticLoadBalancing: { enabled } },
  storageConfig: { blockStorage: { enabled } },
});
const pools = (role, nodePools = ["system"]) => autoMode({ nodeRoleArn: arn(role), nodePools });
const API_CLUSTER = { ...CLUSTER, ...access("API", true), bootstrapSelfManagedAddons: false };
const scaling = (desiredSize) => ({ scalingConfig: { desiredSize, minSize: 1, maxSize: 3 } });
const scope = (...namespaces) => ({ accessScope: { type: "namespace", namespaces } });

/** Each of `edits` is laid over `inputs`, and undefined leaves an input out. `outputs` are what AWS adds. */
const PROBES = [
  {
    type: "aws:iam/role:Role",
    terraform: "aws_iam_role",
    inputs: { name: "nodes", path: "/eks/", description: "a", assumeRolePolicy: trust("ec2.amazonaws.com") },
    edits: [
      { name: "b" },
      { path: "/b/" },
      { description: "b" },
      { assumeRolePolicy: trust("eks.amazonaws.com") },
    ],
  },
  {
    type: "aws:iam/instanceProfile:InstanceProfile",
    terraform: "aws_iam_instance_profile",
    inputs: { name: "nodes", path: "/", role: "nodes" },
    edits: [{ name: "b" }, { path: "/b/" }, { role: "b" }, { role: undefined }],
  },
  {
    type: "aws:iam/rolePolicyAttachment:RolePolicyAttachment",
    terraform: "aws_iam_role_policy_attachment",
    inputs: { role: "nodes", policyArn: "arn:aws:iam::aws:policy/A" },
    edits: [{ role: "b" }, { policyArn: "arn:aws:iam::aws:policy/B" }],
  },
  {
    type: "aws:ec2/securityGroup:SecurityGroup",
    terraform: "aws_security_group",
    inputs: { name: "nodes", description: "a", vpcId: "vpc-1" },
    edits: [{ name: "b" }, { description: "b" }, { vpcId: "vpc-2" }, { vpcId: undefined }],
  },
  {
    type: "aws:ec2/launchConfiguration:LaunchConfiguration",
    terraform: "aws_launch_configuration",
    inputs: { name: "nodes", imageId: "ami-1", instanceType: "t3.small", iamInstanceProfile: "nodes" },
    edits: [
      { name: "b" },
      { imageId: "ami-2" },
      { instanceType: "t3.large" },
      { iamInstanceProfile: "b" },
      { securityGroups: ["sg-1"] },
      { userData: "#!/bin/sh" },
    ],
  },
  {
    type: "aws:ec2/launchTemplate:LaunchTemplate",
    terraform: "aws_launch_template",
    inputs: { name: "nodes", iamInstanceProfile: { name: "nodes" } },
    edits: [{ name: "other" }, { iamInstanceProfile: { name: "b" } }, { iamInstanceProfile: undefined }],
  },
  {
    type: "aws:autoscaling/group:Group",
    terraform: "aws_autoscaling_group",
    inputs: { name: "nodes", minSize: 0, maxSize: 3, desiredCapacity: 1, launchTemplate: { name: "nodes" } },
    edits: [
      { name: "b" },
      { desiredCapacity: 2 },
      { desiredCapacity: undefined },
      { launchTemplate: { name: "other" } },
    ],
  },
  {
    type: "aws:cloudformation/stack:Stack",
    terraform: "aws_cloudformation_stack",
    inputs: { name: "nodes", templateBody: "{}" },
    edits: [{ name: "b" }, { templateBody: '{"Resources":{}}' }, { templateBody: undefined }],
  },
  {
    type: "aws:eks/cluster:Cluster",
    terraform: "aws_eks_cluster",
    inputs: { ...CLUSTER, ...access("API_AND_CONFIG_MAP", true) },
    edits: [
      { name: "b" },
      { roleArn: arn("b") },
      { version: "1.34" },
      { version: undefined },
      { vpcConfig: { subnetIds: ["subnet-1", "subnet-3"] } },
      { bootstrapSelfManagedAddons: false },
      access("API", true),
      access("CONFIG_MAP", true),
      access(undefined, true),
      access("API_AND_CONFIG_MAP", false),
      access("API_AND_CONFIG_MAP", undefined),
      { accessConfig: undefined },
    ],
  },
  {
    type: "aws:eks/cluster:Cluster",
    terraform: "aws_eks_cluster",
    inputs: CLUSTER,
    // As in the states that pulumi-eks has recorded of clusters that were made without an accessConfig.
    outputs: access("CONFIG_MAP", true),
    edits: [true, false, undefined].map((flag) => access("API_AND_CONFIG_MAP", flag)),
  },
  {
    type: "aws:eks/cluster:Cluster",
    terraform: "aws_eks_cluster",
    inputs: { ...CLUSTER, ...access("API", false) },
    edits: [access("API", true), access("API", undefined)],
  },
  {
    type: "aws:eks/cluster:Cluster",
    terraform: "aws_eks_cluster",
    inputs: API_CLUSTER,
    edits: [pools("auto"), { bootstrapSelfManagedAddons: undefined }],
  },
  {
    type: "aws:eks/cluster:Cluster",
    terraform: "aws_eks_cluster",
    inputs: { ...API_CLUSTER, ...autoMode() },
    edits: [pools("auto")],
  },
  {
    type: "aws:eks/cluster:Cluster",
    terraform: "aws_eks_cluster",
    inputs: { ...API_CLUSTER, ...pools("auto") },
    edits: [
      pools("b"),
      pools("auto", ["system", "general-purpose"]),
      autoMode(),
      autoMode({}, false),
      { computeConfig: undefined, kubernetesNetworkConfig: undefined, storageConfig: undefined },
    ],
  },
  {
    type: "aws:eks/nodeGroup:NodeGroup",
    terraform: "aws_eks_node_group",
    inputs: {
      nodeGroupName: "nodes",
      clusterName: "shop",
      nodeRoleArn: arn("nodes"),
      amiType: "AL2023_x86_64_STANDARD",
      instanceTypes: ["t3.small"],
      ...vpcConfig,
      ...scaling(1),
    },
    edits: [
      { nodeGroupName: "b" },
      { clusterName: "b" },
      { nodeRoleArn: arn("b") },
      { amiType: "WINDOWS_CORE_2022_x86_64" },
      { amiType: undefined },
      { instanceTypes: ["t3.large"] },
      { instanceTypes: undefined },
      { subnetIds: ["subnet-3"] },
      scaling(2),
    ],
  },
  {
    type: "aws:eks/fargateProfile:FargateProfile",
    terraform: "aws_eks_fargate_profile",
    inputs: {
      fargateProfileName: "pods",
      clusterName: "shop",
      podExecutionRoleArn: arn("pods"),
      selectors: [{ namespace: "web" }],
      ...vpcConfig,
    },
    edits: [
      { fargateProfileName: "b" },
      { clusterName: "b" },
      { podExecutionRoleArn: arn("b") },
      { selectors: [{ namespace: "b" }] },
      { subnetIds: ["subnet-3"] },
    ],
  },
  {
    type: "aws:eks/accessEntry:AccessEntry",
    terraform: "aws_eks_access_entry",
    inputs: {
      clusterName: "shop",
      principalArn: arn("ops"),
      type: "STANDARD",
      kubernetesGroups: ["a"],
      userName: "a",
    },
    edits: [
      { clusterName: "b" },
      { principalArn: arn("b") },
      { type: "EC2_LINUX" },
      { kubernetesGroups: ["b"] },
      { kubernetesGroups: [] },
      { kubernetesGroups: undefined },
      { userName: "b" },
      { userName: undefined },
    ],
  },
  {
    type: "aws:eks/accessPolicyAssociation:AccessPolicyAssociation",
    terraform: "aws_eks_access_policy_association",
    inputs: { clusterName: "shop", principalArn: arn("ops"), policyArn: policy("View"), ...scope("a") },
    edits: [
      { clusterName: "b" },
      { principalArn: arn("b") },
      { policyArn: policy("Edit") },
      scope("a", "b"),
      { accessScope: { type: "cluster" } },
    ],
  },
];

module.exports = { PROBES };
