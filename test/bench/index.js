// npm run bench -- [PART…] [--sizes 100,2000] [--rounds N]
const os = require("node:os");
const { parseArgs } = require("node:util");
const { benchAudit } = require("./audit");
const { benchAuditLive } = require("./audit-live");
const { benchAws } = require("./aws");
const { benchCheck } = require("./check");
const { benchGate } = require("./gate");
const { benchMemory } = require("./memory");
const { benchPreviews } = require("./previews");
const { benchProfile } = require("./profile");
const { benchScaling } = require("./scaling");
const { benchSideBySide } = require("./side-by-side");

const PARTS = {
  previews: benchPreviews,
  memory: benchMemory,
  gate: benchGate,
  aws: benchAws,
  profile: benchProfile,
  scaling: benchScaling,
  check: benchCheck,
  audit: benchAudit,
  "audit-live": benchAuditLive,
  "side-by-side": benchSideBySide,
};

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { sizes: { type: "string" }, rounds: { type: "string" } },
  });
  const options = { sizes: values.sizes?.split(",").map(Number), rounds: Number(values.rounds) || undefined };
  console.log(`Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}`);
  for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
    if (!PARTS[name]) throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}, not ${name}.`);
    console.log(`\n## ${name}\n`);
    await PARTS[name](options);
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
