const assert = require("node:assert/strict");
const { AUDIT_FORMATS } = require("../../../dist/cli/audit/report");
const r = require("../../support/resources");
const { SEALED, audited, checkpointOf, findingsOf, home, pool, stateOf } = require("./fleet");

const { EC2 } = r;
const MIXED = "API_AND_CONFIG_MAP";
const UNMAPPED = "platform node-roles-mapped";
const mapOnly = (settings) => home({ cluster: false, ...settings });
const through = (server, name, settings) =>
  mapOnly({ provider: { kubeconfig: r.kubeconfig(name, server) }, ...settings });
const both = { roles: [EC2("nodes"), EC2("batch")] };

const CASES = [
  ["nodes whose role another stack maps", { platform: home(), pools: pool("nodes") }],
  ["nodes whose role another stack's map lacks", { platform: home(), pools: pool("batch") }, UNMAPPED],
  [
    "one unmapped role in three stacks",
    { a: pool("batch"), platform: home(), b: pool("batch"), c: pool("batch") },
    UNMAPPED,
  ],
  [
    "a cluster, its map and its nodes in three stacks",
    { eks: home({ map: false }), platform: mapOnly(), pools: pool("batch") },
    UNMAPPED,
  ],
  [
    "a map and nodes whose cluster is in no stack",
    { platform: mapOnly(), pools: pool("batch", { region: "us-west-2" }) },
    UNMAPPED,
  ],
  [
    "another stack's managed group, whose role is undeclared",
    { platform: home(), pools: [r.managed("batch")] },
    "platform warning role-undeclared",
  ],
  [
    "a role that a managed group shares with another stack's nodes",
    { platform: home(), a: [r.managed("nodes")], b: pool("nodes") },
    "platform warning role-shared",
  ],
  [
    "Fargate and EC2 on one role, beside another stack's map",
    { platform: home(), pools: [pool("nodes"), r.fargate("nodes")] },
    "platform shared-node-role",
    "platform warning role-undeclared",
  ],
  [
    "nodes of a namesake in another region",
    { platform: home(), pools: pool("batch", { region: "eu-west-1" }) },
  ],
  [
    "nodes of a namesake in another account",
    { platform: home(), pools: pool("batch", { region: "us-west-2", account: "444455556666" }) },
  ],
  [
    "namesakes that the nodes' region tells apart",
    {
      europe: home({ region: "eu-west-1" }),
      platform: home(),
      pools: pool("batch", { region: "us-west-2" }),
    },
    UNMAPPED,
  ],
  [
    "a bare name that fits two clusters",
    { europe: home({ region: "eu-west-1" }), platform: home(), pools: pool("batch") },
  ],
  [
    "a map that fits the nodes of two accounts",
    {
      platform: mapOnly(),
      a: pool("batch", { region: "us-west-2" }),
      b: pool("batch", { region: "us-west-2", account: "444455556666" }),
    },
  ],
  [
    "a map whose kubeconfig has only the endpoint",
    { eks: [r.cluster(), pool("batch")], platform: through(`${r.endpointOf("shop")}:443/`, "") },
    UNMAPPED,
  ],
  [
    "a map that is reached through a tunnel",
    { eks: [r.cluster(), pool("batch")], platform: through("https://localhost:8443", "shop") },
    UNMAPPED,
  ],
  [
    "two clusters that are reached through the same local port",
    { a: through("https://localhost:8443", "shop"), b: through("https://localhost:8443", "blog") },
  ],
  [
    "a map that another stack's API mode makes idle",
    {
      eks: home({ map: false, mode: "API" }),
      platform: mapOnly({ data: { mapRoles: "null" } }),
      pools: [r.managed("batch")],
    },
  ],
  [
    "nodes that a third stack gives an access entry",
    { platform: home({ mode: MIXED }), pools: pool("batch"), access: [r.accessEntry("batch", "EC2_LINUX")] },
  ],
  [
    "an access entry that overrides another stack's mapping",
    { platform: home({ mode: MIXED }), pools: [pool("nodes"), r.accessEntry("nodes")] },
    UNMAPPED,
  ],
  [
    "an administrator's entry and policy in two stacks",
    {
      platform: home({ mode: MIXED, roles: [r.ADMIN("ops")], late: [r.accessEntry("ops")] }),
      access: [r.adminPolicy("ops")],
    },
  ],
  [
    "three stacks that write mapRoles",
    { platform: home(), a: mapOnly(), b: mapOnly() },
    "platform warning several-writers",
  ],
  [
    "two writers that both lack a role",
    { platform: home(), a: mapOnly(), pools: pool("batch") },
    UNMAPPED,
    "platform warning several-writers",
  ],
  [
    "a second writer that lacks the first one's role",
    { platform: home({ ...both, nodes: pool("batch") }), a: mapOnly() },
    "platform warning several-writers",
    "a node-roles-mapped",
  ],
  [
    "a patch of mapUsers, whose outputs are older than another stack's mapRoles",
    {
      platform: home(both),
      people: mapOnly({
        data: r.dataOf({ mapUsers: [r.USER("dev")] }),
        nodes: pool("batch"),
        map: { patch: true, outputs: { data: r.dataOf({ mapRoles: [EC2("nodes")] }) } },
      }),
    },
  ],
];

describe("an audit of several stacks", () => {
  for (const [name, fleet, ...expected] of CASES) {
    it(`finds ${expected.length > 0 ? expected.join(" and ") : "nothing"} in ${name}`, async () => {
      assert.deepEqual(findingsOf((await audited(fleet)).report), expected);
    });
  }

  it("names the other stack's nodes, and gives an entry that ends the fault", async () => {
    const pools = [r.role("batch"), pool("batch")];
    const [{ harm, fix, deletedUrn }] = (await audited({ platform: home(), pools })).report.stacks[0]
      .findings;
    assert.match(String(harm), /auto-scaling group "batch" in stack "pools\/prod"/);
    assert.equal(deletedUrn, undefined);
    assert.deepEqual(
      (await audited({ platform: home({ roles: fix.entries }), pools })).report.verdict,
      "passed",
    );
  });

  it("does not call another stack's access entry deleted", async () => {
    const fleet = { platform: home({ mode: MIXED }), pools: [pool("nodes"), r.accessEntry("nodes")] };
    const [{ urn, deletedUrn }] = (await audited(fleet)).report.stacks[0].findings;
    assert.deepEqual([urn.split("::").at(-1), deletedUrn], ["nodes-access", undefined]);
  });

  it("says that it left a stack out because a name fits several clusters", async () => {
    const audit = await audited({
      europe: home({ region: "eu-west-1" }),
      platform: home(),
      pools: pool("batch"),
    });
    assert.match(
      AUDIT_FORMATS.text(audit, {}),
      /^unknown +shop +unknown +pools\/prod [^]*pools\/prod: .*fits several/m,
    );
  });

  it("does not pass nodes whose cluster is encrypted", async () => {
    const pools = [r.managed("batch", { inputs: { clusterName: SEALED } })];
    const { verdict, unreadable } = (await audited({ platform: home(), pools })).report;
    assert.deepEqual([verdict, unreadable.map(({ stack }) => stack)], ["incomplete", ["pools/prod"]]);
  });

  it("keeps one stack's secrets out of another's report", async () => {
    const hidden = (build) => build({ inputs: { nodeRoleArn: r.secret(r.arnOf("planted")) }, name: "pool" });
    const entry = r.accessEntry("ops", "STANDARD", {
      inputs: { kubernetesGroups: r.secret(["planted-group"]) },
    });
    const pools = [hidden((options) => r.managed("x", options))];
    for (const fleet of [
      { platform: home(), pools },
      { platform: home({ mode: MIXED }), pools, access: [entry] },
    ]) {
      const audit = await audited(fleet);
      assert.match(AUDIT_FORMATS.json(audit), /in stack \\"pools\/prod/);
      for (const format of Object.values(AUDIT_FORMATS)) assert.doesNotMatch(format(audit, {}), /planted/);
    }
  });

  it("applies an exemption to the stack that it names, and fails on warnings when strict", async () => {
    const exempt = (stack) => ({
      "aws-auth-node-roles-mapped": { exemptions: [{ stack, reason: "moving", expires: "2999-01-01" }] },
    });
    const verdictOf = async (options) =>
      (await audited({ platform: home(), pools: pool("batch") }, options)).report.verdict;
    assert.equal(await verdictOf({ config: exempt("platform/prod") }), "passed");
    assert.equal(await verdictOf({ config: exempt("other/prod") }), "blocked");
    assert.equal(await verdictOf({ config: exempt("platform/prod"), strict: true }), "blocked");
  });
});

describe("a stack that an audit is given twice", () => {
  const pools = stateOf("pools", pool("batch"));

  it("is reported once, and is not its own rival", async () => {
    const platform = stateOf("platform", home());
    const { report, clusters } = await audited([
      platform,
      pools,
      checkpointOf(platform),
      checkpointOf(pools),
    ]);
    assert.deepEqual([findingsOf(report), report.stacks.length, clusters.length], [[UNMAPPED], 2, 1]);
  });

  it("counts for the others in its newer state", async () => {
    const old = stateOf(
      "pools",
      pool("batch", { name: "pool", region: "us-west-2" }),
      "2030-01-01T00:00:00Z",
    );
    const current = stateOf("pools", pool("nodes", { name: "pool" }), "2030-02-01T00:00:00Z");
    const { report } = await audited([old, current, stateOf("platform", home())]);
    assert.deepEqual(findingsOf(report), []);
    assert.match(String(report.stacks[0].notes), /"1.json" holds another state/);
  });

  it("is readable if one of the two is decrypted", async () => {
    const states = [SEALED, r.secret(JSON.stringify(both.roles))].map((mapRoles) =>
      stateOf("platform", home({ data: { mapRoles } })),
    );
    assert.equal((await audited([states[0], pools])).report.verdict, "incomplete");
    assert.equal((await audited([...states, pools])).report.verdict, "passed");
  });

  it("is not confused with a namesake stack that has another cluster", async () => {
    const { report } = await audited([
      stateOf("platform", home()),
      stateOf("platform", home({ region: "eu-west-1" })),
    ]);
    assert.equal(report.stacks.length, 2);
  });
});
