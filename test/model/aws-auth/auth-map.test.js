const assert = require("node:assert/strict");
const { AuthMap } = require("../../../dist/policies/model/aws-auth/auth-map");
const { intendedKey, resembles } = require("../../../dist/policies/model/aws-auth/near-keys");
const { UNKNOWN } = require("../../../dist/policies/model/pulumi/value");
const { EC2, USER, arnOf, dataOf } = require("../../support/resources");
const { table } = require("../support");

const mapOf = (keys) => AuthMap.parse(dataOf(keys));

describe("the data of aws-auth", () => {
  it("takes a null key for present and blank, with no fault", () => {
    const { isPresent, blank, faults } = mapOf({ mapRoles: null }).mapRoles;
    assert.deepEqual([isPresent, blank, faults], [true, true, []]);
  });

  it("is known only if both mapRoles and mapUsers are", () => {
    const known = ["mapRoles", "mapUsers", "mapAccounts"].map((key) => mapOf({ [key]: UNKNOWN }).isKnown);
    assert.deepEqual(known, [false, false, true]);
  });

  it("has no use for an entry that no caller can match", () => {
    const { usable } = mapOf({ mapRoles: [EC2("team/nodes"), EC2("*"), EC2("batch")] });
    assert.deepEqual(
      usable.map(({ arn }) => arn),
      [arnOf("batch")],
    );
  });

  it("can lose one role, whatever its letter case, and keep everyone else", () => {
    const map = mapOf({ mapRoles: [EC2("Nodes"), EC2("batch")], mapUsers: [USER("dev")] });
    assert.deepEqual(
      map.without(["nodes"]).entries.map(({ key, arn }) => `${key} ${arn.split("/")[1]}`),
      ["mapUsers dev", "mapRoles batch"],
    );
  });
});

describe("a key that the authenticator does not read", () => {
  const meant = (word, keys) => keys.map((key) => [`${key} is meant as ${word ?? "no other"}`, key, word]);
  table(intendedKey, [
    ...meant("mapRoles", [
      "MAP_ROLES",
      "m-a-p-roles",
      "mapRole",
      "apRole",
      "xxmapRoles",
      "napRolez",
      "ampRolse",
    ]),
    ...meant("mapUsers", ["mapUser", "mapUsres"]),
    ...meant("mapAccounts", ["mapAcount"]),
    ...meant(undefined, ["roles", "mapRolesOld", "mapGroups", "nopRolez", "ampRlose", ""]),
  ]);

  it("resembles a short word only with a single slip", () => {
    const keys = ["daat", "dta", "date", "datas", "dt", "meta"];
    assert.deepEqual(
      keys.filter((key) => resembles(key, "data")),
      ["daat", "dta", "date", "datas"],
    );
  });
});
