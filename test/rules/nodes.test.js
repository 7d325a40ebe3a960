// Each kind of node is traced to its role and its cluster: dropping the role's entry is blocked.
const r = require("../support/resources");
const { verdicts } = require("../support/verdicts");

const { ADMIN, EC2, FG, UNKNOWN, WIN, clusterTag, group, profile, resource, stack, template } = r;
const BLOCK = "node-roles-mapped";
const UNTRACED = "warn untraced";
const REMOVED = "warn node-entry-removed";
const tags = [{ key: "Name", value: "x" }, clusterTag()];
const tagMap = { Name: "x", "kubernetes.io/cluster/shop": "owned" };
const base64 = (text) => Buffer.from(text).toString("base64");
const k8s = r.provider();

/** The resources are registered first, so that the message has no doubt about them. */
function dropped(resources, from = EC2("x"), to = ADMIN("ops"), settings = {}) {
  const common = { nodes: [], early: [profile("x"), ...resources], ...settings };
  return { before: stack({ ...common, roles: [from] }), after: stack({ ...common, roles: [to] }) };
}
const viaTemplate = (launch, inputs) => [
  template("x", launch),
  group("x", { launchTemplate: { name: "x" }, ...inputs }),
];
const toLinux = (resources) => dropped(resources, WIN("x"), EC2("x"));
const configuration = (options) =>
  resource(
    "aws:ec2/launchConfiguration:LaunchConfiguration",
    "x",
    { name: "x", iamInstanceProfile: "x" },
    options,
  );
const cloudFormation = (inputs, options) => resource("aws:cloudformation/stack:Stack", "x", inputs, options);
const nodeClass = (type, spec) => resource(`kubernetes:${type}`, "x", { spec }, { provider: k8s });
const KARPENTER = "karpenter.k8s.aws/v1:EC2NodeClass";
const nodeTemplate = (spec) => nodeClass("karpenter.k8s.aws/v1alpha1:AWSNodeTemplate", spec);
const release = (name, values, provider = k8s) =>
  resource("kubernetes:helm.sh/v3:Release", name, { values }, { provider });
const HELM_DEFAULT = { aws: { defaultInstanceProfile: "x" } };
const lab = r.provider({ kubeconfig: r.kubeconfig("lab") }, { name: "lab" });
const YAML_TEMPLATE = `
    Resources:
      NodeGroup:
        Type: AWS::AutoScaling::AutoScalingGroup
        Properties:
          LaunchConfigurationName: x
          Tags:
          - Key: kubernetes.io/cluster/shop
            Value: !Ref Owned`;
const JSON_TEMPLATE = JSON.stringify({
  Type: "AWS::AutoScaling::AutoScalingGroup",
  Properties: { LaunchTemplate: { LaunchTemplateId: "lt-x" }, Tags: [{ Key: clusterTag().key }] },
});
const MIXED = { mode: "API_AND_CONFIG_MAP" };
const AUTO = {
  ...MIXED,
  nodes: [],
  roles: [],
  cluster: { inputs: { computeConfig: { nodeRoleArn: r.arnOf("x") } } },
};
const AUTO_CLASS = {
  ...MIXED,
  roles: [],
  nodes: [nodeClass("eks.amazonaws.com/v1:NodeClass", { role: "x" })],
};
const [eks] = stack();

verdicts("kinds of node", [
  [
    "a launch configuration",
    dropped([configuration(), group("x", { launchConfiguration: "x", tags })]),
    BLOCK,
  ],
  [
    "a launch template by ID",
    dropped([template("x"), group("x", { launchTemplate: { id: "lt-x" }, tags })]),
    BLOCK,
  ],
  [
    "a template that names its profile",
    dropped(viaTemplate({ iamInstanceProfile: { name: "x", arn: "" } }, { tags })),
    BLOCK,
  ],
  [
    "a profile whose ARN is not stored",
    dropped([
      profile("y", "x", { outputs: {} }),
      ...viaTemplate({ iamInstanceProfile: { arn: r.profileArn("a/y") } }, { tags }),
    ]),
    BLOCK,
  ],
  [
    "a mixed-instance policy",
    dropped([
      template("x"),
      group("x", {
        tags,
        mixedInstancesPolicy: {
          launchTemplate: { launchTemplateSpecification: { launchTemplateId: "lt-x" } },
        },
      }),
    ]),
    BLOCK,
  ],
  [
    "an override in a mixed-instance policy",
    dropped([
      template("x"),
      group("x", {
        tags,
        mixedInstancesPolicy: {
          launchTemplate: { overrides: [{}, { launchTemplateSpecification: { launchTemplateName: "x" } }] },
        },
      }),
    ]),
    BLOCK,
  ],
  ["a tag on the template", dropped(viaTemplate({ tagSpecifications: [{ tags: tagMap }] })), BLOCK],
  [
    "a cluster tag that is a resource of its own",
    dropped([
      resource("aws:autoscaling/tag:Tag", "t", { autoscalingGroupName: "asg-1", tag: clusterTag() }),
      ...viaTemplate({}, { name: "asg-1" }),
    ]),
    BLOCK,
  ],
  ["user data", dropped(viaTemplate({ userData: base64("#!/bin/bash\n/etc/eks/bootstrap.sh shop") })), BLOCK],
  [
    "user data over a tag",
    dropped(viaTemplate({ userData: "/etc/eks/bootstrap.sh lab" }, { tags })),
    REMOVED,
  ],
  [
    "a plain instance",
    dropped([resource("aws:ec2/instance:Instance", "x", { iamInstanceProfile: "x", tags: tagMap })]),
    BLOCK,
  ],
  [
    "a spot instance",
    dropped([
      resource("aws:ec2/spotInstanceRequest:SpotInstanceRequest", "x", {
        iamInstanceProfile: "x",
        userDataBase64: base64("/etc/eks/bootstrap.sh shop"),
      }),
    ]),
    BLOCK,
  ],
  [
    "an instance from a template",
    dropped([
      template("x"),
      resource("aws:ec2/instance:Instance", "x", { launchTemplate: { id: "lt-x" }, tags: tagMap }),
    ]),
    BLOCK,
  ],
  [
    "an instance with no profile",
    dropped([resource("aws:ec2/instance:Instance", "x", { tags: tagMap })]),
    REMOVED,
  ],
  [
    "CloudFormation in YAML",
    dropped([configuration(), cloudFormation({ templateBody: YAML_TEMPLATE })]),
    BLOCK,
  ],
  [
    "CloudFormation in JSON",
    dropped([template("x"), cloudFormation({ templateBody: JSON_TEMPLATE })]),
    BLOCK,
  ],
  [
    "CloudFormation with the cluster as a parameter",
    dropped([
      configuration(),
      cloudFormation({
        parameters: { ClusterName: "shop" },
        templateBody: YAML_TEMPLATE.replace(
          "kubernetes.io/cluster/shop",
          "!Sub kubernetes.io/cluster/${ClusterName}",
        ),
      }),
    ]),
    BLOCK,
  ],
  [
    "AWS's own CloudFormation template",
    dropped([
      cloudFormation(
        { parameters: { ClusterName: "shop" } },
        { outputs: { outputs: { NodeInstanceRole: r.arnOf("x") } } },
      ),
    ]),
    BLOCK,
  ],
  [
    "CloudFormation for something else",
    dropped([
      configuration(),
      cloudFormation({ templateBody: YAML_TEMPLATE.replace("AutoScalingGroup", "Other") }),
      cloudFormation({}, { urn: "other" }),
    ]),
    REMOVED,
  ],
  [
    "new CloudFormation whose template is unknown",
    {
      before: stack(),
      after: stack({
        late: [
          profile("x"),
          configuration(),
          cloudFormation({ templateBody: UNKNOWN }, { from: { templateBody: [configuration(), eks] } }),
        ],
      }),
    },
    BLOCK,
  ],
  [
    "unknown CloudFormation made from a launch template",
    {
      before: stack(),
      after: stack({
        late: [
          profile("x"),
          template("x"),
          cloudFormation({ templateBody: UNKNOWN }, { from: { templateBody: [template("x"), eks] } }),
        ],
      }),
    },
    BLOCK,
  ],
  [
    "unknown CloudFormation made from the cluster alone",
    {
      before: stack(),
      after: stack({
        users: [],
        late: [cloudFormation({ templateBody: UNKNOWN }, { from: { templateBody: [eks] } })],
      }),
    },
  ],
  [
    "a new group whose templates and tags are unknown",
    {
      before: stack(),
      after: stack({
        late: [
          profile("x"),
          template("x"),
          profile("y"),
          template("y"),
          group(
            "x",
            { mixedInstancesPolicy: UNKNOWN, tags: [{ key: UNKNOWN }] },
            { from: { mixedInstancesPolicy: [template("x"), template("y")], tags: [eks, r.role("x")] } },
          ),
        ],
      }),
    },
    BLOCK,
    BLOCK,
  ],
  [
    "a new group that a tag of its own ties in",
    {
      before: stack(),
      after: stack({
        late: [
          profile("x"),
          ...viaTemplate(),
          resource(
            "aws:autoscaling/tag:Tag",
            "t",
            { autoscalingGroupName: UNKNOWN, tag: clusterTag() },
            { from: { autoscalingGroupName: [group("x")] } },
          ),
        ],
      }),
    },
    BLOCK,
  ],
  [
    "a managed group whose cluster and role are unknown",
    {
      before: stack(),
      after: stack({
        late: [
          r.newRole("x"),
          r.managed("x", {
            inputs: { clusterName: UNKNOWN, nodeRoleArn: UNKNOWN },
            from: { clusterName: [eks], nodeRoleArn: [r.newRole("x")] },
          }),
        ],
      }),
    },
    "warn role-undeclared",
  ],
  [
    "a managed group that could be on either of two roles",
    {
      before: stack(),
      after: stack({
        users: [],
        late: [
          r.newRole("x"),
          r.newRole("y"),
          r.managed("x", {
            inputs: { nodeRoleArn: UNKNOWN },
            from: { nodeRoleArn: [r.newRole("x"), r.newRole("y")] },
          }),
        ],
      }),
    },
  ],

  ...["v1", "v1beta1"].map((version) => [
    `a Karpenter ${version} node class`,
    dropped([nodeClass(`karpenter.k8s.aws/${version}:EC2NodeClass`, { role: "x" })]),
    BLOCK,
  ]),
  ["a node class with a profile", dropped([nodeClass(KARPENTER, { instanceProfile: "x" })]), BLOCK],
  [
    "a node template with a launch template",
    dropped([template("x"), nodeTemplate({ launchTemplate: "x" })]),
    BLOCK,
  ],
  ["a node template that leaves the role to Helm", dropped([nodeTemplate({})]), REMOVED, UNTRACED],
  [
    "a node template on the default profile of Karpenter's Helm Release",
    dropped([release("other", UNKNOWN), release("karpenter", { settings: HELM_DEFAULT }), nodeTemplate({})]),
    BLOCK,
  ],
  [
    "a node template on the default profile of an older Karpenter chart",
    dropped([release("karpenter", HELM_DEFAULT), nodeTemplate({})]),
    BLOCK,
  ],
  [
    "a node template whose Helm Release is on another cluster",
    dropped([lab, release("karpenter", HELM_DEFAULT, lab), nodeTemplate({})]),
    REMOVED,
    UNTRACED,
  ],
  [
    "a node template whose own profile outranks Helm's",
    dropped([release("karpenter", HELM_DEFAULT), nodeTemplate({ instanceProfile: "elsewhere" })]),
    BLOCK,
    UNTRACED,
  ],
  [
    "Windows, by Karpenter's family",
    toLinux([nodeClass(KARPENTER, { role: "x", amiFamily: "Windows2022" })]),
    BLOCK,
  ],
  [
    "Windows, by Karpenter's alias",
    toLinux([
      nodeClass(KARPENTER, {
        role: "x",
        amiSelectorTerms: [{ alias: "windows2022@latest" }, { alias: "other" }],
      }),
    ]),
    BLOCK,
  ],
  [
    "Windows, by user data",
    toLinux(viaTemplate({ userData: base64("<powershell>& $Start -EKSClusterName 'shop'</powershell>") })),
    BLOCK,
  ],
  [
    "Windows, by image",
    toLinux(viaTemplate({ imageId: "resolve:ssm:/aws/service/ami-windows-latest/x" }, { tags })),
    BLOCK,
  ],
  [
    "Windows, by an instance's image",
    toLinux([
      resource("aws:ec2/instance:Instance", "x", {
        iamInstanceProfile: "x",
        tags: tagMap,
        ami: "resolve:ssm:/Windows",
      }),
    ]),
    BLOCK,
  ],

  [
    "aws-native: a managed group",
    dropped([resource("aws-native:eks:Nodegroup", "x", { clusterName: "shop", nodeRole: r.arnOf("x") })]),
    BLOCK,
  ],
  [
    "aws-native: a Fargate profile",
    dropped([resource("aws-native:eks:FargateProfile", "x", r.fargate("x").inputs)], FG("x")),
    BLOCK,
  ],
  [
    "aws-native: a group, template, profile and role",
    dropped([
      resource("aws-native:iam:Role", "r", { roleName: "x" }, { outputs: { arn: r.arnOf("team/x") } }),
      resource("aws-native:iam:InstanceProfile", "p", { instanceProfileName: "native", roles: ["x"] }),
      resource(
        "aws-native:ec2:LaunchTemplate",
        "t",
        { launchTemplateData: { iamInstanceProfile: { name: "native" } } },
        { outputs: { launchTemplateId: "lt-1" } },
      ),
      resource("aws-native:autoscaling:AutoScalingGroup", "x", {
        launchTemplate: { launchTemplateId: "lt-1" },
        tags,
      }),
    ]),
    BLOCK,
  ],
  [
    "aws-native: a launch configuration",
    dropped([
      resource("aws-native:autoscaling:LaunchConfiguration", "c", {
        launchConfigurationName: "lc",
        iamInstanceProfile: "x",
      }),
      resource("aws-native:autoscaling:AutoScalingGroup", "x", { launchConfigurationName: "lc", tags }),
    ]),
    BLOCK,
  ],
  [
    "aws-native: an instance",
    dropped([resource("aws-native:ec2:Instance", "x", { iamInstanceProfile: "x", tags })]),
    BLOCK,
  ],
  [
    "aws-native: a cluster in API mode",
    dropped([r.managed("x")], undefined, undefined, {
      mode: "API",
      cluster: { type: "aws-native:eks:Cluster" },
    }),
  ],

  [
    "Auto Mode, which needs no entry",
    { before: stack(AUTO), after: stack({ ...AUTO, roles: UNKNOWN }) },
    "warn undecided",
  ],
  [
    "Auto Mode under a STANDARD access entry",
    { before: stack(AUTO), after: stack({ ...AUTO, late: [r.accessEntry("x")] }) },
    BLOCK,
  ],
  [
    "Auto Mode through a switch to API mode",
    { before: stack(AUTO), after: stack({ ...AUTO, mode: "API", map: false }) },
  ],
  [
    "Auto Mode beside a deleted managed group",
    { before: stack({ ...AUTO, late: [r.managed("x")] }), after: stack(AUTO) },
  ],
  [
    "an Auto Mode class that gets an access entry",
    { before: stack(AUTO_CLASS), after: stack({ ...AUTO_CLASS, late: [r.accessEntry("x", "EC2")] }) },
  ],
  [
    "an Auto Mode class that loses its access entry",
    { before: stack({ ...AUTO_CLASS, late: [r.accessEntry("x", "EC2")] }), after: stack(AUTO_CLASS) },
    BLOCK,
  ],

  [
    "hybrid nodes through SSM",
    dropped([resource("aws:ssm/activation:Activation", "x", { iamRole: "x" })], r.BY_ID("x")),
    BLOCK,
  ],
  [
    "hybrid nodes through Roles Anywhere",
    dropped([resource("aws:rolesanywhere/profile:Profile", "x", { roleArns: [r.arnOf("x")] })], r.BY_ID("x")),
    BLOCK,
  ],
  [
    "a profile in another stack",
    dropped(viaTemplate({ iamInstanceProfile: { name: "elsewhere" } }, { tags })),
    REMOVED,
    UNTRACED,
  ],
  [
    "a profile that was only read",
    dropped([
      profile("y", undefined, { external: true, inputs: {}, outputs: { role: "x" } }),
      ...viaTemplate({ iamInstanceProfile: { name: "y" } }, { tags }),
    ]),
    BLOCK,
  ],
  [
    "a template in another stack",
    dropped([group("x", { launchTemplate: { name: "elsewhere" }, tags })]),
    REMOVED,
    UNTRACED,
  ],
  [
    "a script that computes its cluster",
    dropped(viaTemplate({ userData: "/etc/eks/bootstrap.sh $CLUSTER" }), ADMIN("a")),
    UNTRACED,
  ],
  ["an untagged group on a node role", dropped(viaTemplate()), BLOCK],
  [
    "a bastion",
    dropped(
      viaTemplate({ userData: "aws eks update-kubeconfig --name shop" }, { tags: [{ key: "Name" }] }),
      ADMIN("x"),
    ),
  ],
  [
    "new nodes that cannot be traced, and no write",
    { before: stack(), after: stack({ late: [group("x", { launchTemplate: UNKNOWN, tags })] }) },
    UNTRACED,
  ],
  [
    "new untraced nodes where the stack has no map",
    {
      before: stack({ map: false }),
      after: stack({ map: false, late: [group("x", { launchTemplate: UNKNOWN, tags })] }),
    },
  ],
  [
    "untraced nodes and no write",
    dropped([group("x", { launchTemplate: { name: "elsewhere" }, tags })], EC2("x"), EC2("x")),
  ],
]);
