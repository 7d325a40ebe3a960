// Two previews at the same moment, each on a core of its own. A shared machine changes speed from one
// minute to the next by more than the pack costs, and this way both previews meet the same speed.
const fs = require("node:fs");
const { startRig } = require("../rig");
const { header, row, together } = require("./measure");
const { deploy, EMPTY_PACK, GUARD_PACK, packOf, preview, roundsFor } = require("./previews");

const COMPARISONS = [
  // The floor against itself shows how much of a ratio is noise.
  { eks: false, other: "empty" },
  { eks: false, other: "guard" },
  { eks: true, other: "guard" },
];

/** A container's cores need not start at 0. */
function twoCores() {
  const status = process.platform === "linux" ? fs.readFileSync("/proc/self/status", "utf8") : "";
  const [, first, separator, next] = /^Cpus_allowed_list:\s*(\d+)([-,])(\d+)/m.exec(status) ?? [];
  if (!first) throw new Error("The part side-by-side needs Linux and two cores.");
  return [Number(first), separator === "-" ? Number(first) + 1 : Number(next)];
}

async function benchSideBySide({ sizes = [100, 2000], rounds }) {
  const cores = twoCores();
  const rig = await startRig("full", { isStock: true });
  try {
    header("Resources", "EKS", "Rounds", "Pack", "Pack ÷ empty");
    for (const size of sizes) {
      for (const { eks, other } of COMPARISONS) {
        const stack = await rig.newStack();
        await deploy(stack, size, eks);
        const packs = {
          empty: packOf(stack, "empty", EMPTY_PACK),
          guard: packOf(stack, "aws-auth-guard", GUARD_PACK),
        };
        const count = rounds ?? roundsFor(size);
        const times = await together(count, {
          floor: (place) => preview(stack, { packs: [packs.empty], core: cores[place] }),
          other: (place) => preview(stack, { packs: [packs[other]], core: cores[place] }),
        });
        row(size, eks ? "yes" : "no", count, other, times.ratio("other", "floor"));
        await stack.close();
      }
    }
  } finally {
    await rig.stop();
  }
}

module.exports = { benchSideBySide };
