// A refresh finds the entry that EKS wrote, so even an unchanged program then writes the map without it.
const assert = require("node:assert/strict");
const [fargate] = require("./fargate-role-wiped").outages;
const { assertBlocked, assertUnmapped, assertWarned, deployedFacts } = require("./support/assertions");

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
];

module.exports = { scenarios };
