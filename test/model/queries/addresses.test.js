// How a cluster and its account are reached, and how an answer is known to be that cluster's.
const assert = require("node:assert/strict");
const r = require("../../support/resources");
const { runPolicies } = require("../../support/run-policies");
const { edit } = require("../../support/verdicts");
const { evaluated, holding } = require("../change/support");

const { ADMIN, EC2, UNKNOWN, VIEWER, managed, selfManaged } = r;
const MIXED = "API_AND_CONFIG_MAP";
const WRITE = { roles: [EC2("nodes"), VIEWER("dev")] };
const [EXTRA, DROP] = [{ roles: [EC2("nodes"), EC2("extra")] }, { roles: [EC2("nodes")] }];
const arnIn = (region) => `arn:aws:eks:${region}:111122223333:cluster/shop`;

describe("the provider that reads the cluster", () => {
  const named = (name, inputs) => r.provider({ namespace: name, ...inputs }, { name });
  const OWN = { provider: { namespace: "own" } };
  const [second, lab] = [named("second"), named("lab", { kubeconfig: r.kubeconfig("lab") })];
  const patch = (name, users) =>
    r.awsAuth(r.dataOf({ mapUsers: users }), { patch: true, name, provider: second });
  const MORE = selfManaged("nodes", { name: "more" });
  const AMBIENT = { provider: { namespace: "own", kubeconfig: undefined }, providerOptions: { from: {} } };
  const CASES = [
    [
      "that of the map, not another for the cluster",
      edit({ ...OWN, early: [second] }, { late: MORE }),
      "own",
    ],
    [
      "that of the declaration which is written",
      edit({ ...OWN, late: [second, patch("z", [])] }, { late: [second, patch("z", [r.USER("alice")])] }),
      "second",
    ],
    [
      "that of the map which stays, not of a patch that goes",
      edit({ ...OWN, early: [second], late: [patch("a", [])] }, { late: [] }),
      "own",
    ],
    [
      "that of a deleted patch, though nothing ties it to the cluster",
      edit({ ...AMBIENT, map: { patch: true }, early: [second] }, { map: false }),
      "own",
    ],
    [
      "one that is tied to the cluster, where the stack has no map",
      { before: [], after: [lab, named("loose", { kubeconfig: undefined }), second, ...MORE] },
      "second",
    ],
    ["none, where all reach other clusters", { before: [], after: [lab, ...MORE] }],
    [
      "the program's, not the state's, where nodes move ahead of the map",
      edit(
        { provider: { namespace: "old" }, nodes: [], early: selfManaged("nodes") },
        { ...OWN, early: selfManaged("b", { name: "nodes" }) },
        { kind: "update" },
      ),
      "own",
    ],
  ];
  for (const [name, run, ...expected] of CASES) {
    it(`is ${name}`, async () => {
      const { reads } = await runPolicies(run);
      assert.deepEqual(
        [...reads].map((settings) => JSON.parse(settings).namespace),
        expected,
      );
    });
  }

  it("is never one that only the state holds", async () => {
    const before = [...r.stack(), second];
    const after = [r.profile("nodes", "b"), ...r.stack({ nodes: [] })];
    const { reads, violations } = await runPolicies({ before, after, kind: "update" });
    assert.deepEqual([reads.size, violations[0].policy], [0, "aws-auth-node-roles-mapped"]);
  });
});

describe("the address of a question to AWS", () => {
  const aws = (profile) => r.resource("pulumi:providers:aws", profile, { profile });
  const PROXY = "https://proxy.internal";
  const exec = (...args) =>
    r.kubeconfig("shop", PROXY).replace('"get-token"', JSON.stringify(["get-token", ...args]).slice(1, -1));
  const elsewhere = (kubeconfig, environment, more) =>
    edit({ ...EXTRA, cluster: false, provider: { kubeconfig }, ...more }, DROP, { run: { environment } });
  const pool = (options) => ({ before: [aws("nodes"), managed("pool", options)], after: [aws("nodes")] });
  const CASES = [
    [
      "the cluster's own ARN and endpoint",
      edit({ ...EXTRA, cluster: { outputs: { arn: arnIn("eu-west-3") } } }, DROP),
      { arn: arnIn("eu-west-3"), region: "eu-west-3", endpoint: r.endpointOf("shop"), wantsNodes: true },
    ],
    [
      "the kubeconfig's address, where the cluster shows none",
      edit({ ...EXTRA, cluster: { outputs: { endpoint: undefined } } }, DROP),
      { endpoint: r.endpointOf("shop") },
    ],
    [
      "the kubeconfig's region, ahead of the environment's",
      elsewhere(exec("--region", "eu-west-1", "--profile", "ops"), { AWS_REGION: "us-east-1" }),
      { region: "eu-west-1", endpoint: PROXY },
    ],
    [
      "AWS_REGION, ahead of the default",
      elsewhere(exec(), { AWS_REGION: "us-east-1", AWS_DEFAULT_REGION: "us-east-2" }),
      { region: "us-east-1" },
    ],
    [
      "AWS_DEFAULT_REGION at the last",
      elsewhere(exec(), { AWS_DEFAULT_REGION: "us-east-2" }),
      { region: "us-east-2" },
    ],
    [
      "the account of the nodes' role",
      elsewhere(exec(), { AWS_REGION: "us-east-1" }, { early: [r.role("nodes")], late: selfManaged("a") }),
      { arn: arnIn("us-east-1") },
    ],
    ["no ARN without a region", pool(), { arn: undefined, region: undefined, provider: undefined }],
    [
      "the provider of a node group that goes",
      pool({ provider: aws("nodes") }),
      { provider: aws("nodes").urn },
    ],
    [
      "the provider of a new node group",
      { before: [], after: [aws("nodes"), ...selfManaged("b", { provider: aws("nodes") })] },
      { provider: aws("nodes").urn },
    ],
    [
      "an AWS provider, where the map's provider comes first",
      edit(
        {
          ...EXTRA,
          cluster: false,
          nodes: [],
          late: [
            aws("nodes"),
            r.resource(
              "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass",
              "class",
              { spec: { role: "nodes" } },
              { provider: r.provider() },
            ),
            managed("nodes", { provider: aws("nodes") }),
          ],
        },
        DROP,
      ),
      { provider: aws("nodes").urn },
    ],
    [
      "the names of the stack's own groups, which need no describing",
      edit(
        {
          ...EXTRA,
          nodes: [
            managed("nodes", { id: "shop:z", outputs: { nodeGroupName: "z" } }),
            r.fargate("pods", { id: "shop:p", inputs: { fargateProfileName: "p" } }),
            r.resource(
              "aws-native:eks:Nodegroup",
              "n",
              { clusterName: "shop", nodeRole: r.arnOf("nodes"), nodegroupName: "a" },
              { id: undefined },
            ),
            ...selfManaged("nodes", { id: "g-1", outputs: { name: "g" } }),
            managed("blind", { inputs: { nodeRoleArn: UNKNOWN } }),
          ],
        },
        DROP,
      ),
      { knownNames: ["a", "g", "g-1", "p", "shop:p", "shop:z", "z"] },
    ],
  ];
  for (const [name, run, expected] of CASES) {
    it(`has ${name}`, async () => {
      const [query] = (await evaluated(run)).queries;
      assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, query[key]])), expected);
    });
  }

  it("is missing for a cluster with no name, so AWS is not asked", async () => {
    const { queries, changes } = await evaluated(elsewhere(undefined, {}, { nodes: [] }));
    assert.deepEqual([queries, changes.length], [[], 1]);
  });
});

describe("a second question to AWS in one update", () => {
  const OPS = [r.accessEntry("ops"), r.adminPolicy("ops")];
  const asked = async (settings, changes) => {
    const run = edit({ mode: MIXED, ...settings }, changes, { kind: "update", account: { mode: MIXED } });
    const { queries } = await runPolicies(run);
    return queries.map(({ clusterName, accessEntriesOf, roleNames }) =>
      [clusterName, accessEntriesOf, ...roleNames].join(" "),
    );
  };

  it("adds the roles that have since come into doubt", async () => {
    const queries = await asked(
      { roles: [...EXTRA.roles, EC2("a")], late: [managed("a")] },
      { roles: [...DROP.roles, EC2("a")], late: [] },
    );
    assert.deepEqual(queries, ["shop roles extra", "shop roles a extra"]);
  });

  it("asks about everyone once the last administrator goes", async () => {
    const queries = await asked({ ...EXTRA, late: OPS }, { ...DROP, late: [] });
    assert.deepEqual(queries, ["shop roles extra", "shop everyone extra"]);
  });
});

describe("a map that kubectl finds through an ambient kubeconfig", () => {
  const AMBIENT = { provider: { kubeconfig: undefined } };
  const found = (uid, more, metadata) =>
    holding([EC2("nodes"), ADMIN("oncall")], { metadata: { uid, ...metadata }, ...more });
  const [HERE, THERE] = [{ server: r.endpointOf("shop") }, { server: r.endpointOf("lab") }];
  const ELSEWHERE = /^kubectl is set to another cluster: .*aws eks update-kubeconfig/;
  const OTHER_UID = /another uid than the state's.*: Run with the stack's own KUBECONFIG/;
  const repairs = (uid) => ({ annotations: { "aws-auth-guard/replaces-uid": uid } });
  const patch = r.awsAuth(
    {},
    { patch: true, name: "patch", provider: r.provider(), stored: { uid: "uid-0" } },
  );
  const CASES = [
    ["with the state's uid, at any address", {}, found("uid-1", THERE)],
    ["with the uid of one declaration of two", { late: [patch] }, found("uid-1")],
    ["with another uid, at the cluster's address", {}, found("uid-2", HERE)],
    ["with another uid, at another address", {}, found("uid-2", THERE), ELSEWHERE],
    [
      "with another uid, where the cluster's address is not known",
      { cluster: false },
      found("uid-2", THERE),
      OTHER_UID,
    ],
    ["with another uid, at no known address", {}, found("uid-2"), OTHER_UID],
    ["from a repair that names the state's uid", { late: [patch] }, found("uid-2", {}, repairs("uid-1"))],
    ["from a repair that names another uid", {}, found("uid-2", {}, repairs("uid-7")), OTHER_UID],
    ["with no uid", {}, found(undefined)],
    ["where the state has no uid", { map: { stored: { uid: undefined } } }, found("uid-2")],
    ["when it is gone", {}, { state: "absent" }],
    ["when it is gone, at another address", {}, { state: "absent", ...THERE }, ELSEWHERE],
  ];
  for (const [name, settings, live, refusal] of CASES) {
    it(`is ${refusal ? "not " : ""}trusted ${name}`, async () => {
      const { changes } = await evaluated(edit({ ...AMBIENT, ...settings }, WRITE, { live }));
      const { state, failure } = changes[0].evidence.live;
      assert.equal(state, refusal ? "unreadable" : live.state);
      if (refusal) assert.match(`${failure.cause}: ${failure.cure}`, refusal);
    });
  }

  it("is trusted for a first declaration, whose previewed uid says nothing", async () => {
    const { changes } = await evaluated(
      edit({ ...AMBIENT, map: false }, { map: {} }, { live: found("uid-2") }),
    );
    assert.equal(changes[0].evidence.live.state, "present");
  });
});
