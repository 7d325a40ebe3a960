// `aws-auth-guard preview` against a bare `pulumi preview`, on a small stack whose map gains an administrator.
const assert = require("node:assert/strict");
const { ACCOUNT, assertVerdict, previewGate, program } = require("../cli/on-rig");
const { startRig } = require("../rig");
const { alternate, header, row } = require("./measure");
const { preview } = require("./previews");

const BOUND = 1.25;

async function benchGate({ rounds = 15 }) {
  const rig = await startRig("full", { isStock: true });
  try {
    const stack = await rig.newStack();
    await stack.deploy(program, {});
    stack.write(program, { admins: [`${ACCOUNT}:role/ops`] });
    const times = await alternate(rounds, {
      bare: () => preview(stack),
      async gate() {
        const result = await previewGate(stack);
        assertVerdict(result, 0, []);
        assert.equal(result.clusters[0].observed, true, "The gate did not read the cluster.");
      },
    });
    header("Rounds", "pulumi preview", "aws-auth-guard preview", "Ratio", "Bound");
    row(
      rounds,
      ...["bare", "gate"].map((name) => `${times.of(name).toFixed(2)} s`),
      times.ratio("gate", "bare"),
      BOUND,
    );
  } finally {
    await rig.stop();
  }
}

module.exports = { benchGate };
