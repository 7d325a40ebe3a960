// Pulumi's own exceptions, from a version 2 configuration file. They match a policy's name and a URN.
const assert = require("node:assert/strict");
const {
  assertBlocked,
  assertMentions,
  assertUnmapped,
  deployedFacts,
} = require("../rig/scenarios/support/assertions");
const { MAP_URN, STACK_URN, shop, startRigWithNewestCli } = require("./distribution/shop");

const NODE_ROLES = "aws-auth-node-roles-mapped";
const NO_DELETE = "aws-auth-no-delete";
const REASON = "The nodes are drained";

function excepting(policy, urn, policies = {}) {
  const exception = { reason: REASON, match: [{ policies: [policy], targets: [urn] }] };
  return { pack: true, config: { version: 2, policies, exceptions: { drained: exception } } };
}

/** The engine still reports an excepted violation, but lets the run through. */
function assertExcepted(result, policy, phrase) {
  assert.equal(result.code, 0, result.output);
  assertMentions(result, policy, [phrase]);
}

describe("native policy exceptions", function () {
  this.timeout(5 * 60_000);
  let rig, stack, facts;

  before(async function () {
    rig = await startRigWithNewestCli(this);
  });
  beforeEach(async () => {
    stack = await rig.newStack();
    await stack.deploy(shop, { admins: ["support"] });
    facts = await deployedFacts(stack);
  });
  after(() => rig?.stop());

  it("let a write through, in a preview and an update, when they name its policy and the ConfigMap", async () => {
    const workers = facts.role("workers");
    stack.write(shop, { mapsWorkers: false });
    assertExcepted(await stack.preview(excepting(NODE_ROLES, MAP_URN)), NODE_ROLES, workers);
    assertExcepted(await stack.up(excepting(NODE_ROLES, MAP_URN)), NODE_ROLES, workers);
    await assertUnmapped(stack, workers);
  });

  it("cover no other policy or resource", async () => {
    const before = await stack.liveMap();
    const blocked = { [NODE_ROLES]: [facts.role("workers")] };
    stack.write(shop, { mapsWorkers: false });
    assertBlocked(await stack.preview(excepting(NODE_ROLES, STACK_URN)), blocked);
    assertBlocked(await stack.up(excepting(NO_DELETE, MAP_URN)), blocked);
    assert.deepEqual(await stack.liveMap(), before);
  });

  it("work beside the pack's options in the same file", async () => {
    const required = "arn:aws:iam::111122223333:role/support";
    const options = { "aws-auth-admin-access": { requiredPrincipals: [required] } };
    stack.write(shop, { mapsWorkers: false });
    const result = await stack.preview(excepting(NODE_ROLES, MAP_URN, options));
    assert.notEqual(result.code, 0, result.output);
    assertMentions(result, "aws-auth-admin-access", [required]);
  });

  it("must name the stack for a deletion, since the engine no longer knows the ConfigMap", async () => {
    stack.write(shop, { declaresMap: false });
    assertBlocked(await stack.preview(excepting(NO_DELETE, MAP_URN)), { [NO_DELETE]: [facts.cluster()] });
    assertExcepted(await stack.preview(excepting(NO_DELETE, STACK_URN)), NO_DELETE, facts.cluster());
    assertExcepted(await stack.up(excepting(NO_DELETE, STACK_URN)), NO_DELETE, facts.cluster());
    assert.equal(await stack.liveMap(), undefined);
  });
});
