// What asking AWS adds to a preview, counted in start-ups of the real AWS CLI, which talks to moto.
const assert = require("node:assert/strict");
const { arnOf, platform, runner } = require("../e2e/support/platform");
const { startRig } = require("../rig");
const { assertSilent } = require("../rig/scenarios/support/assertions");
const { alternate, header, row } = require("./measure");

const GROUPS = [5, 50];
const DEPLOYED = { mode: "API_AND_CONFIG_MAP", mapped: ["pool", "retired"], admins: ["ops"] };

async function benchAws({ rounds = 5 }) {
  const rig = await startRig("light", { isStock: true });
  try {
    const stack = await rig.newStack();
    const { aws } = stack;
    await stack.deploy(platform, DEPLOYED);
    const run = runner(() => stack, DEPLOYED);
    const previewOf = (changes) => async () => {
      aws.reset();
      assertSilent(await run("preview", changes));
      return { calls: aws.calls.length };
    };
    header("Managed groups", "Calls", "One call alone", "Preview", "Preview that asks", "Calls' worth added");
    let groups = 0;
    for (const count of GROUPS) {
      while (groups < count)
        await aws.addManagedGroup(`pool-${groups++}`, arnOf("pool"), { cluster: "shop" });
      const times = await alternate(rounds, {
        call: async () => assert.equal((await stack.run("aws", ["sts", "get-caller-identity"])).code, 0),
        // Both write the map. Only dropping a role needs the account.
        quiet: previewOf({ admins: ["ops", "sre"] }),
        asking: previewOf({ mapped: ["pool"] }),
      });
      const [call, quiet, asking] = ["call", "quiet", "asking"].map((name) => times.of(name));
      const seconds = [call, quiet, asking].map((time) => `${time.toFixed(1)} s`);
      row(count, times.of("asking", "calls"), ...seconds, ((asking - quiet) / call).toFixed(1));
    }
  } finally {
    await rig.stop();
  }
}

module.exports = { benchAws };
