// The role of self-managed nodes is found only by way of their instance profile and cluster tag.
const assert = require("node:assert/strict");
const { assertBlocked, assertUnmapped, deployedFacts } = require("./support/assertions");

function bothKindsOfGroup({ mapped }) {
  const aws = require("@pulumi/aws");
  const eks = require("@pulumi/eks");
  const newRole = (name) => new aws.iam.Role(name, { assumeRolePolicy: "{}" });
  const roles = { spare: newRole("spare"), formed: newRole("formed"), scaled: newRole("scaled") };
  const cluster = new eks.Cluster("shop", {
    skipDefaultNodeGroup: true,
    instanceRoles: mapped.map((name) => roles[name]),
    enableConfigMapMutable: true,
  });
  const profile = (name) => new aws.iam.InstanceProfile(name, { role: roles[name].name });
  new eks.NodeGroup("formed", { cluster, instanceProfile: profile("formed") });
  new eks.NodeGroupV2("scaled", { cluster, instanceProfile: profile("scaled") });
}

function twoClustersOnOneRole({ mappedIn }) {
  const k8s = require("@pulumi/kubernetes");
  const pulumi = require("@pulumi/pulumi");
  const kit = require("./kit");
  const workers = kit.role("workers");
  for (const name of ["east", "west"]) {
    const cluster = kit.cluster(name);
    const provider = new k8s.Provider(name, { kubeconfig: cluster.kubeconfig, enableConfigMapMutable: true });
    const entries = [kit.adminEntry("arn:aws:iam::111122223333:role/operators")];
    if (mappedIn.includes(name)) entries.push(kit.ec2Entry(workers.arn));
    const map = new k8s.core.v1.ConfigMap(
      name,
      {
        metadata: { name: "aws-auth", namespace: "kube-system" },
        data: { mapRoles: pulumi.jsonStringify(entries) },
      },
      { provider },
    );
    kit.selfManagedNodes(name, cluster, workers, { dependsOn: map });
  }
}

const scenarios = [
  {
    name: "self-managed nodes: unmapping a CloudFormation group and an auto-scaling group is blocked",
    async run(stack) {
      await stack.deploy(bothKindsOfGroup, { mapped: ["spare", "formed", "scaled"] });
      const facts = await deployedFacts(stack);
      const liveBefore = await stack.liveMap();
      const expected = {
        "aws-auth-node-roles-mapped": [facts.cluster(), facts.role("formed"), facts.role("scaled")],
      };

      stack.write(bothKindsOfGroup, { mapped: ["spare"] });
      assertBlocked(await stack.preview({ pack: true }), expected);
      assertBlocked(await stack.up({ pack: true }), expected);
      assert.deepEqual(await stack.liveMap(), liveBefore);
    },
  },
  {
    name: "self-managed nodes: an entry in one cluster does not cover the same role in another",
    async run(stack) {
      await stack.deploy(twoClustersOnOneRole, { mappedIn: ["east", "west"] });
      const facts = await deployedFacts(stack);
      const eastBefore = await stack.liveMap("east");

      stack.write(twoClustersOnOneRole, { mappedIn: ["east"] });
      const preview = await stack.preview({ pack: true });
      assertBlocked(preview, {
        "aws-auth-node-roles-mapped": [facts.cluster("west"), facts.role("workers")],
      });
      assert.deepEqual(
        preview.violations.filter(({ message }) => message.includes(facts.cluster("east"))),
        [],
      );

      await stack.deploy(twoClustersOnOneRole, { mappedIn: ["east"] });
      await assertUnmapped(stack, facts.role("workers"), "west");
      assert.deepEqual(await stack.liveMap("east"), eastBefore);
    },
  },
];

module.exports = { scenarios };
