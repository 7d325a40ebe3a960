// What AWS shows becomes nodes and access entries like any others. test/e2e/account.test.js asks through the real SDK.
const assert = require("node:assert/strict");
const r = require("../support/resources");
const { runPolicies } = require("../support/run-policies");
const { edit, verdicts } = require("../support/verdicts");

const { ADMIN, EC2, FG, accessEntry, adminPolicy, managed, selfManaged } = r;
const [BLOCK, ADMINS] = ["node-roles-mapped", "admin-access"];
const MIXED = "API_AND_CONFIG_MAP";
const on = (role, what = "instance", more = {}) => ({
  what,
  name: what === "instance" ? "i-0a1b" : role,
  roleArn: r.arnOf(role),
  isWindows: false,
  owners: [],
  ...more,
});
const entry = (name, type, policies = []) => ({ principalArn: r.arnOf(name), type, groups: [], policies });
const admin = (name) => entry(name, "STANDARD", [{ arn: r.ADMIN_POLICY, isClusterWide: true }]);
const dropping = (account, settings, rest) =>
  edit({ roles: [EC2("nodes"), EC2("extra")], ...settings }, { roles: [EC2("nodes")] }, { account, ...rest });
const OCEAN = r.resource("spotinst:aws/ocean:Ocean", "ocean", { iamInstanceProfile: "extra" });
/** A stack with neither cluster, provider nor map. */
const outpost = (before, after, rest) => ({ before, after, ...rest });
const live = (...roles) => r.dataOf({ mapRoles: roles });
const API = { mode: "API", map: false, early: [accessEntry("nodes", "EC2_LINUX")] };
const OPS = [accessEntry("ops"), adminPolicy("ops")];
const switching = (settings, accessEntries, nodes = []) =>
  edit(
    { mode: MIXED, ...settings },
    { mode: "API", map: false },
    { account: { mode: MIXED, accessEntries, nodes } },
  );

verdicts("the account", [
  ["an unchanged run does not ask", edit({}, {}, { account: "unreadable", asks: false })],
  [
    "a new administrator does not ask",
    edit({}, { roles: [EC2("nodes"), ADMIN("ops")] }, { account: "unreadable", asks: false }),
  ],
  [
    "dropping the role of the stack's own nodes does not ask",
    edit({}, { roles: [ADMIN("ops")] }, { asks: false }),
    BLOCK,
  ],
  [
    "with cluster reads off, nothing asks",
    dropping({ nodes: [on("extra")] }, {}, { asks: false, config: { "aws-auth-live-entries": "disabled" } }),
    "warn node-entry-removed",
  ],
  ["dropping a role that instances use", dropping({ nodes: [on("extra")] }), BLOCK],
  [
    "dropping a role that instances use, in an update",
    dropping({ nodes: [on("extra")] }, {}, { kind: "update" }),
    BLOCK,
  ],
  [
    "dropping a role that another stack's managed group uses",
    dropping({ nodes: [on("extra", "managed-group")] }),
    BLOCK,
  ],
  [
    "dropping a role that another stack's Fargate profile uses",
    dropping({ nodes: [on("extra", "fargate-profile")] }, { roles: [EC2("nodes"), FG("extra")] }),
    BLOCK,
  ],
  [
    "dropping a role that the stack's own group has left, but its old instances have not",
    dropping({ nodes: [on("extra", "instance", { owners: ["nodes"] })] }),
    BLOCK,
  ],
  ["dropping a role that nothing uses", dropping({ nodes: [on("nodes"), on("bastion")] })],

  ["dropping a role that an Ocean names, and no instance uses", dropping({}, { late: [OCEAN] })],
  ["dropping a role when AWS cannot be read", dropping("unreadable"), "live-entries"],
  [
    "dropping a role that an Ocean names when AWS cannot be read",
    dropping("unreadable", { late: [OCEAN] }),
    "live-entries",
    "node-roles-mapped",
  ],
  [
    "dropping a role whose instances have an access entry elsewhere",
    dropping(
      { mode: MIXED, nodes: [on("extra")], accessEntries: [entry("extra", "EC2_LINUX")] },
      { mode: MIXED },
    ),
  ],
  [
    "editing the map of another stack's cluster, which is in API mode",
    dropping(
      { mode: "API", nodes: [on("extra")], accessEntries: [entry("extra", "EC2_LINUX")] },
      { cluster: false, nodes: [] },
    ),
  ],
  [
    "mixed: dropping a managed role whose access entry exists",
    dropping(
      { mode: MIXED, accessEntries: [entry("extra", "EC2_LINUX")] },
      { mode: MIXED, late: [managed("extra")] },
    ),
  ],
  [
    "mixed: dropping a managed role whose access entry is missing",
    dropping({ mode: MIXED }, { mode: MIXED, late: [managed("extra")] }),
    BLOCK,
  ],

  [
    "deleting a managed group under another stack's instances",
    outpost([managed("pool")], [], { account: { nodes: [on("pool")] } }),
    "shared-node-role",
  ],
  [
    "deleting a managed group whose role another group keeps",
    outpost([managed("pool")], [], { account: { nodes: [on("pool"), on("pool", "managed-group")] } }),
    "warn role-shared",
  ],
  ["deleting a managed group that is alone on its role", outpost([managed("pool")], [], { account: {} })],
  [
    "deleting a managed group when AWS cannot be read",
    outpost([managed("pool")], [], { account: "unreadable" }),
    "live-entries",
  ],
  [
    "deleting a managed group together with the stack's own instances",
    outpost([managed("pool"), ...selfManaged("pool")], [], {
      account: { nodes: [on("pool", "instance", { owners: ["pool"] })] },
    }),
  ],
  [
    "new nodes whose role the live cluster lacks",
    outpost([], selfManaged("b"), { account: {}, live: live(EC2("nodes")), reads: 1 }),
    "warn role-unmapped",
  ],
  [
    "new nodes whose role the live cluster maps",
    outpost([], selfManaged("b"), { account: {}, live: live(EC2("b")) }),
  ],
  [
    "new nodes whose role has an access entry elsewhere",
    outpost([], selfManaged("b"), {
      account: { mode: "API", accessEntries: [entry("b", "EC2_LINUX")] },
      reads: 0,
    }),
  ],
  [
    "API: new nodes whose role has no access entry anywhere",
    edit(API, { late: selfManaged("b") }, { account: { mode: "API" } }),
    BLOCK,
  ],

  [
    "API: deleting an administrator while the creator remains",
    edit(
      { ...API, late: OPS },
      { late: [] },
      { account: { mode: "API", accessEntries: [admin("ops"), admin("creator")] } },
    ),
  ],
  [
    "API: deleting the administrator that AWS shows to be the last",
    outpost(OPS, [], { account: { mode: "API", accessEntries: [admin("ops")] } }),
    ADMINS,
  ],
  [
    "mixed: deleting an administrator while the live map has another",
    outpost(OPS, [], { account: { mode: MIXED, accessEntries: [admin("ops")] }, live: live(ADMIN("sre")) }),
  ],
  [
    "switching to API mode with entries that other stacks made",
    switching({ roles: [EC2("nodes"), ADMIN("ops")] }, [entry("nodes", "EC2_LINUX"), admin("ops")]),
  ],
  [
    "switching to API mode with a managed group that lacks its entry",
    switching({ nodes: [managed("nodes")] }, []),
    ADMINS,
  ],
  [
    "switching to API mode with a managed group that has its entry",
    switching({ nodes: [managed("nodes")] }, [entry("nodes", "EC2_LINUX")]),
  ],
  [
    "switching to API mode with another stack's Fargate profile that lacks its entry",
    switching({ nodes: [], roles: [FG("pods")] }, [], [on("pods", "fargate-profile")]),
    ADMINS,
  ],
]);

describe("the question to AWS", () => {
  it("has the cluster's identity, and the stack's provider without its credentials", async () => {
    const aws = r.resource("pulumi:providers:aws", "west", {
      region: "us-west-2",
      profile: "platform",
      secretKey: "hunter2",
    });
    const { queries } = await runPolicies(dropping({}, { cluster: { provider: aws }, late: [aws] }));
    const [{ clusterName, endpoint, region, provider, roleNames }] = queries;
    assert.deepEqual(
      [queries.length, clusterName, endpoint, region, provider, roleNames],
      [1, "shop", r.endpointOf("shop"), "us-west-2", aws.urn, ["extra"]],
    );
    assert.doesNotMatch(JSON.stringify(queries), /hunter2/);
  });
});
