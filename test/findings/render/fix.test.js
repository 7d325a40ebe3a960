// Each kind of fix, in each language. test/e2e/fix-snippets.test.js deploys such code.
const assert = require("node:assert/strict");
const yaml = require("js-yaml");
const { renderFix } = require("../../../dist/policies/findings/render/fix");
const r = require("../../support/resources");
const { transcriptIn } = require("../../support/transcript");

const ref = (type, name, parent) => r.resource(type, name, {}, { within: parent && { type: parent } });
const role = (name, parent) => ref("aws:iam/role:Role", name, parent);
const map = (parent) => ref("kubernetes:core/v1:ConfigMap", "auth", parent);
const provider = (name, parent) => ref("pulumi:providers:kubernetes", name, parent);
const LIBRARY = r.LIBRARY.type;
const IN_LIBRARY = { resource: map(LIBRARY), isInLibrary: true };
const OPS = { arn: r.arnOf("ops") };

function mapping(principal, more, { username, groups } = r.EC2(""), key = "mapRoles") {
  const place = { resource: map(), isInLibrary: false };
  return { kind: "add-mapping", place, mapping: { key, principal, username, groups }, ...more };
}

const NAME = { key: "ops-access", resource: "ops-access" };
const NODES = { type: "EC2_LINUX" };
const ADMIN = {
  type: "STANDARD",
  username: "ops",
  kubernetesGroups: ["on-call"],
  policyArns: [r.ADMIN_POLICY],
};
const grant = (cluster, entry, more) => ({
  kind: "add-access-entry",
  name: NAME,
  cluster,
  principal: OPS,
  entry,
  ...more,
});
const NATIVE = { name: "shop", resource: ref("aws-native:eks:Cluster", "shop") };
const COMPONENT = { name: "shop", resource: ref(LIBRARY, "main") };
const option = (resource, name, more) => ({ kind: "set-option", resource, option: { name, ...more } });

const policy = (cluster, entry) => ({
  kind: "add-policy",
  name: NAME,
  cluster,
  principal: OPS,
  entry,
  policyArn: r.ADMIN_POLICY,
});
const ENTRY = "aws:eks/accessEntry:AccessEntry";

const EVERY = ["typescript", "python", "go", "other"];
const ONE = ["typescript"];
const EVE = { arn: r.USER("eve").userarn };
const WITH_PATH = { resource: role("batchNodes"), hasPath: true };

/** A case is `[name, fix, languages, what each rendering must hold]`. */
const CASES = [
  [
    "a role's ARN goes into a map's text",
    mapping({ resource: role("batch-nodes") }),
    EVERY,
    /rolearn: [^]*batch.?nodes\.arn/i,
  ],
  [
    "a path comes out of the ARN in a map's text",
    mapping(WITH_PATH),
    EVERY,
    /\.apply\(|\.ApplyT\(|any path is left out/,
  ],
  [
    "a role's ARN goes into a JSON list",
    mapping({ resource: role("batch") }, { isJson: true }),
    EVERY,
    /batch\.arn/i,
  ],
  [
    "a role's ARN goes into roleMappings",
    mapping({ resource: role("batch") }, { place: IN_LIBRARY }),
    EVERY,
    /role_?arn.*batch\.arn/i,
  ],
  [
    "a user goes into userMappings",
    mapping(EVE, { place: IN_LIBRARY }, r.USER("eve"), "mapUsers"),
    EVERY,
    /user_?arn.*user\/eve/i,
  ],
  [
    "a user goes into another stack's mapUsers",
    mapping(EVE, { place: {} }, r.USER("eve", []), "mapUsers"),
    ONE,
    /userarn: /,
  ],
  ["an unknown ARN is left to look up", mapping({}, { lead: "Or" }), ONE, /rolearn: ROLE_ARN/],
  [
    "a role that eks.Cluster makes has no variable",
    mapping({ resource: role("main-instanceRole-role", LIBRARY), isOfLibrary: true }),
    ONE,
    /rolearn: ROLE_ARN/,
  ],
  [
    "a transform appends a known role's Windows entry",
    mapping(OPS, { place: IN_LIBRARY, instanceRole: "stays" }, r.WIN("")),
    EVERY,
    /transform[^]*role\/ops[^]*kube-proxy-windows/i,
  ],
  [
    "a transform appends a new role's Windows entry",
    mapping({ resource: role("win") }, { place: IN_LIBRARY, instanceRole: "stays" }, r.WIN("")),
    EVERY,
    /transform[^]*win\.arn/i,
  ],

  [
    "an administrator gets an entry and a policy",
    grant({ name: "shop" }, ADMIN),
    EVERY,
    /AccessEntry[^]*AccessPolicyAssociation/,
  ],
  [
    "an administrator goes into an eks.Cluster's entries",
    grant(COMPONENT, ADMIN),
    EVERY,
    /access_?policies/i,
  ],
  [
    "an administrator gets aws-native's entry",
    grant(NATIVE, ADMIN),
    EVERY,
    /aws.native.eks.AccessEntry[^]*shop\.id/i,
  ],
  [
    "aws-native imports an entry by principal, then cluster",
    grant(NATIVE, NODES, { isImported: true }),
    ONE,
    /role\/ops\|shop/,
  ],
  [
    "an entry is imported beside an eks.Cluster, through the cluster's provider",
    grant({ ...COMPONENT, provider: ref("pulumi:providers:aws", "us-west") }, NODES, { isImported: true }),
    EVERY,
    /provider[^]*shop:arn/i,
  ],
  [
    "an entry of a type that eks.Cluster may refuse is a resource that waits for it",
    grant({ resource: COMPONENT.resource }, { type: "HYBRID_LINUX" }, { lead: "Or" }),
    EVERY,
    /main\.eks_?cluster\.name/i,
  ],
  [
    "an entry refers to a new cluster and a new role",
    grant({ resource: r.cluster() }, NODES, { principal: { resource: role("batch") } }),
    ONE,
    /shopEks\.name[^]*batch\.arn/,
  ],
  [
    "an import leaves a secret cluster and role to look up",
    grant({}, NODES, { principal: {}, isImported: true }),
    ONE,
    /"CLUSTER_NAME:ROLE_ARN"/,
  ],

  [
    "an alias is an option of the map",
    option(map(), "aliases", { urn: map("my:Old").urn }),
    EVERY,
    /the option (pulumi\.)?aliases/i,
  ],
  [
    "an alias reaches an eks.Cluster's map by a transform",
    option(map(LIBRARY), "aliases", { urn: map().urn }),
    EVERY,
    /transform[^]*aliases/i,
  ],
  [
    "retainOnDelete reaches a chart's map by a transform",
    option(map("kubernetes:helm.sh/v4:Chart"), "retainOnDelete"),
    EVERY,
    /The Chart makes it/,
  ],
  [
    "an alias of another name alone holds in every stack",
    option(map(), "aliases", { urn: ref(map().type, "old").urn }),
    EVERY,
    /name.*"old"|::old"/i,
  ],
  [
    "an import is to be taken out again",
    option(ref(ENTRY, "ops"), "import", { id: "shop:arn" }),
    EVERY,
    /"shop:arn"[^]*take it out/,
  ],
  [
    "deleteBeforeReplace reaches an eks.Cluster's association, whose name holds the stack's",
    option(
      ref(
        "aws:eks/accessPolicyAssociation:AccessPolicyAssociation",
        "shop-prod-ops-edit",
        `${LIBRARY}$${ENTRY}`,
      ),
      "deleteBeforeReplace",
    ),
    EVERY,
    /transform[^]*"-ops-edit"/i,
  ],
  [
    "ignoreChanges reaches an eks.Cluster's cluster",
    option(ref("aws:eks/cluster:Cluster", "shop-eksCluster", LIBRARY), "ignoreChanges", {
      paths: ["accessConfig"],
    }),
    EVERY,
    /transform(?=[^]*"-eksCluster")[^]*"accessConfig"/i,
  ],
  [
    "clusterIdentifier reaches an eks.Cluster's providers by a transform",
    option(provider("main-eks-k8s", LIBRARY), "clusterIdentifier"),
    EVERY,
    /transform[^]*clusterIdentifier[^]*kubeconfig[^]*in its place/i,
  ],
  [
    "clusterIdentifier is set on a provider of one's own",
    option(provider("not-default"), "clusterIdentifier"),
    EVERY,
    /on the provider "not-default".*"kubeconfig"/,
  ],
  [
    "clusterIdentifier is configured for the default provider",
    option(provider("default_4_25_0"), "clusterIdentifier"),
    ["python"],
    /kubernetes:clusterIdentifier ENDPOINT`/,
  ],
  ["a policy follows the program's entry", policy(COMPONENT, ref(ENTRY, "ops")), ONE, /ops\.principalArn/],
  [
    "a policy for an entry of another stack names its cluster",
    policy({ name: "shop" }),
    ONE,
    /"shop"[^]*role\/ops/,
  ],
  [
    "a policy goes into an eks.Cluster's entry",
    policy(COMPONENT, ref(ENTRY, "main-ops", LIBRARY)),
    ONE,
    /accessEntries that makes/,
  ],
  [
    "a policy for an eks.Cluster's own role stands beside it",
    policy(COMPONENT, ref(ENTRY, "main-defaultNodeGroupInstanceRole", LIBRARY)),
    ONE,
    /main\.eksCluster\.name/,
  ],
  [
    "a policy goes into aws-native's entry",
    policy(NATIVE, ref("aws-native:eks:AccessEntry", "ops")),
    EVERY,
    /access_?policies of/i,
  ],
  [
    "an old eks.Cluster is told of the release and the variable",
    { kind: "make-mutable", on: "old-library" },
    ["python"],
    /pulumi-eks 2\.3/,
  ],
];

describe("a rendered fix", () => {
  const assertWording = transcriptIn(`${__dirname}/messages/fix.txt`);
  for (const [name, fix, languages, pattern] of CASES) {
    for (const language of languages) {
      const title = `${name} (${language})`;
      it(title, () => {
        const text = renderFix(fix, language);
        assert.match(String(text), pattern);
        const code = text.spans.find(({ block }) => block);
        if (code) assert.ok([language, "yaml"].includes(code.language), "the block names its language");
        if (code?.language === "yaml") yaml.load(code.block.join("\n"));
        assertWording(title, String(text));
      });
    }
  }
});

describe("the variable that a fix guesses for a resource", () => {
  for (const [name, ...variables] of [
    ["Batch Nodes/v2", "batchNodesV2", "batch_nodes_v2", "batchNodesV2", "Batch-Nodes-v2"],
    ["eksNodeRole", "eksNodeRole", "eks_node_role", "eksNodeRole", "eksNodeRole"],
    ["my - class", "myClass", "my_class", "myClass", "my---class"],
    ["subclass", "subclass", "subclass", "subclass", "subclass"],
    ["class", "classResource", "class_resource", "class", "class"],
    ["type", "type", "type", "typeResource", "type"],
    ["2nd", "the2nd", "the_2nd", "the2nd", "2nd"],
    ["节点", "the", "the", "the", "-"],
  ]) {
    it(`is an identifier for the name ${name}`, () => {
      const guess = (language) =>
        /where (\S+) is/.exec(renderFix(mapping({ resource: role(name) }), language))[1];
      assert.deepEqual(EVERY.map(guess), variables);
    });
  }
});

describe("an option on the child of a component", () => {
  for (const [parent, maker] of [
    ["kubernetes:yaml/v2:ConfigFile", "ConfigFile"],
    ["kubernetes:yaml:ConfigGroup", "ConfigGroup"],
    ["kubernetes:kustomize/v2:Directory", "Directory"],
    ["acme:index:Chart"],
    ["kubernetes:acme:Charter"],
  ]) {
    it(`${maker ? "needs a transform" : "is set directly"} within ${parent}`, () => {
      const text = String(renderFix(option(map(parent), "retainOnDelete")));
      assert.equal(/The (\S+) makes it/.exec(text)?.[1], maker);
    });
  }
});

describe("a username in a pasted entry", () => {
  const lineFor = (username) =>
    /username: (.*)/.exec(renderFix(mapping(OPS, {}, { username, groups: [] })))[1];

  it("is quoted where YAML would read it as something else", () => {
    const names = ["no", "Off", "null", "123", "*ops", "ops:", "a: b", "ops #1", "ops::error"];
    for (const name of names) assert.deepEqual([lineFor(name)[0], yaml.load(lineFor(name))], ['"', name]);
  });

  it("is bare where it only starts or ends with such a word", () => {
    assert.deepEqual(["nobody", "admin"].map(lineFor), ["nobody", "admin"]);
  });
});

describe("an access entry in the other languages", () => {
  it("is Pulumi YAML, with its options", () => {
    const cluster = { name: "shop", provider: ref("pulumi:providers:aws", "west") };
    const { block } = renderFix(grant(cluster, ADMIN, { isImported: true }), "other").spans.find(
      (span) => span.block,
    );
    const [[name, entry], [, association]] = Object.entries(yaml.load(block.join("\n")));
    assert.deepEqual(entry, {
      type: "aws:eks:AccessEntry",
      properties: {
        clusterName: "shop",
        principalArn: OPS.arn,
        type: "STANDARD",
        userName: "ops",
        kubernetesGroups: ["on-call"],
      },
      options: { provider: "${west}", import: `shop:${OPS.arn}` },
    });
    assert.equal(association.properties.principalArn, `\${${name}.principalArn}`);
    assert.deepEqual(association.options, { provider: "${west}" });
  });
});
