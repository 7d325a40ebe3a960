// Stacks that the pack must leave alone.
const assert = require("node:assert/strict");
const { assertEveryNodeRoleMapped, assertPassed, assertSilent } = require("./support/assertions");

function defaultCluster() {
  const eks = require("@pulumi/eks");
  new eks.Cluster("shop");
}

function everyKindOfNode() {
  const aws = require("@pulumi/aws");
  const eks = require("@pulumi/eks");
  const { fargateEntry } = require("./kit");
  const newRole = (name) => new aws.iam.Role(name, { assumeRolePolicy: "{}" });
  const [pods, managed, scaled] = ["pods", "managed", "scaled"].map(newRole);
  const { rolearn: roleArn, username, groups } = fargateEntry(pods.arn);
  const cluster = new eks.Cluster("shop", {
    fargate: { podExecutionRoleArn: pods.arn },
    roleMappings: [{ roleArn, username, groups }],
    instanceRoles: [managed, scaled],
    enableConfigMapMutable: true,
  });
  new eks.ManagedNodeGroup("managed", { cluster, nodeRole: managed });
  const instanceProfile = new aws.iam.InstanceProfile("scaled", { role: scaled.name });
  new eks.NodeGroupV2("scaled", { cluster, instanceProfile });
}

function noEks() {
  const kit = require("./kit");
  kit.role("uploader");
  kit.resource("aws:s3/bucket:Bucket", "uploads");
}

/** Creates the stack, leaves it unchanged and tears it down, all through the pack. */
async function liveAndDie(stack, program, assertVerdict) {
  const previewAndUpdate = async () => {
    assertVerdict(await stack.preview({ pack: true }));
    assertVerdict(await stack.up({ pack: true }));
  };
  stack.write(program);
  // Until the cluster exists, @pulumi/eks hides a node group's role, and the pack may warn of that.
  assertPassed(await stack.preview({ pack: true }));
  assertVerdict(await stack.up({ pack: true }));
  await assertEveryNodeRoleMapped(stack);

  const created = await stack.liveMap();
  await previewAndUpdate();
  assert.deepEqual(await stack.liveMap(), created);

  // `pulumi destroy` loads no packs, so the teardown that a pack sees is an emptied program.
  stack.write("");
  await previewAndUpdate();
  assert.equal(stack.eks.find(), undefined);
}

const scenarios = [
  {
    name: "healthy: a default cluster passes when created, unchanged and torn down",
    run: (stack) => liveAndDie(stack, defaultCluster, assertPassed),
  },
  {
    name: "healthy: a mutable map that declares every role is not even warned of, once it exists",
    run: (stack) => liveAndDie(stack, everyKindOfNode, assertSilent),
  },
  {
    name: "healthy: a stack without EKS prints nothing, even when its state cannot be read",
    async run(stack) {
      stack.write(noEks);
      const runs = [
        await stack.up({ pack: true }),
        await stack.preview({ pack: true, env: stack.envWithoutPulumi() }),
      ];
      for (const run of runs) {
        assertSilent(run);
        assert.doesNotMatch(run.output, /Diagnostics:/);
      }
    },
  },
];

module.exports = { defaultCluster, scenarios };
