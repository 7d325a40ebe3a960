// What scenarios assert. The live map and the state are read without any of the pack's own code.
const assert = require("node:assert/strict");
const { ec2Entry, fargateEntry } = require("../../kit/entries");

const HAZARDS = "aws-auth-hazards";

/** Names and ARNs that Pulumi and AWS chose, from the deployed state. */
async function deployedFacts(stack) {
  const { resources } = (await stack.exportState()).deployment;
  const all = (type) => resources.filter((resource) => resource.type === type).map(({ outputs }) => outputs);
  const roles = all("aws:iam/role:Role");
  const named = (items, prefix) => {
    const item = items.find(({ name }) => name.startsWith(prefix));
    assert.ok(item, `nothing named ${prefix} is deployed`);
    return item;
  };
  const profileRoles = all("aws:iam/instanceProfile:InstanceProfile").map(
    ({ role }) => named(roles, role).arn,
  );
  return {
    cluster: (prefix = "") => named(all("aws:eks/cluster:Cluster"), prefix).name,
    role: (prefix) => named(roles, prefix).arn,
    nodeEntries: [
      ...profileRoles.map(ec2Entry),
      ...all("aws:eks/nodeGroup:NodeGroup").map((group) => ec2Entry(group.nodeRoleArn)),
      ...all("aws:eks/fargateProfile:FargateProfile").map((profile) =>
        fargateEntry(profile.podExecutionRoleArn),
      ),
    ],
  };
}

async function assertEveryNodeRoleMapped(stack) {
  const { nodeEntries } = await deployedFacts(stack);
  assert.notDeepEqual(nodeEntries, [], "the stack has no nodes");
  const live = await stack.liveRoles();
  for (const entry of nodeEntries) {
    assert.deepEqual(
      live.findLast(({ rolearn }) => rolearn === entry.rolearn),
      entry,
    );
  }
}

async function assertUnmapped(stack, roleArn, cluster) {
  const mapped = (await stack.liveRoles(cluster)).map(({ rolearn }) => rolearn);
  assert.ok(!mapped.includes(roleArn), `${roleArn} is still mapped`);
}

const atLevel = (result, level) => result.violations.filter((violation) => violation.level === level);

/** Everything that `policy` said in a run. */
function messagesOf(result, policy) {
  return result.violations
    .filter((violation) => violation.policy === policy)
    .map(({ message }) => message)
    .join("\n");
}

function assertMentions(result, policy, phrases) {
  const messages = messagesOf(result, policy);
  for (const phrase of phrases) {
    assert.ok(messages.includes(phrase), `${policy} does not mention ${phrase}:\n${result.output}`);
  }
}

/** `expected` maps each policy that must block, and no other may, to phrases of its messages. */
function assertBlocked(result, expected) {
  const blocking = new Set(atLevel(result, "mandatory").map(({ policy }) => policy));
  const problem = `blocked by [${[...blocking]}], not by [${Object.keys(expected)}]:\n${result.output}`;
  assert.deepEqual(blocking, new Set(Object.keys(expected)), problem);
  assert.notEqual(result.code, 0, result.output);
  for (const [policy, phrases] of Object.entries(expected)) assertMentions(result, policy, phrases);
}

/** Passing allows warnings of hazards, but not a blocking policy that gave up and became advisory. */
function assertPassed(result) {
  assert.equal(result.code, 0, result.output);
  assert.match(result.output, /aws-auth-guard@v/, `the pack did not run:\n${result.output}`);
  assert.deepEqual(
    result.violations.filter(({ policy }) => policy !== HAZARDS),
    [],
    result.output,
  );
}

function assertWarned(result, phrases) {
  assertPassed(result);
  assertMentions(result, HAZARDS, phrases);
}

function assertSilent(result) {
  assertPassed(result);
  assert.deepEqual(result.violations, [], result.output);
}

module.exports = {
  HAZARDS,
  assertBlocked,
  assertEveryNodeRoleMapped,
  assertMentions,
  assertPassed,
  assertSilent,
  assertUnmapped,
  assertWarned,
  deployedFacts,
  messagesOf,
};
