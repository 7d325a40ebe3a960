const assert = require("node:assert/strict");
const nodeEntry = require("../../../dist/policies/model/aws-auth/node-entry");
const { BY_ID, EC2, FG, WIN } = require("../../support/resources");

describe("an entry for nodes", () => {
  for (const [kind, make, type] of [
    ["linux", EC2, "EC2_LINUX"],
    ["windows", WIN, "EC2_WINDOWS"],
    ["fargate", FG, "FARGATE_LINUX"],
    ["hybrid", BY_ID, "HYBRID_LINUX"],
    ["auto", BY_ID, "EC2"],
  ]) {
    it(`has the username and groups of ${kind} nodes, whose access entry is ${type}`, () => {
      const { rolearn: arn, ...rest } = make("nodes");
      assert.deepEqual(nodeEntry.requiredEntry(kind, arn), { arn, ...rest });
      assert.equal(nodeEntry.kindOfAccessEntry(type), kind);
    });
  }

  it("may name nodes by the raw name of their session", () => {
    const entry = { ...FG("pods"), username: "system:node:{{SessionNameRaw}}" };
    assert.deepEqual(
      [nodeEntry.kindOfEntry(entry), nodeEntry.defectOf(entry, "fargate")],
      ["fargate", undefined],
    );
  });

  it("is seen to lack system:bootstrappers", () => {
    assert.deepEqual([EC2("nodes"), { groups: ["system:nodes"] }].map(nodeEntry.lacksBootstrappers), [
      false,
      true,
    ]);
  });
});
