// aws-auth-live-entries, with the real kubectl and API server.
const assert = require("node:assert/strict");
const { assertBlocked, assertPassed, assertSilent } = require("../rig/scenarios/support/assertions");
const { ADDED_BY_HAND, addEntryByHand, deployWorld, writeWorld } = require("./worlds/scene");
const { countingKubectl, withoutKubectl } = require("./support/commands");
const { describeOnFullRig } = require("./support/full-rig");
const { startRelay } = require("./support/relay");
const {
  NODE_ROLE,
  addHealthyCluster,
  addNodes,
  edited,
  healthyWorld,
  mapViewer,
  unmapNodes,
} = require("./worlds/world");

const LIVE = "aws-auth-live-entries";
const mappedArns = async (stack) => (await stack.liveRoles()).map(({ rolearn }) => rolearn);

describeOnFullRig("aws-auth-live-entries", ({ newStack, closeStacks }) => {
  describe("when the cluster is up", () => {
    const deployed = healthyWorld();
    let stack;
    beforeEach(async () => deployWorld((stack = await newStack()), deployed));
    afterEach(closeStacks);

    it("blocks a write over an entry added by hand, until the program declares it", async () => {
      await addEntryByHand(stack);
      const live = await stack.liveMap();
      const changed = edited(deployed, mapViewer);
      writeWorld(stack, changed);
      assertBlocked(await stack.up({ pack: true }), {
        [LIVE]: [ADDED_BY_HAND.rolearn, "Add this to mapRoles"],
      });
      assert.deepEqual(await stack.liveMap(), live);

      writeWorld(
        stack,
        edited(changed, ({ map }) => map.roles.push({ kind: "viewer", arn: ADDED_BY_HAND.rolearn })),
      );
      assertSilent(await stack.up({ pack: true }));
      assert.ok((await mappedArns(stack)).includes(ADDED_BY_HAND.rolearn));
    });

    it("blocks new nodes whose declared entry is no longer live, until --refresh writes it again", async () => {
      await stack.editLiveMap({ mapRoles: "[]" });
      writeWorld(
        stack,
        edited(deployed, ({ cluster }) => addNodes(cluster, "blue-nodes")),
      );
      assertBlocked(await stack.preview({ pack: true }), { [LIVE]: [NODE_ROLE, "`--refresh`"] });

      assertPassed(await stack.preview({ pack: true, args: ["--refresh"] }));
      assertPassed(await stack.up({ pack: true, args: ["--refresh"] }));
      assert.deepEqual(await mappedArns(stack), [NODE_ROLE]);
    });
  });

  describe("when the cluster cannot be read", () => {
    const deployed = healthyWorld({ external: true });
    let stack;
    let relay;

    function kubeconfigOf(user) {
      const config = JSON.parse(stack.kubeconfig("blue", user));
      config.clusters[0].cluster.server = relay.url;
      return JSON.stringify(config);
    }

    async function assertBlocksOnce(cause, options) {
      writeWorld(stack, edited(deployed, mapViewer));
      const preview = await stack.preview({ pack: true, ...options });
      assertBlocked(preview, { "aws-auth-live-entries": [cause, "silence the warning cluster-unreadable"] });
      assert.equal(preview.violations.length, 1, preview.output);
    }

    before(async () => {
      stack = await newStack();
      await stack.addCluster("blue");
      relay = await startRelay(stack.eks.find("blue").kubernetes.endpoint);
      stack.env.EXTERNAL_KUBECONFIG = kubeconfigOf("admin");
      await deployWorld(stack, deployed);
    });
    afterEach(() => relay.resume());
    after(() => {
      relay?.stop();
      return closeStacks();
    });

    it("blocks a write for a server that never answers", () => {
      relay.hang();
      return assertBlocksOnce("timed out", { env: { AWS_AUTH_GUARD_CLUSTER_TIMEOUT: "2" } });
    });

    it("blocks it for an identity that is forbidden to read", () =>
      assertBlocksOnce("forbidden", { env: { EXTERNAL_KUBECONFIG: kubeconfigOf("stranger") } }));

    it("blocks it where there is no kubectl", () =>
      assertBlocksOnce("kubectl is not on PATH", withoutKubectl(stack)));

    it("leaves it to the state once that risk is accepted", async () => {
      const config = { "aws-auth-hazards": { silence: ["cluster-unreadable"] } };
      const preview = () => stack.preview({ pack: true, config, ...withoutKubectl(stack) });
      writeWorld(stack, edited(deployed, mapViewer));
      assertSilent(await preview());
      writeWorld(stack, edited(deployed, unmapNodes));
      assertBlocked(await preview(), { "aws-auth-node-roles-mapped": [NODE_ROLE] });
    });

    // Last, because the relay stays down.
    it("blocks the write for an unreachable server", () => {
      relay.stop();
      return assertBlocksOnce("unreachable");
    });
  });

  describe("in a stack of two clusters", () => {
    const deployed = edited(healthyWorld(), ({ world }) => addHealthyCluster(world, "green"));
    const bothWritten = edited(deployed, ({ world }) => world.clusters.forEach(mapViewer));
    let stack;

    async function readsOf(operation, world, options) {
      const { env, reads } = countingKubectl(stack);
      writeWorld(stack, world);
      assertSilent(await stack[operation]({ pack: true, env, ...options }));
      return reads();
    }

    before(async () => deployWorld((stack = await newStack()), deployed));
    after(closeStacks);

    it("reads no cluster when the run writes no map", async () => {
      assert.equal(await readsOf("preview", deployed), 0);
    });

    it("reads no cluster when the policy is disabled", async () => {
      assert.equal(await readsOf("preview", bothWritten, { config: { [LIVE]: "disabled" } }), 0);
    });

    it("reads only the one that the run writes", async () => {
      assert.equal(await readsOf("preview", edited(deployed, mapViewer)), 1);
    });

    it("reads each once when the run writes both", async () => {
      assert.equal(await readsOf("up", bothWritten), 2);
    });
  });
});
