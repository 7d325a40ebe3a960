// The peak memory of the pack's process. One preview loads an empty pack and this one, so both get the same calls.
const fs = require("node:fs");
const path = require("node:path");
const { startRig } = require("../rig");
const { header, row } = require("./measure");
const { deploy, EMPTY_PACK, GUARD_PACK, packOf, preview } = require("./previews");

/** The pack notes its peak as it goes, because the engine kills it. */
function meteredPack(stack, name, source) {
  const log = path.join(stack.dir, "..", `${name}-peak.txt`);
  const meter = `require("fs").appendFileSync(${JSON.stringify(log)}, process.resourceUsage().maxRSS + "\\n")`;
  return {
    folder: packOf(stack, name, `setInterval(() => ${meter}, 25);\n${source}`),
    mebibytes: () => Number(fs.readFileSync(log, "utf8").split("\n").at(-2)) / 1024,
  };
}

async function benchMemory({ sizes = [20_000] }) {
  const rig = await startRig("full", { isStock: true });
  try {
    header("Resources", "EKS", "Empty pack", "Guard", "Guard ÷ empty");
    for (const size of sizes) {
      for (const eks of [false, true]) {
        const stack = await rig.newStack();
        await deploy(stack, size, eks);
        const packs = [
          meteredPack(stack, "empty", EMPTY_PACK),
          meteredPack(stack, "aws-auth-guard", GUARD_PACK),
        ];
        await preview(stack, { packs: packs.map(({ folder }) => folder) });
        const [empty, guard] = packs.map(({ mebibytes }) => mebibytes());
        const peaks = [empty, guard].map((peak) => `${Math.round(peak)} MiB`);
        row(size, eks ? "yes" : "no", ...peaks, (guard / empty).toFixed(2));
        await stack.close();
      }
    }
  } finally {
    await rig.stop();
  }
}

module.exports = { benchMemory };
