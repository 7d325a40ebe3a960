const { auditOf } = require("../../../dist/policies/model/stack/survey");
const r = require("../../support/resources");
const { decoded, table } = require("../support");

const { UNKNOWN } = r;
const ARN = r.arnOf("nodes");
const [shop, profile, template] = [r.cluster(), r.profile("nodes"), r.template("nodes")];
const SHOP = { "kubernetes.io/cluster/shop": "owned" };
const NODES = "linux nodes in shop";

/** "linux nodes in shop", for each kind, role and cluster of the first resource's nodes. */
function traced(resources) {
  const [subject] = [resources].flat();
  const [{ plan }] = auditOf(decoded(shop, profile, template, resources));
  return plan.after
    .member(subject.urn)
    .nodes.map(({ kind, role, cluster, isUnproven }) =>
      [isUnproven && "perhaps", kind, role?.name ?? "untraced", cluster && `in ${cluster.identity.name}`]
        .filter(Boolean)
        .join(" "),
    )
    .join(", ");
}

describe("the nodes of EC2 resources", () => {
  const instance = (inputs, type = "aws:ec2/instance:Instance") =>
    r.resource(type, "a", { iamInstanceProfile: "nodes", tags: SHOP, ...inputs });
  const group = (inputs, options) => r.group("a", { tags: [r.clusterTag()], ...inputs }, options);
  const fromTemplate = { launchTemplate: { name: "nodes" } };
  const untagged = { ...fromTemplate, tags: [] };
  const mixed = (launchTemplate) => group({ mixedInstancesPolicy: { launchTemplate } });
  const specified = { launchTemplateSpecification: { launchTemplateId: "lt-nodes" } };
  const native = (launchTemplateData) => [
    r.resource("aws-native:autoscaling:AutoScalingGroup", "a", {
      launchTemplate: { launchTemplateName: "b" },
    }),
    r.resource("aws-native:ec2:LaunchTemplate", "b", {
      launchTemplateData: { iamInstanceProfile: { name: "nodes" }, ...launchTemplateData },
    }),
  ];
  const configuration = r.resource("aws:ec2/launchConfiguration:LaunchConfiguration", "old", {
    iamInstanceProfile: "nodes",
  });
  const joins = (name) => `/etc/eks/bootstrap.sh ${name}`;
  const tagFor = (autoscalingGroupName, options) =>
    r.resource("aws:autoscaling/tag:Tag", "t", { autoscalingGroupName, tag: r.clusterTag() }, options);
  table(traced, [
    ...[
      "aws:ec2/instance:Instance",
      "aws:ec2/spotInstanceRequest:SpotInstanceRequest",
      "aws-native:ec2:Instance",
    ].map((type) => [`are those of a tagged ${type}`, instance({}, type), NODES]),
    ["are none without a profile", instance({ iamInstanceProfile: undefined }), ""],
    [
      "have the role of an instance's template",
      instance({ iamInstanceProfile: "", launchTemplate: { id: "lt-nodes" } }),
      NODES,
    ],
    [
      "have an instance's own role before its template's",
      [instance({ ...fromTemplate, iamInstanceProfile: "own" }), r.profile("own")],
      "linux own in shop",
    ],
    [
      "have no known role behind another stack's profile",
      instance({ iamInstanceProfile: "other" }),
      "linux untraced in shop",
    ],
    [
      "have the role of a new profile that an ARN names",
      [instance({ iamInstanceProfile: r.profileArn("a/new") }), r.profile("new", "nodes", { outputs: {} })],
      NODES,
    ],
    [
      "are in doubt with no tag and no bootstrap script",
      instance({ tags: { "kubernetes.io/role/internal-elb": "1" } }),
      "perhaps linux nodes",
    ],
    [
      "are certain with a script that computes its cluster",
      instance({ tags: {}, userData: joins("$NAME") }),
      "linux nodes",
    ],
    [
      "join the cluster in their script before that in their tag",
      instance({ userDataBase64: btoa(joins("blog")) }),
      "linux nodes in blog",
    ],
    [
      "run Windows if their image says so",
      instance({ ami: "resolve:ssm:/aws/Windows_Server" }),
      "windows nodes in shop",
    ],
    [
      "run Windows if their script says so",
      instance({ userData: "Start -EKSClusterName shop" }),
      "windows nodes in shop",
    ],
    [
      "run Windows if one of two images says so",
      [
        instance({ ami: "ami-1", launchTemplate: { name: "win" } }),
        r.template("win", { imageId: "windows" }),
      ],
      "windows nodes in shop",
    ],
    ["come from a mixed policy's template", mixed(specified), NODES],
    ["come from a mixed policy's override", mixed({ overrides: [specified] }), NODES],
    ...["launchConfiguration", "launchConfigurationName"].map((key) => [
      `come from a group's ${key}`,
      [group({ [key]: "old" }), configuration],
      NODES,
    ]),
    [
      "join the cluster in an aws-native template's tags",
      native({ tagSpecifications: [{ tags: [r.clusterTag()] }] }),
      NODES,
    ],
    ["join the cluster in an aws-native template's script", native({ userData: joins("shop") }), NODES],
    [
      "join the cluster that an unknown tag comes from",
      group({ ...fromTemplate, tags: [{ key: UNKNOWN }] }, { from: { tags: [shop] } }),
      NODES,
    ],
    [
      "are in doubt if an unknown tag comes from no cluster",
      group({ ...fromTemplate, tags: UNKNOWN }),
      "perhaps linux nodes",
    ],
    ["join the cluster in a separate tag", [group({ ...untagged, name: "pool" }), tagFor("pool")], NODES],
    [
      "join the cluster in a separate tag for a group with no name yet",
      [group(untagged), tagFor(UNKNOWN, { from: { autoscalingGroupName: [group()] } })],
      NODES,
    ],
  ]);
});

describe("the nodes of a CloudFormation stack", () => {
  const stack = (inputs, options, type = "aws:cloudformation/stack:Stack") =>
    r.resource(type, "a", inputs, options);
  const parameters = { ClusterName: "shop" };
  const GROUP = "AWS::AutoScaling::AutoScalingGroup";
  const yaml = (launch, key = "kubernetes.io/cluster/shop") =>
    `Type: ${GROUP}\n${launch}\nTags:\n- Key: ${key}\n`;
  const object = { Type: GROUP, LaunchTemplateName: "nodes", Tags: [{ Key: "kubernetes.io/cluster/shop" }] };
  const output = (outputKey, outputValue) => ({ outputKey, outputValue });
  const ownRole = { outputs: { outputs: { NodeInstanceRole: ARN } } };
  const listed = { outputs: { outputs: [output("Group", "sg-1"), output("NodeInstanceRole", ARN)] } };
  const configuration = r.resource("aws:ec2/launchConfiguration:LaunchConfiguration", "old", {
    iamInstanceProfile: "nodes",
  });
  const computed = (...templateBody) => [
    stack({ templateBody: UNKNOWN }, { from: { templateBody } }),
    configuration,
  ];
  const NATIVE = "aws-native:cloudformation:Stack";
  table(traced, [
    ["run on the role that AWS's template makes", stack({ parameters }, ownRole), NODES],
    ["run on the role that aws-native lists among the outputs", stack({ parameters }, listed, NATIVE), NODES],
    ["are none where a stack makes a role and names no cluster", stack({}, ownRole), ""],
    [
      "come from the launch template in its body",
      stack({ templateBody: yaml("LaunchTemplateId: lt-nodes") }),
      NODES,
    ],
    [
      "come from the launch configuration in its body",
      [stack({ templateBody: yaml("LaunchConfigurationName: 'old'") }), configuration],
      NODES,
    ],
    ["come from a body that is an object", stack({ templateBody: object }, {}, NATIVE), NODES],
    [
      "join the cluster that a parameter puts in the tag",
      stack({
        parameters,
        templateBody: yaml("LaunchTemplateName: nodes", "!Sub kubernetes.io/cluster/${ClusterName}"),
      }),
      NODES,
    ],
    ["are none where its body has no group", stack({ templateBody: "LaunchTemplateName: nodes" }), ""],
    ["come from the template that an unknown body is computed from", computed(template, shop), NODES],
    [
      "come from the configuration that an unknown body is computed from",
      computed(configuration, shop),
      NODES,
    ],
    ["are none where an unknown body is computed from neither", computed(shop), ""],
    [
      "are none where an unknown body has no known source",
      stack({ templateBody: UNKNOWN }, { propertyDependencies: undefined }),
      "",
    ],
  ]);
});

describe("the nodes of EKS, Karpenter and hybrid resources", () => {
  const some = (type, inputs) => r.resource(type, "a", inputs);
  const inShop = (type, inputs) => some(type, { clusterName: "shop", ...inputs });
  const k8s = r.provider();
  const custom = (kind, spec, ...more) => [
    r.resource(`kubernetes:${kind}`, "a", { spec }, { provider: k8s }),
    k8s,
    ...more,
  ];
  const CLASS = "karpenter.k8s.aws/v1:EC2NodeClass";
  const TEMPLATE = "karpenter.k8s.aws/v1alpha1:AWSNodeTemplate";
  const chart = (values) => [
    r.resource("kubernetes:helm.sh/v3:Release", "karpenter", { values }, { provider: k8s }),
    r.profile("default"),
  ];
  const aws = { defaultInstanceProfile: "default" };
  const auto = { name: "auto", computeConfig: { nodeRoleArn: ARN } };
  table(traced, [
    ["are those of an aws-native group", inShop("aws-native:eks:Nodegroup", { nodeRole: ARN }), NODES],
    [
      "run Windows if a group's image type says so",
      r.managed("nodes", { inputs: { amiType: "WINDOWS_CORE_2022_x86_64" } }),
      "windows nodes in shop",
    ],
    [
      "are those of an aws-native Fargate profile",
      inShop("aws-native:eks:FargateProfile", { podExecutionRoleArn: ARN }),
      "fargate nodes in shop",
    ],
    ...["aws:eks/cluster:Cluster", "aws-native:eks:Cluster"].map((type) => [
      `are Auto Mode's for ${type}`,
      some(type, auto),
      "auto nodes in auto",
    ]),
    [
      "are Auto Mode's for a NodeClass",
      custom("eks.amazonaws.com/v1:NodeClass", { role: "nodes" }),
      "auto nodes in shop",
    ],
    ["have the role of a node class's profile", custom(CLASS, { instanceProfile: "nodes" }), NODES],
    [
      "run Windows if a node class's family says so",
      custom(CLASS, { role: "nodes", amiFamily: "Windows2022" }),
      "windows nodes in shop",
    ],
    [
      "run Windows if one of a node class's aliases says so",
      custom(CLASS, {
        role: "nodes",
        amiFamily: "Custom",
        amiSelectorTerms: [{ alias: "windows2022@latest" }],
      }),
      "windows nodes in shop",
    ],
    [
      "have the chart's default profile",
      custom(TEMPLATE, {}, chart({ settings: { aws } })),
      "linux default in shop",
    ],
    ["have an older chart's default profile", custom(TEMPLATE, {}, chart({ aws })), "linux default in shop"],
    [
      "have a node template's own profile before the default",
      custom(TEMPLATE, { instanceProfile: "nodes" }, chart({ aws })),
      NODES,
    ],
    [
      "have a node template's launch template before the default",
      custom(TEMPLATE, { launchTemplate: "nodes" }, chart({ aws })),
      NODES,
    ],
    [
      "have no known role where the chart sets no default",
      custom(TEMPLATE, {}, chart({})),
      "linux untraced in shop",
    ],
    [
      "may be hybrid for an SSM activation",
      some("aws:ssm/activation:Activation", { iamRole: "nodes" }),
      "perhaps hybrid nodes",
    ],
    ...["aws:rolesanywhere/profile:Profile", "aws-native:rolesanywhere:Profile"].map((type) => [
      `may be hybrid for ${type}`,
      some(type, { roleArns: [ARN] }),
      "perhaps hybrid nodes",
    ]),
  ]);
});
