// Going back from a managed group to the default nodes, on one role, plans no step for the
// ConfigMap. But EKS unmaps a role when its last managed group is deleted.
const assert = require("node:assert/strict");

function program({ managedGroup, defaultNodes, nodesOnOwnRole, mutable }) {
  const aws = require("@pulumi/aws");
  const eks = require("@pulumi/eks");
  const newRole = (name) => new aws.iam.Role(name, { assumeRolePolicy: "{}" });
  const workers = newRole("workers");
  const ownRole = nodesOnOwnRole && newRole("web");
  const cluster = new eks.Cluster("shop", {
    ...(ownRole ? { instanceRoles: [workers, ownRole] } : { instanceRole: workers }),
    skipDefaultNodeGroup: !defaultNodes,
    enableConfigMapMutable: mutable,
  });
  if (managedGroup) new eks.ManagedNodeGroup("managed", { cluster, nodeRole: workers });
  if (ownRole) {
    const instanceProfile = new aws.iam.InstanceProfile("web", { role: ownRole.name });
    new eks.NodeGroup("web", { cluster, instanceProfile });
  }
}

const onOwnRole = { nodesOnOwnRole: true, mutable: true };

const outage = {
  name: "null-after-revert",
  program,
  before: { managedGroup: true },
  change: { defaultNodes: true },
  onlyPreviewCanStopIt: true,
  async harm({ stack, update }) {
    assert.equal(update.code, 0, update.output);
    assert.equal((await stack.liveMap()).data.mapRoles, "null\n");
  },
  blockedBy: (facts) => ({ "aws-auth-shared-node-role": [facts.cluster(), facts.role("workers")] }),
  // Keep the managed group; then move the other nodes to their own role; then delete the group.
  repair: () => [{ managedGroup: true, defaultNodes: true }, { ...onOwnRole, managedGroup: true }, onOwnRole],
};

module.exports = { outages: [outage] };
