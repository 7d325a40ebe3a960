// Takes a reported outage's edit through a pack that remediates.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { assertVerdict, runGate } = require("../../../cli/on-rig");
const { assertBlocked, assertEveryNodeRoleMapped, assertWarned, deployedFacts } = require("./assertions");

const BOTH = { "aws-auth-no-replace": "remediate", "aws-auth-node-roles-mapped": "remediate" };
const writesOf = ({ steps }) =>
  steps.filter(({ op }) => op !== "same" && op !== "refresh").map(({ op, type }) => `${op} ${type}`);

/** Declares the tests. They share one stack, and each goes on from the last. */
function remediates(stackOf, { name, program, before: deployed, change }, { role, config, isThorough }) {
  describe(name, () => {
    const options = { pack: true, config };
    let stack;
    let warning;
    let original;
    const gate = (...args) => runGate(stack, ["preview", "--config", "policy.json", "--", ...args]);

    before(async () => {
      stack = await stackOf();
      await stack.deploy(program, deployed);
      fs.writeFileSync(path.join(stack.dir, "policy.json"), JSON.stringify(config));
      original = { uid: (await stack.liveMap()).uid, roles: await stack.liveRoles() };
      warning = ["Warning id: remediated", "enableConfigMapMutable", (await deployedFacts(stack)).role(role)];
      stack.write(program, change);
    });

    it("passes the gate under the same configuration", async () => {
      assertVerdict(await gate(), 0, ["warning remediated"]);
    });

    it("lands the edit in place, with nothing lost", async () => {
      assertWarned(await stack.up(options), warning);
      assert.equal((await stack.liveMap()).uid, original.uid);
      await assertEveryNodeRoleMapped(stack);
      const roles = await stack.liveRoles();
      assert.equal(roles.length, original.roles.length + 1);
      for (const entry of original.roles)
        assert.deepEqual(
          roles.find(({ rolearn }) => rolearn === entry.rolearn),
          entry,
        );
    });

    it("changes nothing in a second run, which warns again", async () => {
      const again = await stack.up({ ...options, args: isThorough ? ["--refresh"] : [] });
      assertWarned(again, warning);
      assert.deepEqual(writesOf(again), []);
    });

    it("still passes the gate, whose own preview now plans a replacement", async () => {
      assertVerdict(await gate(...(isThorough ? ["--refresh"] : [])), 0, ["warning remediated"]);
    });

    if (!isThorough) return;
    it("blocks a forced replacement, and so does the gate", async () => {
      const { resources } = (await stack.exportState()).deployment;
      const args = ["--replace", resources.find(({ id }) => id === "kube-system/aws-auth").urn];
      // The engine makes a replacement from the program's own inputs, which lack the kept entry.
      const blocked = { "aws-auth-no-replace": ["--replace"], "aws-auth-node-roles-mapped": [] };
      assertBlocked(await stack.preview({ ...options, args }), blocked);
      const { code, findings, output } = await gate(...args);
      assert.equal(code, 1, output);
      assert.match(findings.find(({ policy }) => policy === "aws-auth-no-replace").message, /--replace/);
    });
  });
}

module.exports = { BOTH, remediates };
