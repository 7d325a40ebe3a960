// A cluster that is split over stacks, with the real engine and the rig's AWS.
const assert = require("node:assert/strict");
const { assertVerdict, previewGate } = require("../cli/on-rig");
const { startRig } = require("../rig");
const { assertBlocked, assertSilent, assertWarned } = require("../rig/scenarios/support/assertions");
const { arnOf, platform, runner } = require("./support/platform");

const NODES = "aws-auth-node-roles-mapped";

describe("a cluster that is split over stacks", function () {
  this.timeout(10 * 60_000);
  const CORE = { mode: "API_AND_CONFIG_MAP", mapped: ["karpenter", "retired", "pool"], admins: ["ops"] };
  const POOLS = { managed: ["pool"], roles: ["batch"] };
  let rig, core, pools, aws, instance;
  const [inCore, inPools] = [runner(() => core, CORE), runner(() => pools, POOLS)];

  before(async () => {
    rig = await startRig("light");
    core = await rig.newStack();
    pools = await rig.newStack({ beside: core, project: "pools" });
    ({ aws } = core);
    await core.deploy(platform, CORE);
    await pools.deploy(platform, POOLS);
    [instance] = await aws.addInstances(arnOf("karpenter"), { cluster: "shop" });
  });
  beforeEach(() => aws.reset());
  after(() => rig?.stop());

  it("asks nothing when a run changes no node's access", async () => {
    assertSilent(await inCore("preview", { admins: ["ops", "sre"] }));
    assert.deepEqual(aws.calls, []);
  });

  it("blocks dropping the role of Karpenter's instances, in the pack and the gate, and only reads", async () => {
    assertBlocked(await inCore("up", { mapped: ["retired", "pool"] }), {
      [NODES]: [arnOf("karpenter"), instance],
    });
    assertVerdict(await previewGate(core), 1, ["node-roles-mapped"]);
    assert.deepEqual(
      aws.calls.filter((call) => !/(Describe|List|Get)/.test(call)),
      [],
    );
  });

  it("passes dropping a role that nothing uses", async () => {
    assertSilent(await inCore("preview", { mapped: ["karpenter", "pool"] }));
  });

  it("blocks with another account's credentials, and leaves it to the stack once that risk is accepted", async () => {
    aws.becomeAccount("999999999999");
    const edit = { mapped: ["retired", "pool"] };
    assertBlocked(await inCore("preview", edit), { "aws-auth-live-entries": ["another account"] });
    const config = { "aws-auth-hazards": { silence: ["account-unreadable"] } };
    assertWarned(await inCore("preview", edit, { config }), ["node-entry-removed"]);
  });

  it("checks a switch to API mode against the access entries that exist", async () => {
    const preview = await inCore("preview", { mode: "API", mapped: undefined });
    assertBlocked(preview, { "aws-auth-admin-access": [instance, arnOf("ops")] });
    assert.ok(!preview.output.includes(arnOf("pool")), preview.output);
  });

  it("warns a stack of node groups that the cluster does not know its new nodes' role", async () => {
    assertWarned(await inPools("preview", { nodes: { batch: "batch" } }), ["role-unmapped", arnOf("batch")]);
  });

  it("blocks that stack from deleting a managed group under another stack's instances", async () => {
    const [other] = await aws.addInstances(arnOf("pool"), { cluster: "shop" });
    assertBlocked(await inPools("preview", { managed: [] }), { "aws-auth-shared-node-role": [other] });
  });
});
