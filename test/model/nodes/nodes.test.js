const assert = require("node:assert/strict");
const { accountNodes, configuredNodes, nodeRolesOf } = require("../../../dist/policies/model/nodes/nodes");
const { arnOf } = require("../../support/resources");
const { table } = require("../support");

const arn = arnOf("nodes");
const needOf = ({ kind, isMappedByEks }) => (isMappedByEks ? `${kind}, mapped by EKS` : kind);

describe("nodes outside the stack", () => {
  table(
    (kind) => needOf(configuredNodes({ arn, kind })),
    [
      ["run Linux unless the configuration says otherwise", undefined, "linux"],
      ["run Windows if the configuration says so", "windows", "windows"],
      ["are mapped by EKS if configured as managed", "managed", "linux, mapped by EKS"],
      ["are mapped by EKS if configured as Fargate", "fargate", "fargate, mapped by EKS"],
    ],
  );

  table(
    ([what, isWindows]) => needOf(accountNodes({ what, name: "a", roleArn: arn, isWindows })),
    [
      ["run Linux on an instance that is not Windows", ["instance", false], "linux"],
      ["are mapped by EKS in a managed Windows group", ["managed-group", true], "windows, mapped by EKS"],
      ["are mapped by EKS in a Fargate profile", ["fargate-profile", false], "fargate, mapped by EKS"],
    ],
  );
});

describe("node roles", () => {
  it("gather the nodes that need the same of one role, under its ARN if any of them knows that", () => {
    const byName = { kind: "linux", role: { key: "nodes", name: "nodes" } };
    const others = ["linux", "managed", "windows"].map((kind) => configuredNodes({ arn, kind }));
    assert.deepEqual(
      nodeRolesOf([byName, { kind: "linux" }, ...others]).map((one) => [
        needOf(one),
        one.role.arn,
        one.nodes.length,
      ]),
      [
        ["linux", arn, 2],
        ["linux, mapped by EKS", arn, 1],
        ["windows", arn, 1],
      ],
    );
  });
});
