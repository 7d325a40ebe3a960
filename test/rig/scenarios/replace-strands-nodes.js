// A node group with a new role changes the map, so Pulumi deletes and recreates it under running nodes.
const assert = require("node:assert/strict");

function program({ groups, mutable }) {
  const aws = require("@pulumi/aws");
  const eks = require("@pulumi/eks");
  const roles = groups.map((name) => new aws.iam.Role(name, { assumeRolePolicy: "{}" }));
  const cluster = new eks.Cluster("shop", {
    skipDefaultNodeGroup: true,
    instanceRoles: roles,
    enableConfigMapMutable: mutable,
  });
  groups.forEach((name, index) => {
    const instanceProfile = new aws.iam.InstanceProfile(name, { role: roles[index].name });
    new eks.NodeGroup(name, { cluster, instanceProfile });
  });
}

const change = { groups: ["web", "payments"] };

const outage = {
  name: "replace-strands-nodes",
  program,
  before: { groups: ["web"] },
  change,
  async harm({ stack, update, liveBefore }) {
    assert.equal(update.code, 0, update.output);
    const steps = update.steps.filter(({ type }) => type === "kubernetes:core/v1:ConfigMap");
    assert.deepEqual(
      steps.map(({ op }) => op),
      ["delete-replaced", "replace", "create-replacement"],
    );
    assert.notEqual((await stack.liveMap()).uid, liveBefore.uid);
  },
  blockedBy: (facts) => ({ "aws-auth-no-replace": [facts.cluster(), "enableConfigMapMutable"] }),
  repair: () => [{ ...change, mutable: true }],
};

module.exports = { outages: [outage] };
