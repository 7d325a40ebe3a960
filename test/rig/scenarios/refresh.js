// A refresh finds the entry that EKS wrote, so even an unchanged program then writes the map without it.
const assert = require("node:assert/strict");
const [fargate, mutableFargate] = require("./fargate-role-wiped").outages;
const {
  assertBlocked,
  assertEveryNodeRoleMapped,
  assertPassed,
  assertUnmapped,
  assertWarned,
  deployedFacts,
} = require("./support/assertions");
const { pastedRoleMapping } = require("./support/pasting");

/** `args` or the `project`'s settings make the run refresh. No preview comes first. */
function refreshingUpdate(name, { program, before, blockedBy }, { args, project }) {
  async function run(stack) {
    await stack.deploy(program, before);
    const [facts, live] = [await deployedFacts(stack), await stack.liveMap()];
    stack.writeProject(project);

    const update = await stack.up({ pack: true, args });
    assertBlocked(update, blockedBy(facts));
    assert.deepEqual(await stack.liveMap(), live);

    const nodeMappings = [pastedRoleMapping(update, facts.role("shop-podExecutionRole"))];
    stack.write(program, { ...before, mutable: true, nodeMappings });
    assertPassed(await stack.up({ pack: true, args }));
    await assertEveryNodeRoleMapped(stack);
    assert.equal((await stack.liveMap()).uid, live.uid, "the repair replaced the ConfigMap");
  }
  return {
    name: `refresh: ${name} stops before an unchanged program wipes the role, and the repair passes`,
    run,
  };
}

const scenarios = [
  {
    name: "refresh: an unchanged Fargate stack is warned, and blocked under --refresh, which wipes the role",
    async run(stack) {
      await stack.deploy(fargate.program, fargate.before);
      const facts = await deployedFacts(stack);
      const podRole = facts.role("shop-podExecutionRole");

      assertWarned(await stack.preview({ pack: true }), [facts.cluster(), podRole, "--refresh"]);
      assertBlocked(await stack.preview({ pack: true, args: ["--refresh"] }), fargate.blockedBy(facts));

      const update = await stack.up({ args: ["--refresh"] });
      assert.equal(update.code, 0, update.output);
      await assertUnmapped(stack, podRole);
    },
  },
  refreshingUpdate("up --refresh", fargate, { args: ["--refresh"] }),
  refreshingUpdate("options.refresh, with a mutable map,", mutableFargate, {
    project: { options: { refresh: "always" } },
  }),
];

module.exports = { scenarios };
