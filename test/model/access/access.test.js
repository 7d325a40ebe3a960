const assert = require("node:assert/strict");
const access = require("../../../dist/policies/model/access/access");
const { AccessEntries, fromAccount } = require("../../../dist/policies/model/access/access-entries");
const { assess, givenBy } = require("../../../dist/policies/model/access/assess");
const { AuthMap } = require("../../../dist/policies/model/aws-auth/auth-map");
const { ADMIN, ADMIN_POLICY, BY_ID, EC2, VIEWER, arnOf, dataOf } = require("../../support/resources");
const { table } = require("../support");

const mappingOf = ({ rolearn, ...rest }) => ({ arn: rolearn, ...rest });
const entryOf = (name, more) =>
  fromAccount({ principalArn: arnOf(name), type: "STANDARD", groups: [], policies: [], ...more });
const mapped = (item) => ({ through: "aws-auth", mapping: mappingOf(item) });
const granted = (more) => ({ through: "access-entry", entry: entryOf("ops", more) });
const mapOf = (...mapRoles) => AuthMap.parse(dataOf({ mapRoles }));

describe("who gets in, with a mapping, an access entry or both", () => {
  const waysIn = (mode) => {
    const entries = new AccessEntries([entryOf("granted"), entryOf("both")]);
    const rules = { mode, map: mapOf(ADMIN("mapped"), ADMIN("both")), entries, fromEks: new Map() };
    return access.principalsIn(rules).map((one) => `${one.role.name} ${access.accessOf(rules, one).through}`);
  };
  table(waysIn, [
    ["only the map counts in CONFIG_MAP mode", "CONFIG_MAP", ["mapped aws-auth", "both aws-auth"]],
    [
      "an access entry outranks a mapping in API_AND_CONFIG_MAP mode",
      "API_AND_CONFIG_MAP",
      ["mapped aws-auth", "both access-entry", "granted access-entry"],
    ],
    ["only access entries count in API mode", "API", ["granted access-entry", "both access-entry"]],
  ]);
});

describe("a principal's mapping", () => {
  const map = mapOf(EC2("nodes"));
  const role = { key: "nodes", name: "nodes" };
  const account = (id) => ({ partition: "aws", id });
  table(
    ([principal, own]) => access.mappingOf(map, principal, own)?.arn,
    [
      [
        "is found by a role's name in the cluster's account",
        [{ role }, account("111122223333")],
        arnOf("nodes"),
      ],
      ["is not that of a namesake in another account", [{ role }, account("444455556666")], undefined],
      ["is found by name alone while the account is unknown", [{ role }], arnOf("nodes")],
    ],
  );
});

describe("what an access gives", () => {
  it("has the groups of its mapping or its entry, and otherwise none", () => {
    const all = [mapped(VIEWER("ops")), granted({ groups: ["a"] }), { through: "nothing" }];
    assert.deepEqual(all.map(access.groupsOf), [["viewers"], ["a"], []]);
  });

  const policies = [{ arn: ADMIN_POLICY, isClusterWide: false }];
  table(access.isBare, [
    ["an entry with no group and no policy gives nothing", granted(), true],
    ["an entry for nodes needs no group", granted({ type: "EC2_LINUX" }), false],
    ["an entry with unknown groups may give something", granted({ hasUnknownGroups: true }), false],
    ["an entry with a group and a policy gives something", granted({ groups: ["a"], policies }), false],
  ]);
});

describe("an access entry that overrides a mapping", () => {
  const lacking = (group) => ({ is: "lacks-groups", groups: [group] });
  const unusable = (type) => ({ is: "wrong-type", type });
  const linux = { type: "EC2_LINUX" };
  table(
    ([entry, item]) => {
      const entries = new AccessEntries([entryOf("ops", entry)]);
      const rules = { mode: "API_AND_CONFIG_MAP", entries, iam: access.INTACT, fromEks: new Map() };
      return assess(rules, access.principalWithArn(arnOf("ops")), givenBy(mapped(item))).defect;
    },
    [
      [
        "renames nodes if it is for Linux, where the mapping names them by session",
        [linux, BY_ID("ops")],
        { is: "renamed", username: EC2("ops").username },
      ],
      [
        "may not be STANDARD where the mapping names nodes by session",
        [{}, BY_ID("ops")],
        unusable("STANDARD"),
      ],
      ["falls short without the mapping's group", [{ groups: ["a"] }, VIEWER("ops")], lacking("viewers")],
      [
        "needs a templated group as it is filled in",
        [{ groups: ["a-111122223333"] }, { ...VIEWER("ops"), groups: ["a-{{AccountID}}"] }],
        undefined,
      ],
    ],
  );
});
