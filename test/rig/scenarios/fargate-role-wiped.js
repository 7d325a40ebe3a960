// EKS maps a Fargate profile's role itself. Any later edit of roleMappings resends the map without it.
const assert = require("node:assert/strict");
const { assertUnmapped } = require("./support/assertions");
const { pastedRoleMapping } = require("./support/pasting");

function program({ readers, nodeMappings = [], mutable }) {
  const eks = require("@pulumi/eks");
  const readerMappings = readers.map((name) => ({
    roleArn: `arn:aws:iam::111122223333:role/${name}`,
    username: name,
    groups: ["read-only"],
  }));
  new eks.Cluster("shop", {
    fargate: true,
    roleMappings: [...readerMappings, ...nodeMappings],
    enableConfigMapMutable: mutable,
  });
}

const podRole = (facts) => facts.role("shop-podExecutionRole");
const before = { readers: ["support"] };
const change = { readers: ["support", "auditors"] };
const roleIsLost = (facts) => ({
  "aws-auth-node-roles-mapped": [facts.cluster(), podRole(facts), "roleMappings"],
});

const byReplacement = {
  name: "fargate-role-wiped",
  program,
  before,
  change,
  async harm({ stack, update, facts }) {
    assert.equal(update.code, 0, update.output);
    await assertUnmapped(stack, podRole(facts));
  },
  blockedBy: (facts) => ({
    ...roleIsLost(facts),
    "aws-auth-no-replace": [facts.cluster(), "enableConfigMapMutable"],
  }),
  repair: (preview, facts) => [
    { ...change, mutable: true, nodeMappings: [pastedRoleMapping(preview, podRole(facts))] },
  ],
};

const inPlace = {
  ...byReplacement,
  name: "fargate-role-wiped, with a mutable map",
  before: { ...before, mutable: true },
  change: { ...change, mutable: true },
  blockedBy: roleIsLost,
};

module.exports = { outages: [byReplacement, inPlace] };
