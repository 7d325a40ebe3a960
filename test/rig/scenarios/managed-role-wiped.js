// EKS maps a managed node group's role itself. Any later edit of roleMappings resends the map without it.
const assert = require("node:assert/strict");
const { assertUnmapped } = require("./support/assertions");
const { pastedRoleMapping } = require("./support/pasting");

function program({ admins, nodeMappings = [], mutable }) {
  const aws = require("@pulumi/aws");
  const eks = require("@pulumi/eks");
  const newRole = (name) => new aws.iam.Role(name, { assumeRolePolicy: "{}" });
  const roles = { alice: newRole("alice"), bob: newRole("bob") };
  const adminMappings = admins.map((name) => ({
    roleArn: roles[name].arn,
    username: name,
    groups: ["system:masters"],
  }));
  const cluster = new eks.Cluster("shop", {
    skipDefaultNodeGroup: true,
    roleMappings: [...adminMappings, ...nodeMappings],
    enableConfigMapMutable: mutable,
  });
  // eks.ManagedNodeGroup has since learnt to refuse an undeclared role; the plain resource has not.
  new aws.eks.NodeGroup(
    "workers",
    {
      clusterName: cluster.eksCluster.name,
      nodeRoleArn: newRole("workers").arn,
      subnetIds: cluster.core.subnetIds,
      scalingConfig: { desiredSize: 1, minSize: 1, maxSize: 1 },
    },
    { dependsOn: cluster.core.eksNodeAccess },
  );
}

const change = { admins: ["alice", "bob"] };

const outage = {
  name: "managed-role-wiped",
  program,
  before: { admins: ["alice"] },
  change,
  async harm({ stack, update, facts }) {
    assert.equal(update.code, 0, update.output);
    await assertUnmapped(stack, facts.role("workers"));
  },
  blockedBy: (facts) => ({
    "aws-auth-no-replace": [facts.cluster(), "enableConfigMapMutable"],
    "aws-auth-node-roles-mapped": [facts.cluster(), facts.role("workers")],
  }),
  repair: (preview, facts) => [
    { ...change, mutable: true, nodeMappings: [pastedRoleMapping(preview, facts.role("workers"))] },
  ],
};

module.exports = { outages: [outage] };
