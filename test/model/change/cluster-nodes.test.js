// What a run does to each cluster's nodes, and what follows once the whole stack is seen.
const assert = require("node:assert/strict");
const { accessTableOf } = require("../../../dist/cli/report/access-table");
const { readEveryResource } = require("../../../dist/policies/evidence/state/state");
const { everythingAbout } = require("../../../dist/policies/model/queries/needs");
const r = require("../../support/resources");
const { edit } = require("../../support/verdicts");
const { evaluated } = require("./support");

const { ADMIN, EC2, FG, UNKNOWN, accessEntry, fargate, managed, selfManaged, stack } = r;
const pool = (role, inputs) => ({ nodes: [managed(role, { name: "pool", inputs })] });
const WINDOWS = { amiType: "WINDOWS_CORE_2022_x86_64" };
const LAB = { early: [r.cluster("lab")] };
const OCEAN = [
  r.profile("nodes"),
  r.resource("spotinst:aws/ocean:Ocean", "ocean", { iamInstanceProfile: "nodes" }),
];
const withUsers = (run) => ({ ...run, run: { everyDeployed: () => readEveryResource(run.before) } });

describe("the fate of nodes in the access table", () => {
  const CASES = [
    ["a group that stays", edit(pool("a"), {}), "a linux kept"],
    ["a group that takes another role", edit(pool("a"), pool("b")), "a linux removed", "b linux added"],
    [
      "a group that turns to Windows",
      edit(pool("a"), pool("a", WINDOWS)),
      "a linux removed",
      "a windows added",
    ],
    [
      "a group that leaves for another cluster",
      edit({ ...LAB, ...pool("a") }, pool("a", { clusterName: "lab" })),
      "a linux removed",
    ],
    [
      "a group that comes from another cluster",
      edit({ ...LAB, ...pool("a", { clusterName: "lab" }) }, pool("a")),
      "a linux added",
    ],
    [
      "a group whose role becomes unknown",
      edit(pool("a"), pool("a", { nodeRoleArn: UNKNOWN })),
      "a linux kept",
    ],
    [
      "a group whose cluster becomes unknown",
      edit(pool("a"), pool("a", { clusterName: UNKNOWN })),
      "a linux kept",
    ],
    [
      "a Spot Ocean that goes with its entry",
      withUsers(edit({ nodes: OCEAN }, { roles: [], nodes: [] })),
      "nodes linux removed",
    ],
    [
      "a retained Spot Ocean whose entry goes",
      withUsers(edit({ nodes: [OCEAN[0], { ...OCEAN[1], retainOnDelete: true }] }, { roles: [], nodes: [] })),
      "nodes linux kept",
    ],
  ];
  for (const [name, run, ...expected] of CASES) {
    it(name, async () => {
      const table = (await evaluated(run)).changes.map(accessTableOf).find((one) => one.name === "shop");
      const found = table.principals.flatMap((row) =>
        row.nodes.map(({ kind, fate }) => `${String(row.name).replace(r.arnOf(""), "")} ${kind} ${fate}`),
      );
      assert.deepEqual(found.sort(), expected);
    });
  }
});

describe("a block that sees the whole stack at once", () => {
  const blocks = async (run) =>
    (await evaluated(run)).findings.map(({ harm, fixes }) => [String(harm), fixes.map(({ kind }) => kind)]);
  const B = { roles: [EC2("b")] };
  const CASES = [
    ["moving nodes as their entry goes", edit(pool("nodes"), { ...B, ...pool("b") }), "rotate-role"],
    [
      "removing nodes and their entry as others are added",
      edit(pool("nodes"), { ...B, nodes: [managed("b")] }),
      "two-runs",
    ],
    ["removing nodes and their entry", edit({}, { roles: [ADMIN("ops")], nodes: [] }), "two-runs"],
    [
      "turning nodes to Windows as their entry goes",
      edit(pool("nodes"), { roles: [ADMIN("ops")], ...pool("nodes", WINDOWS) }),
      "two-runs",
    ],
    [
      "removing a Fargate profile with its access entry and its mapping",
      edit(
        {
          mode: "API_AND_CONFIG_MAP",
          roles: [FG("pods")],
          nodes: [fargate("pods"), accessEntry("pods", "FARGATE_LINUX")],
        },
        { roles: [], nodes: [] },
      ),
      "two-runs",
    ],
  ];
  for (const [name, run, way] of CASES) {
    it(`tells the way through for ${name}`, async () => {
      const ways = (await blocks(run))
        .flatMap(([, kinds]) => kinds)
        .filter((kind) => ["rotate-role", "two-runs"].includes(kind));
      assert.deepEqual(ways, [way]);
    });
  }

  it("stops a write that wipes the role of a growing set of managed groups", async () => {
    const [[harm]] = await blocks(
      edit({ late: [managed("a")] }, { users: [], early: [managed("a", { name: "more" })] }),
    );
    assert.match(harm, /would cut the nodes of .*"a-managed".* off/);
  });

  it("spares a new username for a role whose nodes are all new", async () => {
    assert.deepEqual(
      await blocks(edit({ nodes: [] }, { roles: [r.BY_ID("nodes")], nodes: selfManaged("nodes") })),
      [],
    );
  });

  it("reports, in an audit, nodes that AWS shows no access entry for", async () => {
    const audit = { kind: "audit", after: stack({ mode: "API", map: false, nodes: selfManaged("a") }) };
    const [[harm]] = await blocks({
      ...audit,
      account: { mode: "API" },
      sources: { needs: everythingAbout },
    });
    assert.match(harm, /cannot authenticate to cluster "shop": role \S+role\/a has no access entry/);
  });
});
