const assert = require("node:assert/strict");
const { POLICIES } = require("../../../dist/policies/rules");
const {
  EDITED,
  OWN,
  afterRemediation,
  library,
  liveWith,
  mapIn,
  remediated,
  rolesIn,
} = require("../../support/remediation");
const r = require("../../support/resources");

const PODS = r.FG("pods");
const BLOCKED = ["node-roles-mapped", "remediated"];
const both = (settings) => ({ before: library(settings), after: library({ ...settings, roles: EDITED }) });
const inAws = { nodes: [{ what: "managed-group", name: "theirs", owners: [], roleArn: r.arnOf("theirs") }] };

async function assertSends(run, roles, labels) {
  const result = await remediated(run);
  assert.deepEqual(result.labels, labels, result.text);
  assert.deepEqual(rolesIn(result.sent), roles);
  return result;
}

describe("remediation of aws-auth-node-roles-mapped", () => {
  for (const kind of ["preview", "update"]) {
    it(`keeps a Fargate role in a run of ${kind}, and gives the entry to declare`, async () => {
      const { text } = await assertSends({ kind }, [...EDITED, PODS], ["remediated"]);
      assert.match(text, /Add this to the eks.Cluster's roleMappings:[^]*role\/pods/);
    });
  }

  it("keeps several roles in one order, whatever the cluster's", async () => {
    const run = both({ late: [r.fargate("pods"), r.managed("batch")] });
    const live = liveWith(PODS, r.EC2("batch"));
    await assertSends({ ...run, live }, [...EDITED, r.EC2("batch"), PODS], ["remediated"]);
  });

  it("only warns when every policy is at the level remediate", async () => {
    const { violations } = await remediated({ remediating: POLICIES.map(({ name }) => name) });
    assert.deepEqual(
      violations.map(({ level }) => level),
      ["advisory"],
    );
  });

  for (const [name, run, labels = BLOCKED] of [
    ["a role that has lost its entry", { live: liveWith() }],
    [
      "an entry to which someone has added a group",
      { live: liveWith({ ...PODS, groups: [...PODS.groups, "system:masters"] }) },
    ],
    ["an entry that the program declared and now drops", { before: library({ roles: [...OWN, PODS] }) }],
    ["a self-managed role", { ...both({ late: r.selfManaged("extra") }), live: liveWith(r.EC2("extra")) }],
    ["a node entry that nothing explains", { ...both({ late: [] }) }, ["live-entries", "remediated"]],
    ["a role when the cluster cannot be read", { live: "unreadable" }, ["live-entries", ...BLOCKED]],
    ["a role when reads are off", { config: { "aws-auth-live-entries": "disabled" } }],
    [
      "a role when the state cannot be read",
      { before: "unreadable" },
      ["live-entries", "no-delete", ...BLOCKED, "state-unreadable"],
    ],
    [
      "a role in a map that is replaced",
      { remediating: ["aws-auth-node-roles-mapped"] },
      ["no-replace", "node-roles-mapped"],
    ],
    ["a role at the level mandatory", { remediating: ["aws-auth-no-replace"] }],
  ]) {
    it(`blocks rather than keep ${name}`, () => assertSends(run, EDITED, labels));
  }

  it("keeps the role of another stack's managed group, also while AWS does not answer", async () => {
    const run = { ...both({ late: [] }), live: liveWith(r.EC2("theirs")), account: inAws };
    const roles = [...EDITED, r.EC2("theirs")];
    await assertSends(run, roles, ["remediated"]);
    const later = { ...run, ...(await afterRemediation(run)), account: "unreadable" };
    assert.deepEqual(rolesIn((await remediated(later)).sent), roles);
    assert.deepEqual(rolesIn((await remediated({ ...later, account: {} })).sent), EDITED);
  });

  it("keeps an entry that a refresh has copied into the state", async () => {
    const managedFields = [{ manager: "vpcLambda", fieldsV1: { "f:data": { "f:mapRoles": {} } } }];
    const before = library({ roles: [...OWN, PODS], map: { stored: { managedFields } } });
    await assertSends({ before }, [...EDITED, PODS], ["remediated"]);
  });

  it("predicts the update while mapRoles is unknown", async () => {
    const { labels, text, sent } = await remediated({ after: library({ roles: r.UNKNOWN }) });
    assert.deepEqual([labels, mapIn(sent).inputs.data.mapRoles], [["remediated", "undecided"], r.UNKNOWN]);
    assert.match(text, /Only remediation keeps \S+role\/pods/);
    assert.doesNotMatch(text, /Nothing shows/);
  });

  const secretly = (hide) => ({
    before: library({ data: hide(OWN) }),
    after: library({ data: hide(EDITED) }),
  });
  for (const [what, run] of [
    ["mapRoles", secretly((roles) => ({ mapRoles: r.secret(JSON.stringify(roles)) }))],
    ["the whole data", secretly((roles) => r.secret(r.dataOf({ mapRoles: roles })))],
    [
      "the kept role's ARN",
      both({ late: [r.fargate("pods", { inputs: { podExecutionRoleArn: r.secret(PODS.rolearn) } })] }),
    ],
  ]) {
    it(`sends a secret, and shows no ARN, where ${what} is secret`, async () => {
      const { sent, text } = await assertSends(run, [...EDITED, PODS], ["remediated"]);
      const { data } = mapIn(sent).inputs;
      assert.ok(data.plaintext ?? data.mapRoles.plaintext);
      assert.doesNotMatch(text, /role\/pods/);
    });
  }

  describe("on an unchanged program", () => {
    it("adds the entry, so that a refresh cannot drop it", () =>
      assertSends({ after: library() }, [...OWN, PODS], ["remediated"]));

    it("makes no write that would drop someone else's entry", () =>
      assertSends({ after: library(), live: liveWith(PODS, r.VIEWER("by-hand")) }, OWN, [
        "remediated",
        "role-undeclared",
      ]));

    it("reads nothing where EKS maps no role", async () => {
      const { reads, queries } = await remediated({
        before: library({ late: [] }),
        after: library({ late: [] }),
      });
      assert.deepEqual([reads.size, queries], [0, []]);
    });

    it("adds nothing to a map that --target leaves out", () =>
      assertSends({ after: library(), args: ["preview", "--target", "other"] }, OWN, [
        "remediated",
        "role-undeclared",
      ]));
  });

  describe("after a remediated update", () => {
    let left;
    before(async () => (left = await afterRemediation()));

    for (const [name, run] of [
      ["as before", {}],
      ["while the cluster cannot be read", { live: "unreadable" }],
    ]) {
      it(`sends the same text and warns again, ${name}`, async () => {
        const { sent, text } = await remediated({ ...left, ...run });
        assert.deepEqual(mapIn(sent).inputs, mapIn(left.before).inputs);
        assert.match(text, /mutable[^]*Only remediation keeps \S+role\/pods/);
      });
    }

    it("keeps the entry through the next edit", () =>
      assertSends({ ...left, after: library() }, [...OWN, PODS], ["remediated"]));

    it("does not bring back an entry that has since left the cluster", () =>
      assertSends({ ...left, after: library(), live: r.dataOf({ mapRoles: EDITED }) }, OWN, BLOCKED));

    it("keeps the entry while its profile is deleted, and drops it in the next run", async () => {
      const after = library({ roles: EDITED, late: [] });
      const { sent, text } = await assertSends({ ...left, after }, [...EDITED, PODS], ["remediated"]);
      assert.match(text, /Deploy once more/);
      await assertSends({ ...left, before: sent, after, account: {} }, EDITED, ["remediated"]);
    });

    it("is silent once the program follows the warning", () => {
      const roles = [...EDITED, PODS];
      const after = library({ roles, provider: { enableConfigMapMutable: "true" } });
      return assertSends({ ...left, after }, roles, []);
    });
  });
});
