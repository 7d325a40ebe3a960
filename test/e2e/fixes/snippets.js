// Every form of code that a fix can hold: where it is pasted, and what it must then register.
const { CLUSTER_ADMIN } = require("../../rig/clusters/access-entries");
const { ec2Entry } = require("../../rig/kit/entries");

const ACCOUNT = "arn:aws:iam::111122223333";
const ref = (name, ...types) => ({
  type: types.at(-1),
  urn: `urn:pulumi:prod::infra::${types.join("$")}::${name}`,
});

const LIBRARY = ref("shop", "eks:index:Cluster");
const LIBRARY_MAP = ref("shop-nodeAccess", LIBRARY.type, "kubernetes:core/v1:ConfigMap");
const OWN_MAP = ref("auth", "kubernetes:core/v1:ConfigMap");
const NEW_ROLE = { resource: ref("batch-nodes", "aws:iam/role:Role"), hasPath: true };
const OPS = `${ACCOUNT}:role/ops`;
const { username, groups } = ec2Entry();
const NODE_TEXT = `- rolearn: ${ACCOUNT}:role/batch-nodes\n  username: ${username}\n  groups:\n    - ${groups.join("\n    - ")}\n`;

const mapping = (resource, own, rest) => ({
  kind: "add-mapping",
  place: { resource, isInLibrary: resource === LIBRARY_MAP },
  mapping: { key: "mapRoles", principal: NEW_ROLE, username, groups, ...own },
  ...rest,
});
const NAME = { key: "ops-access", resource: "ops-access" };
const ADMIN = {
  type: "STANDARD",
  username: 'o"ps',
  kubernetesGroups: ["auditors"],
  policyArns: [CLUSTER_ADMIN],
};
const grant = (cluster, rest) => ({
  kind: "add-access-entry",
  name: NAME,
  cluster,
  principal: { arn: OPS },
  entry: ADMIN,
  ...rest,
});
const option = (resource, own) => ({ kind: "set-option", resource, option: own });

const PROD = ref("prod", "aws:eks/cluster:Cluster");
const NATIVE = ref("prod", "aws-native:eks:Cluster");
const LIBRARY_PROVIDER = ref("shop-eks-k8s", LIBRARY.type, "pulumi:providers:kubernetes");

const goCall = (call) => `if _, err := ${call}; err != nil { return err }`;
const inCluster = {
  typescript: (code) => `new eks.Cluster("shop", { ${code} });`,
  python: (code) => `eks.Cluster("shop", ${code})`,
  go: (code) => goCall(`eks.NewCluster(ctx, "shop", &eks.ClusterArgs{\n${code}\n})`),
};
const inArgument = (typescript, python, go) => ({
  typescript: (code) => inCluster.typescript(typescript.replace("…", () => code)),
  python: (code) => inCluster.python(python.replace("…", () => code)),
  go: (code) => inCluster.go(`${go}{\n${code}\n},`),
});
const inEntries = [
  "accessEntries: {…}",
  "access_entries={…}",
  "AccessEntries: map[string]eks.AccessEntryArgs",
];
const inPlainCluster = {
  typescript: (code) =>
    `new aws.eks.Cluster("shop", { roleArn: "", vpcConfig: { subnetIds: [] }, ${code} });`,
  python: (code) => `aws.eks.Cluster("shop", role_arn="", vpc_config={"subnet_ids": []}, ${code})`,
  go: (code) => goCall(`awseks.NewCluster(ctx, "shop", &awseks.ClusterArgs{${GO_CLUSTER},\n${code}\n})`),
};
const asStatements = { typescript: (code) => code, python: (code) => code, go: (code) => code };
const asText = (typescript, python, go) => ({
  typescript: (code) => `const text: pulumi.Output<string> = ${typescript(code)};`,
  python: (code) => `pulumi.CustomResource("test:index:Text", "text", {"text": ${python(code)}})`,
  go: (code) => `must(register(ctx, "test:index:Text", "text", pulumi.Map{"text": ${go(code)}}))`,
});
const AS_YAML = asText(
  (code) => `pulumi.interpolate\`${code}\``,
  (code) => `pulumi.Output.concat(${code})`,
  (code) => `pulumi.Sprintf("%s",\n${code}\n)`,
);
const goMap = (fields) =>
  `pulumi.Map{${Object.entries(fields).map(([key, value]) => `"${key}": ${typeof value === "string" ? `pulumi.String(${JSON.stringify(value)})` : goMap(value)}`)}}`;
const asOptions = ({ type, urn }, props = {}) => {
  const child = `"${type}", "${urn.replace(/.*::/, "")}"`;
  return {
    typescript: (code) => `const options: pulumi.CustomResourceOptions = { ${code} };`,
    python: (code) => `optioned(${child}, ${JSON.stringify(props)}, pulumi.ResourceOptions(${code}))`,
    go: (code) => `must(optioned(ctx, ${child}, ${goMap(props)}, ${code}))`,
  };
};

const POLICY = { policyArn: CLUSTER_ADMIN, accessScope: { type: "cluster" } };
const ENTRY = { principalArn: OPS, type: "STANDARD", kubernetesGroups: ["auditors"] };
const NODE_MAPPING = { roleArn: `${ACCOUNT}:role/batch-nodes`, username, groups };
const GO_CLUSTER = `RoleArn: pulumi.String(""), VpcConfig: awseks.ClusterVpcConfigArgs{SubnetIds: pulumi.StringArray{}}`;
const MIXED = "API_AND_CONFIG_MAP";
const ENDPOINT = "https://shop.example";
const KUBECONFIG = JSON.stringify({ clusters: [{ cluster: { server: ENDPOINT } }] });
const ODD_NAME = "`${a}` 100% \\ \u{e0001}";

/** What the programs of the examples have declared already. */
const DECLARED = {
  typescript: `const batchNodes = new aws.iam.Role("batch-nodes", { assumeRolePolicy: "{}" });
const prod = new aws.eks.Cluster("prod", { roleArn: "", vpcConfig: { subnetIds: [] } });
const usEast = new aws.Provider("us-east");`,
  python: `batch_nodes = aws.iam.Role("batch-nodes", assume_role_policy="{}")
prod = aws.eks.Cluster("prod", role_arn="", vpc_config={"subnet_ids": []}, region="eu-west-1")
us_east = aws.Provider("us-east")`,
  go: `batchNodes, _ := iam.NewRole(ctx, "batch-nodes", &iam.RoleArgs{AssumeRolePolicy: pulumi.String("{}")})
prod, _ := awseks.NewCluster(ctx, "prod", &awseks.ClusterArgs{${GO_CLUSTER}, Region: pulumi.String("eu-west-1")})
usEast, _ := aws.NewProvider(ctx, "us-east", nil)
_, _, _ = batchNodes, prod, usEast`,
};

/** Each option, set directly and through an eks.Cluster's transform. The mocks' stack is "staging". */
const OPTIONS = [OWN_MAP, LIBRARY_MAP].flatMap((resource) =>
  [
    [{ name: "deleteBeforeReplace" }, { deleteBeforeReplace: true }],
    [{ name: "ignoreChanges", paths: ["data.mapRoles"] }, { ignoreChanges: ["data.mapRoles"] }],
    [{ name: "import", id: "kube-system/aws-auth" }, { import: "kube-system/aws-auth" }],
    [{ name: "aliases", urn: resource.urn.replace(/[^:]*$/, "old") }, { aliasName: "old" }],
    [{ name: "aliases", urn: PROD.urn }, { aliasUrn: PROD.urn.replace(":prod::", ":staging::") }],
  ].map(([own, shown]) => ({
    name: `${Object.keys(shown)} on ${resource === OWN_MAP ? "a map" : "the map of an eks.Cluster"}`,
    fix: option(resource, own),
    paste: asOptions(resource),
    inputs: [shown],
  })),
);

/** `inputs` are those of the resources that the code adds. A language that `paste` lacks has no such package here. */
const SNIPPETS = [
  {
    name: "a new role with a path, in roleMappings",
    fix: mapping(LIBRARY_MAP),
    paste: inArgument("roleMappings: […]", "role_mappings=[…]", "RoleMappings: eks.RoleMappingArray"),
    inputs: [{ roleMappings: [NODE_MAPPING] }],
  },
  {
    name: "a user with no groups and an odd name, in userMappings",
    fix: mapping(LIBRARY_MAP, {
      key: "mapUsers",
      principal: { arn: `${ACCOUNT}:user/a` },
      username: ODD_NAME,
      groups: [],
    }),
    paste: inArgument("userMappings: […]", "user_mappings=[…]", "UserMappings: eks.UserMappingArray"),
    inputs: [{ userMappings: [{ userArn: `${ACCOUNT}:user/a`, username: ODD_NAME, groups: [] }] }],
  },
  {
    name: "a new role, in the text of mapRoles",
    fix: mapping(OWN_MAP),
    paste: AS_YAML,
    inputs: [{ text: NODE_TEXT }],
  },
  {
    name: "the whole text of mapRoles, with a username that a template could act on",
    fix: {
      kind: "set-map-key",
      resource: OWN_MAP,
      key: "mapRoles",
      mappings: [{}, { username: "`${a}` 100% \\", groups: [] }].map((own) => mapping(OWN_MAP, own).mapping),
    },
    paste: AS_YAML,
    inputs: [
      {
        text: `${NODE_TEXT}- rolearn: ${NODE_MAPPING.roleArn}\n  username: "\`\${a}\` 100% \\\\"\n  groups: []\n`,
      },
    ],
  },
  {
    name: "a new role, in a mapRoles that is JSON",
    fix: mapping(OWN_MAP, {}, { isJson: true }),
    paste: asText(
      (code) => `pulumi.jsonStringify([${code}])`,
      (code) => `pulumi.Output.json_dumps([${code}], separators=(",", ":"), sort_keys=True)`,
      (code) => `pulumi.JSONMarshal([]any{\n${code}\n})`,
    ),
    inputs: [{ text: JSON.stringify([{ groups, rolearn: NODE_MAPPING.roleArn, username }]) }],
  },
  {
    name: "an entry that overrides that of an instance role",
    fix: mapping(LIBRARY_MAP, {}, { instanceRole: "stays" }),
    paste: asOptions(LIBRARY_MAP, { data: { mapRoles: "- first\n", mapUsers: "[]" } }),
    inputs: [{ data: { mapRoles: `- first\n${NODE_TEXT}`, mapUsers: "[]" } }],
  },
  {
    name: "an administrator, in accessEntries",
    fix: grant({ resource: LIBRARY }),
    paste: inArgument(...inEntries),
    inputs: [
      {
        accessEntries: {
          "ops-access": { ...ENTRY, username: 'o"ps', accessPolicies: { "cluster-admin": POLICY } },
        },
      },
    ],
  },
  {
    name: "an administrator's access entry and its policy, with a provider",
    fix: grant({ resource: PROD, provider: ref("us-east", "pulumi:providers:aws") }),
    paste: asStatements,
    inputs: [
      { ...ENTRY, clusterName: "prod", userName: 'o"ps' },
      { ...POLICY, clusterName: "prod", principalArn: OPS },
    ],
  },
  {
    name: "an access entry for the program's role, in its cluster's own region",
    fix: grant(
      { resource: PROD, region: "eu-west-1" },
      { principal: NEW_ROLE, entry: { type: "EC2", policyArns: [CLUSTER_ADMIN] } },
    ),
    // The rig's @pulumi/aws is version 6.
    paste: { ...asStatements, typescript: undefined },
    inputs: [{ type: "EC2" }, POLICY].map((own) => ({
      ...own,
      clusterName: "prod",
      region: "eu-west-1",
      principalArn: `${ACCOUNT}:role/teams/batch-nodes`,
    })),
  },
  {
    name: "an imported access entry on another stack's cluster",
    fix: grant({ name: "prod" }, { entry: { type: "EC2_LINUX" }, isImported: true }),
    paste: asStatements,
    inputs: [{ clusterName: "prod", principalArn: OPS, type: "EC2_LINUX" }],
  },
  {
    name: "a policy beside an eks.Cluster",
    fix: { ...grant({ resource: LIBRARY }), kind: "add-policy", entry: undefined, policyArn: CLUSTER_ADMIN },
    // Mocks give a remote component no outputs, so this is only compiled.
    paste: {
      typescript: (code) => `declare const shop: eks.Cluster;\n${code}`,
      go: (code) => `_ = func(shop *eks.Cluster) error {\n${code}\nreturn nil\n}`,
    },
    inputs: [],
  },
  {
    name: "an administrator's access entry on an aws-native cluster",
    fix: grant({ resource: NATIVE }),
    paste: { python: asStatements.python },
    inputs: [{ ...ENTRY, clusterName: "prod", username: 'o"ps', accessPolicies: [POLICY] }],
  },
  {
    name: "the mode of an eks.Cluster",
    fix: { kind: "set-mode", mode: MIXED, cluster: LIBRARY },
    paste: inCluster,
    inputs: [{ authenticationMode: MIXED }],
  },
  {
    name: "the mode of a plain cluster",
    fix: { kind: "set-mode", mode: MIXED, cluster: PROD },
    paste: inPlainCluster,
    inputs: [{ roleArn: "", vpcConfig: { subnetIds: [] }, accessConfig: { authenticationMode: MIXED } }],
  },
  {
    name: "all that an eks.Cluster is to map",
    fix: {
      kind: "set-library-mappings",
      mappings: [mapping(LIBRARY_MAP).mapping],
      emptiesInstanceRoles: true,
    },
    paste: inCluster,
    inputs: [{ roleMappings: [NODE_MAPPING], userMappings: [], instanceRoles: [] }],
  },
  {
    name: "clusterIdentifier on the provider of an eks.Cluster",
    fix: option(LIBRARY_PROVIDER, { name: "clusterIdentifier" }),
    paste: asOptions(LIBRARY_PROVIDER, { kubeconfig: KUBECONFIG }),
    inputs: [{ kubeconfig: KUBECONFIG, clusterIdentifier: ENDPOINT, ignoreChanges: ["kubeconfig"] }],
  },
  {
    name: "retainOnDelete on the map of an eks.Cluster",
    fix: option(LIBRARY_MAP, { name: "retainOnDelete" }),
    paste: asOptions(LIBRARY_MAP),
    inputs: [{ retainOnDelete: true }],
  },
  ...OPTIONS,
];

module.exports = { DECLARED, SNIPPETS };
