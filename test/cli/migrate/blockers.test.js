const assert = require("node:assert/strict");
const r = require("../../support/resources");
const { transcriptIn } = require("../../support/transcript");
const { account, late, live, mixed, plan } = require("./support");

const { accessEntry, ADMIN, adminPolicy, USER, VIEWER, WIN } = r;
const REMADE = account(
  {},
  {
    accessEntries: [{ ...account({ nodes: "EC2_LINUX" }).accessEntries[0], createdAt: 1e12 }],
    roles: [{ name: "nodes", arn: r.arnOf("nodes"), createdAt: 2e12 }],
  },
);

describe("a migration's blockers", () => {
  const assertWording = transcriptIn(`${__dirname}/messages/blockers.txt`);
  for (const [name, settings, blocker, outside] of [
    [
      "a mapping that cannot be converted",
      late([], { roles: [{ ...ADMIN("a"), groups: ["system:x"] }] }),
      /role\/a .*system:x/,
    ],
    ["mapAccounts", late([], { accounts: ["444455556666"] }), /^account 444455556666 of mapAccounts/],
    ["a key that does not parse", late([], { users: "- [" }), /^mapUsers There is no telling/],
    [
      "a bare entry over an administrator",
      late(accessEntry("a"), { roles: [ADMIN("a")] }),
      /not make it an administrator/,
    ],
    [
      "an administrator's policy for one namespace",
      late([accessEntry("a"), adminPolicy("a", { accessScope: { type: "namespace" } })], {
        roles: [ADMIN("a")],
      }),
      /not make it an administrator/,
    ],
    ["an entry without its mapping's group", late(accessEntry("v"), { roles: [VIEWER("v")] }), /"viewers"/],
    ["a Linux entry over a Windows mapping", late([], { roles: [WIN("nodes")] }), /of type EC2_LINUX/],
    ["nodes that have no mapping", mixed({ roles: [] }), /role\/nodes Its nodes do not work now/],
    [
      "an entry that was deleted by hand",
      late([]),
      /in the cluster it has no access entry/,
      { account: account({}) },
    ],
    [
      "a policy that was detached by hand",
      late([accessEntry("a"), adminPolicy("a")]),
      /role\/a The program declares .* not make it an administrator/,
      { account: account({ nodes: "EC2_LINUX", a: "STANDARD" }) },
    ],
    [
      "a mapping that was weakened by hand",
      late([], { roles: [ADMIN("a")] }),
      /role\/a The program declares .* not make it an administrator/,
      { live: live({ mapRoles: [VIEWER("a")] }) },
    ],
    [
      "an entry that is older than its role",
      late([], { roles: [r.EC2("nodes")] }),
      /bound to an earlier role/,
      { account: REMADE },
    ],
    [
      "nodes whose role is gone",
      mixed(),
      /does not exist in IAM/,
      { account: account({}, { roles: [{ name: "nodes" }] }) },
    ],
    [
      "a mapping that was deleted by hand",
      late([], { roles: [ADMIN("a")] }),
      /in the cluster it has no mapping/,
      { live: live({ mapRoles: [] }) },
    ],
    [
      "an ARN where mapAccounts takes an ID",
      late([], { accounts: ["arn:aws:iam::444455556666"] }),
      /^item 1 of mapAccounts/,
    ],
    [
      "a remark after an ID in mapAccounts",
      late([], { accounts: ["444455556666 lab"] }),
      /^item 1 of mapAccounts/,
    ],
    [
      "a secret mapAccounts",
      late([], { data: r.secret(r.dataOf({ mapRoles: [], mapAccounts: ["444455556666"] })) }),
      /^item 1 of mapAccounts/,
    ],
    [
      "a secret mapping that cannot be converted",
      late([], { data: r.secret(r.dataOf({ mapRoles: [], mapUsers: [USER("eve", ["system:x"])] })) }),
      /^item 1 of mapUsers/,
    ],
    [
      "a user's mapping that was deleted by hand",
      late([], { users: [USER("eve")] }),
      /user\/eve The program declares/,
      { live: live({ mapRoles: [] }) },
    ],
    [
      "a node role's mapping that was deleted by hand",
      mixed(),
      /Its nodes do not work now/,
      { live: live({ mapRoles: [] }) },
    ],
  ]) {
    it(`include ${name}, and hold the plan at its second step`, async () => {
      const { next, blockers, text } = await plan(settings, outside);
      assert.deepEqual([next, blockers.length], ["add-access-entries", 1]);
      assert.match(`${blockers[0].name} ${blockers[0].cause}`, blocker);
      assert.doesNotMatch(text, /"API"/);
      assertWording(name, text.slice(text.indexOf("Blocker: ")));
    });
  }
});
