// How a role gets in at the start and at the end of a run, as the access table shows it.
const assert = require("node:assert/strict");
const { accessTableOf } = require("../../../dist/cli/report/access-table");
const { everythingAbout } = require("../../../dist/policies/model/queries/needs");
const r = require("../../support/resources");
const { edit } = require("../../support/verdicts");
const { evaluated, holding } = require("./support");

const { ADMIN, EC2, FG, accessEntry, adminPolicy, fargate, managed, stack } = r;
const MIXED = "API_AND_CONFIG_MAP";
const [MAP, ENTRY, NONE] = ["aws-auth", "access-entry", "nothing"];
const [EKS_MAP, EKS_ENTRY] = [`assumed ${MAP}`, `assumed ${ENTRY}`];
const GROUP = { late: [managed("x")] };
const GROUPS = { late: [managed("x"), managed("x", { name: "second" })] };
const PODS = { late: [fargate("x")] };
const MAPPED = { roles: [EC2("nodes"), EC2("x")] };
const PERSON = { roles: [EC2("nodes"), ADMIN("x")] };
const OWN = { map: false, nodes: [], early: [accessEntry("x", "EC2_LINUX")] };
const AUTO = { inputs: { computeConfig: { nodeRoleArn: r.arnOf("x") } } };
const WINDOWS = managed("x", { name: "windows", inputs: { amiType: "WINDOWS_CORE_2022_x86_64" } });
const HALF = { ...PERSON, map: { pendingReplacement: true } };
const usersPatch = r.awsAuth(r.dataOf({ mapUsers: [] }), {
  patch: true,
  name: "users",
  provider: r.provider(),
});
const audit = (settings, rest) => ({ kind: "audit", after: stack(settings), ...rest });
const reading = (live, account) => ({ live, account, sources: { needs: everythingAbout } });

const CASES = [
  ["a managed group has EKS's mapping", edit(GROUP, {}), EKS_MAP, EKS_MAP],
  ["a managed group keeps EKS's mapping as another joins it", edit(GROUP, GROUPS), EKS_MAP, EKS_MAP],
  ["mixed: a managed group has EKS's entry", edit({ mode: MIXED, ...GROUP }, {}), EKS_ENTRY, EKS_ENTRY],
  [
    "mixed: EKS's entry stays as a group joins",
    edit({ mode: MIXED, ...GROUP }, GROUPS),
    EKS_ENTRY,
    EKS_ENTRY,
  ],
  ["mixed: Fargate has EKS's mapping", edit({ mode: MIXED, ...PODS }, {}), EKS_MAP, EKS_MAP],
  ["API: Fargate has EKS's entry", edit({ mode: "API", ...PODS }, {}), EKS_ENTRY, EKS_ENTRY],
  ["API: Auto Mode has EKS's entry", edit({ mode: "API", cluster: AUTO }, {}), EKS_ENTRY, EKS_ENTRY],
  [
    "API: EKS has no entry behind the one that the stack deletes",
    edit({ mode: "API", ...OWN, ...GROUP }, { early: [] }),
    ...[ENTRY, NONE],
  ],
  [
    "API: an entry that AWS does not list is not assumed",
    edit({ mode: "API", ...GROUP }, {}, reading(undefined, { mode: "API" })),
    ...[NONE, NONE],
  ],
  [
    "mixed: EKS's entry is assumed where AWS was asked about another role",
    edit({ mode: MIXED, early: [managed("other")], ...GROUP }, { early: [] }, { account: { mode: MIXED } }),
    ...[EKS_ENTRY, EKS_ENTRY],
  ],
  [
    "a switch to mixed mode makes an entry that AWS cannot list yet",
    edit(GROUP, { mode: MIXED }, reading(undefined, {})),
    ...[EKS_MAP, EKS_ENTRY],
  ],
  [
    "a mode that was switched by hand holds before the run too",
    edit(PERSON, {}, reading(undefined, { mode: "API" })),
    ...[NONE, NONE],
  ],

  ["a deleted map takes a person's access", edit(PERSON, { map: false }), MAP, NONE],
  [
    "a deleted map takes what only the cluster held",
    edit(
      {},
      { map: false },
      reading(holding([], { data: r.dataOf({ mapUsers: [{ userarn: r.arnOf("x") }] }) })),
    ),
    ...[MAP, NONE],
  ],
  ["mixed: a deleted map takes EKS's mapping", edit({ mode: MIXED, ...PODS }, { map: false }), EKS_MAP, NONE],
  [
    "mixed: a deleted map leaves EKS's entry",
    edit({ mode: MIXED, ...GROUP }, { map: false }),
    ...[EKS_ENTRY, EKS_ENTRY],
  ],
  ["a half-replaced map admits no one until it is made again", edit(HALF, {}), NONE, MAP],
  [
    "a half-replaced map admits no one, though a patch is beside it",
    edit({ ...HALF, late: [usersPatch] }, { map: {} }),
    ...[NONE, MAP],
  ],
  [
    "a half-replaced patch leaves the rest of the map",
    edit({ ...PERSON, late: [{ ...usersPatch, pendingReplacement: true }] }, { late: [usersPatch] }),
    ...[MAP, MAP],
  ],
  [
    "audit: a half-replaced map admits no nodes",
    audit({ ...HALF, ...MAPPED, late: r.selfManaged("x") }),
    NONE,
    NONE,
  ],
  [
    "audit: a half-replaced map that was restored by hand",
    audit(HALF, reading(holding(PERSON.roles))),
    MAP,
    MAP,
  ],
  ["audit: the stored outputs may be older than EKS's mapping", audit(PODS), EKS_MAP, EKS_MAP],
  ["audit: the live map shows that EKS's mapping is gone", audit(PODS, reading(holding([]))), NONE, NONE],
  [
    "audit: stored outputs outrank the inputs, though one key agrees",
    audit({ users: [], map: { outputs: { data: r.dataOf({ mapRoles: PERSON.roles, mapUsers: [] }) } } }),
    ...[MAP, MAP],
  ],
  [
    "audit: the leftover of a replacement does not declare the map",
    audit({
      ...PERSON,
      early: [r.awsAuth(r.dataOf({ mapRoles: [] }), { name: "a", provider: r.provider(), delete: true })],
    }),
    ...[MAP, MAP],
  ],

  ["EKS unmaps the role of the last managed group", edit({ ...MAPPED, ...GROUP }, { late: [] }), MAP, NONE],
  [
    "EKS unmaps a last group's role though another role's group stays",
    edit({ ...MAPPED, ...GROUP, early: [managed("nodes")] }, { late: [] }),
    ...[MAP, NONE],
  ],
  ["EKS keeps the role of one group of two", edit({ ...MAPPED, ...GROUPS }, GROUP), MAP, MAP],
  [
    "EKS keeps the role of a Linux group when the Windows one goes",
    edit({ ...MAPPED, ...GROUP, early: [WINDOWS] }, { early: [] }),
    ...[MAP, MAP],
  ],
  [
    "EKS leaves the role of removed self-managed nodes",
    edit({ ...MAPPED, late: r.selfManaged("x") }, { late: [] }),
    ...[MAP, MAP],
  ],
  [
    "EKS leaves the role of a removed Fargate profile",
    edit({ roles: [EC2("nodes"), FG("x")], ...PODS }, { late: [] }),
    ...[MAP, MAP],
  ],

  ["another stack's map may back a deleted entry", edit({ mode: MIXED, ...OWN }, { early: [] }), "unknown"],
  [
    "the live map shows that nothing backs a deleted entry",
    edit({ mode: MIXED, ...OWN }, { early: [] }, { live: holding([]) }),
    ...[ENTRY, NONE],
  ],
  ["a first declaration gives access", edit({ map: false }, { ...PERSON, map: {} }), NONE, MAP],
  [
    "a mapRoles that is no longer declared takes access",
    edit({ ...PERSON, users: [] }, { roles: undefined }),
    ...[MAP, NONE],
  ],
  [
    "a retained map goes on admitting",
    edit({ ...PERSON, map: { retainOnDelete: true } }, { map: false }),
    ...[MAP, MAP],
  ],
  [
    "a map that is deleted beside a retained patch admits no one",
    edit({ ...PERSON, late: [{ ...usersPatch, retainOnDelete: true }] }, { map: false, late: [] }),
    ...[MAP, NONE],
  ],
];

async function rowOf(run) {
  const { changes } = await evaluated(run);
  return accessTableOf(changes[0]).principals.find(({ name }) => String(name).endsWith("role/x"));
}

describe("a role's access around a run", () => {
  const shown = (access) => (access ? `${access.assumed ? "assumed " : ""}${access.through}` : NONE);
  for (const [name, run, before, after] of CASES) {
    it(name, async () => {
      const row = await rowOf(run);
      const found = row?.outcome === "unknown" ? ["unknown"] : row ? [row.before, row.after].map(shown) : [];
      assert.deepEqual([found[0], found[1]], [before, after]);
    });
  }

  it("EKS's own entry has no groups, and differs in nothing from one that the stack imports", async () => {
    const row = await rowOf(edit({ mode: "API", ...GROUP }, { early: OWN.early }));
    assert.deepEqual([row.outcome, row.before.groups], ["keeps", undefined]);
  });

  it("deleting an association's old resource takes the policy from its renamed one", async () => {
    const policy = adminPolicy("x");
    const renamed = { late: [accessEntry("x"), { ...policy, urn: `${policy.urn}-new` }] };
    const { before, after } = await rowOf(edit({ mode: "API", late: [accessEntry("x"), policy] }, renamed));
    assert.deepEqual([before.administrator, after.administrator], [true, undefined]);
  });
});
