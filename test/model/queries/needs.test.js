// The cluster and AWS are asked only what a verdict depends on.
const assert = require("node:assert/strict");
const r = require("../../support/resources");
const { edit } = require("../../support/verdicts");
const { everythingAbout } = require("../../../dist/policies/model/queries/needs");
const { evaluated, holding } = require("../change/support");

const { ADMIN, EC2, FG, VIEWER, accessEntry, adminPolicy, fargate, managed, selfManaged, stack } = r;
const MIXED = "API_AND_CONFIG_MAP";
const LINUX = accessEntry("nodes", "EC2_LINUX");
const OPS = [accessEntry("ops"), adminPolicy("ops")];
const [WRITE, NONE] = [{ roles: [EC2("nodes"), VIEWER("dev")] }, { roles: [] }];
const [EXTRA, DROP] = [{ roles: [EC2("nodes"), EC2("extra")] }, { roles: [EC2("nodes")] }];
const MORE = { late: selfManaged("b") };
const AUTO = { inputs: { computeConfig: { nodeRoleArn: r.arnOf("auto") } } };
const patch = r.awsAuth(r.dataOf({ mapUsers: [] }), { patch: true, name: "users", provider: r.provider() });
const ECHO = { map: { stored: { uid: undefined } } };
const NEWER = { provider: { version: "4.29.0" } };
const UPDATE = { kind: "update" };
const ALL = { sources: { needs: everythingAbout } };
const [MAP, RIGHTS] = ["the map", "the map and the right to write"];

/** A case is its name, the run, what the cluster is asked, and whose access AWS is asked about. */
const CASES = [
  ["an edit", edit({}, WRITE), MAP],
  ["an edit beside an unchanged patch", edit({ late: [patch] }, WRITE), MAP],
  ["the end of an update that wrote", edit({ late: [patch] }, WRITE, UPDATE)],
  ["the end of an update that deleted a patch", edit({ late: [patch] }, { late: [] }, UPDATE), MAP],
  [
    "the end of an update that only added nodes",
    edit({}, { late: selfManaged("nodes", { name: "b" }) }, UPDATE),
    MAP,
  ],
  ["letting go of a retained patch", edit({ late: [{ ...patch, retainOnDelete: true }] }, { late: [] })],
  ["API: an edit", edit({ mode: "API" }, WRITE)],
  ["an edit under an unknown kubeconfig", edit({}, { ...WRITE, provider: { kubeconfig: r.UNKNOWN } })],
  [
    "spoiling the username of an unused role",
    edit(EXTRA, { roles: [EC2("nodes"), { ...EC2("extra"), username: "a" }] }),
    MAP,
  ],
  [
    "mixed: a new managed group on a mapped role",
    edit({ mode: MIXED, ...EXTRA }, { late: [managed("extra")] }),
  ],
  [
    "a Fargate profile on a role that is mapped for it",
    edit({ roles: [EC2("nodes"), FG("pods")] }, { late: [fargate("pods")] }),
  ],
  ["deleting the map", edit({}, { map: false })],
  ["an echoed edit", edit({}, { ...WRITE, ...ECHO }), MAP],
  ["an edit under provider 4.29", edit(NEWER, WRITE), MAP],
  ["an echoed edit under provider 4.29", edit({ ...NEWER, late: [patch] }, { ...WRITE, ...ECHO }), RIGHTS],
  ["a new stack with a map", { after: stack({ roles: [] }) }, MAP],
  ["a new stack with no map", { after: stack({ map: false }) }],
  ["an audit of unmapped nodes", { kind: "audit", after: stack({ mode: MIXED, ...NONE }) }],
  ["no state, and unmapped nodes", edit({ mode: MIXED, ...NONE }, {}, { run: { deployed: undefined } }), MAP],
  ["new nodes with no mapping", edit({}, MORE), MAP],
  ["new nodes with no mapping, on another stack's cluster", edit({ cluster: false }, MORE), MAP, "b"],
  ["mixed: new nodes with no mapping", edit({ mode: MIXED }, MORE), MAP, "b"],
  [
    "mixed: new nodes with an access entry",
    edit({ mode: MIXED, early: [accessEntry("b", "EC2_LINUX")] }, MORE),
  ],
  [
    "mixed: new nodes whose mapping has gone",
    edit({ mode: MIXED }, { late: selfManaged("nodes", { name: "b" }) }, { live: holding([]) }),
    MAP,
    "nodes",
  ],
  [
    "mixed: new nodes that another stack's map lacks",
    edit({ mode: MIXED, map: false, nodes: [] }, MORE, { live: holding([]) }),
    MAP,
    "b",
  ],
  ["mixed: new nodes where another stack's map can be read", edit({ mode: MIXED, map: false }, MORE), MAP],
  ["mixed: nodes that were unmapped already", edit({ mode: MIXED, ...NONE }, {})],
  ["mixed: turning Auto Mode on", edit({ mode: MIXED }, { cluster: AUTO })],
  ["mixed: a write that wipes Fargate's mapping", edit({ mode: MIXED, late: [fargate("pods")] }, WRITE), MAP],
  ["mixed: dropping the role of running nodes", edit({ mode: MIXED }, NONE), MAP, "nodes"],
  ["mixed: dropping a managed role", edit({ mode: MIXED, nodes: [managed("nodes")] }, NONE), MAP, "nodes"],
  ["mixed: deleting a node entry of two", edit({ mode: MIXED, early: [LINUX, ...OPS] }, { early: OPS }), MAP],
  [
    "mixed: deleting a person's access entry",
    edit({ mode: MIXED, early: [accessEntry("dev")] }, { early: [] }),
    undefined,
    "",
  ],
  [
    "mixed: deleting the last administrator",
    edit({ mode: MIXED, early: OPS }, { early: [] }),
    MAP,
    "everyone",
  ],
  [
    "mixed: dropping an unused role and the last administrator",
    edit({ mode: MIXED, roles: [...EXTRA.roles, ADMIN("ops")] }, DROP),
    ...[MAP, "everyone extra"],
  ],
  ["deleting an access entry that CONFIG_MAP mode ignores", edit({ early: [LINUX] }, { early: [] })],
  ["dropping the last administrator", edit({ roles: [EC2("nodes"), ADMIN("ops")] }, DROP), MAP],
  [
    "dropping the last administrator of another stack's cluster",
    edit({ cluster: false, roles: [EC2("nodes"), ADMIN("ops")] }, DROP),
    MAP,
    "everyone",
  ],
  ["dropping two unused roles", edit({ roles: [EC2("z"), EC2("nodes"), FG("a")] }, DROP), MAP, "a z"],
  ["dropping a role with its nodes", edit({}, { ...NONE, nodes: [] }), MAP, "nodes"],
  [
    "dropping a role with some of its nodes",
    edit({ late: selfManaged("nodes", { name: "b" }) }, { ...NONE, late: [] }),
    MAP,
    "nodes",
  ],
  [
    "dropping a role that only new nodes use",
    edit(EXTRA, { ...DROP, late: selfManaged("extra") }),
    MAP,
    "extra",
  ],
  ["dropping a role beside other nodes", edit({ roles: [EC2("nodes"), EC2("b")], ...MORE }, DROP), MAP],
  ["deleting a managed group", edit({ late: [managed("pool")] }, { late: [] }), undefined, "pool"],
  [
    "deleting a managed group that shares with the stack's nodes",
    edit({ late: [managed("nodes")] }, { late: [] }),
  ],
  ["API: deleting a managed group", edit({ mode: "API", late: [managed("pool")] }, { late: [] })],
  ["a switch to API mode", edit({ mode: MIXED }, { mode: "API" }), MAP, "everyone"],
  [
    "with no provider, new nodes",
    { before: selfManaged("a"), after: [...selfManaged("a"), ...MORE.late] },
    undefined,
    "b",
  ],
  ["with no provider, a new managed group", { before: [], after: [managed("pool")] }],
  [
    "with no provider, deleting the entry of running nodes",
    {
      before: [LINUX, ...selfManaged("nodes"), ...MORE.late],
      after: [...selfManaged("nodes"), ...MORE.late],
    },
    ...[undefined, "nodes"],
  ],
  [
    "with no provider, a new entry for running nodes",
    { before: selfManaged("nodes"), after: [LINUX, ...selfManaged("nodes")] },
    undefined,
    "nodes",
  ],
  ["a command that shows a cluster", edit({}, {}, ALL), MAP, "everyone nodes"],
  ["a command that shows a cluster in API mode", edit({ mode: "API" }, {}, ALL), undefined, "everyone nodes"],
];

describe("what the cluster and AWS are asked", () => {
  const ofCluster = ({ asksRights }) => (asksRights ? RIGHTS : MAP);
  const ofAws = ({ accessEntriesOf, roleNames }) =>
    [...(accessEntriesOf === "roles" ? [] : [accessEntriesOf]), ...roleNames].join(" ");
  for (const [name, run, cluster, aws] of CASES) {
    it(`for ${name}`, async () => {
      const { reads, queries, findings } = await evaluated(run);
      const asked = [reads.map(ofCluster).at(-1), queries.map(ofAws).at(-1)];
      assert.deepEqual(asked, [cluster, aws]);
      assert.ok(!findings.some(({ key }) => key.includes("failure")));
    });
  }

  it("goes through AWS's kubeconfig where the stack has no provider", async () => {
    const { reads } = await evaluated({ after: MORE.late, account: {} });
    assert.deepEqual(reads, [{ settings: { kubeconfig: "from AWS" }, asksRights: false }]);
  });

  it("goes through the stack's provider for a command that shows a cluster", async () => {
    const { reads } = await evaluated(edit({}, {}, ALL));
    assert.equal(reads[0].settings.kubeconfig, r.kubeconfig("shop"));
  });
});
