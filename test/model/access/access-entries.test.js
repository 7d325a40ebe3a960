const assert = require("node:assert/strict");
const { AccessEntries } = require("../../../dist/policies/model/access/access-entries");
const { readAccessEntry } = require("../../../dist/policies/model/access/access-entry");
const r = require("../../support/resources");
const { evaluated } = require("../change/support");
const { decoded, inventoryOf, nameIn, table } = require("../support");

const { UNKNOWN } = r;
const VIEW_POLICY = r.ADMIN_POLICY.replace("ClusterAdmin", "View");
const entriesIn = (resources) =>
  decoded(resources).flatMap((resource) => readAccessEntry(inventoryOf(resources), resource) ?? []);
const computed = (name, ...sources) =>
  r.accessEntry(name, undefined, { inputs: { principalArn: UNKNOWN }, from: { principalArn: sources } });
const policyAfter = (...sources) =>
  r.adminPolicy("x", { principalArn: UNKNOWN }, { from: { principalArn: sources } });

describe("an access entry in a stack", () => {
  const read = ([resource]) => {
    const [{ type, username, groups, hasUnknownGroups = false }] = entriesIn([resource]);
    return [type, username, groups, hasUnknownGroups];
  };
  const given = (inputs) => [r.accessEntry("ops", undefined, { inputs })];
  table(read, [
    ["is STANDARD unless it says otherwise", given({}), ["STANDARD", undefined, [], false]],
    ["has no type while that is unknown", given({ type: UNKNOWN }), [undefined, undefined, [], false]],
    ["has the username that aws gives", given({ userName: "a" }), ["STANDARD", "a", [], false]],
    ["has the username that aws-native gives", given({ username: "a" }), ["STANDARD", "a", [], false]],
    [
      "keeps its known groups beside an unknown one",
      given({ kubernetesGroups: ["a", UNKNOWN] }),
      ["STANDARD", undefined, ["a"], true],
    ],
    ["is implied by a policy association", [r.adminPolicy("ops")], ["STANDARD", undefined, [], false]],
  ]);
});

describe("access resources whose principal is unknown", () => {
  const user = r.resource("aws:iam/user:User", "dev");
  const [fresh, named] = [r.newRole("fresh"), r.newRole("named", { name: "Named" })];
  const bare = computed("a");
  const principals = (resources) => new Set(entriesIn(resources).map(({ key }) => key)).size;
  table(principals, [
    ["concern one principal if computed from one user", [user, computed("a", user), policyAfter(user)], 1],
    ["concern one principal if the policy takes it from the entry", [bare, policyAfter(bare)], 1],
    ["concern one principal if the policy has a further source", [user, bare, policyAfter(user, bare)], 1],
    [
      "concern one principal if computed from one new role",
      [user, named, computed("a", named), policyAfter(user, named)],
      1,
    ],
    ["concern two if computed from two roles", [fresh, named, computed("a", fresh), policyAfter(named)], 2],
    ["concern two if nothing ties them", [bare, policyAfter()], 2],
    ["concern two if one entry is computed from another", [bare, computed("b", user, bare), user], 2],
  ]);

  it("take the ARN of the deployed role that they are computed from", () => {
    assert.equal(entriesIn([r.role("ops"), computed("a", r.role("ops"))])[0].arn, r.arnOf("ops"));
  });

  it("are found by the key that they were given", () => {
    const [entry] = entriesIn([bare]);
    const after = new AccessEntries([entry]);
    assert.equal(nameIn(after.of({ key: entry.key }).resource), "a-access");
  });
});

describe("a principal's policies after a run", () => {
  const [entry, admin] = [r.accessEntry("ops"), r.adminPolicy("ops")];
  const stack = (early) => r.stack({ mode: "API", map: false, nodes: [], early });
  async function after({ deployed = [], planned = [], inAws }) {
    const policies = inAws?.map((arn) => ({ arn, isClusterWide: true }));
    const accessEntries = [{ principalArn: r.arnOf("ops"), type: "STANDARD", groups: [], policies }];
    const given = () => (inAws ? { account: { state: "read", mode: "API", nodes: [], accessEntries } } : {});
    const { changes } = await evaluated({
      before: stack(deployed),
      after: stack(planned),
      sources: { given, account: undefined },
    });
    return changes[0].after.entries.of({ arn: r.arnOf("ops") })?.policies.map(({ arn }) => arn);
  }
  table(after, [
    ["are those in AWS where the stack has no part in them", { inAws: [VIEW_POLICY] }, [VIEW_POLICY]],
    [
      "lose the one that the run detaches, and keep one attached by hand",
      { deployed: [entry, admin], planned: [entry], inAws: [r.ADMIN_POLICY, VIEW_POLICY] },
      [VIEW_POLICY],
    ],
    ["go with the entry that the run deletes", { deployed: [entry], inAws: [VIEW_POLICY] }, undefined],
    ["are none where the run detaches the last from another stack's entry", { deployed: [admin] }, []],
  ]);
});
