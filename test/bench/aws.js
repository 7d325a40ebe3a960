// What asking AWS adds to a preview. Both variants read the live map, so the difference is AWS alone.
const assert = require("node:assert/strict");
const { arnOf, platform, runner } = require("../e2e/support/platform");
const { startRig } = require("../rig");
const { assertSilent } = require("../rig/scenarios/support/assertions");
const { alternate, header, row } = require("./measure");

const DELAY_MS = 30;
const ADMINISTRATOR = {
  "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy": { type: "cluster" },
};
const DEPLOYED = { mode: "API_AND_CONFIG_MAP", mapped: [], admins: ["person-0"] };

async function benchAws({ sizes = [40, 100], rounds = 9 }) {
  const rig = await startRig("light", { isStock: true });
  try {
    const stack = await rig.newStack();
    const { aws } = stack;
    await stack.deploy(platform, DEPLOYED);
    const run = runner(() => stack, DEPLOYED);
    const previewOf = (changes, leastCalls) => async () => {
      aws.reset();
      aws.delayMs = DELAY_MS;
      assertSilent(await run("preview", changes));
      assert.ok(leastCalls ? aws.calls.length >= leastCalls : aws.calls.length === 0, String(aws.calls));
      return { calls: aws.calls.length };
    };
    header("Access entries", "Calls", "Asks nothing", "Asks", "Asks ÷ nothing");
    let entries = 0;
    for (const size of sizes) {
      while (entries < size)
        await aws.addAccessEntry(arnOf(`person-${entries++}`), { policies: ADMINISTRATOR });
      const times = await alternate(rounds, {
        quiet: previewOf({ admins: ["person-0", "person-1"] }),
        // The switch asks the most: every entry, its policies, and all the nodes.
        asking: previewOf({ mode: "API", mapped: undefined }, 2 * size),
      });
      const seconds = ["quiet", "asking"].map((name) => `${times.of(name).toFixed(1)} s`);
      row(size, times.of("asking", "calls"), ...seconds, times.ratio("asking", "quiet"));
    }
  } finally {
    await rig.stop();
  }
}

module.exports = { benchAws };
