// Starting Node for programs and packs is over half of a scenario's work. This shortens it.
const fs = require("node:fs");

const PRELOADS = ["./code-cache", "./lean-sdk"];

/** The variables for a rig's processes, which keep their compiled code in the new folder `cache`. */
function quickStart(cache) {
  fs.mkdirSync(cache);
  return {
    NODE_OPTIONS: PRELOADS.map((file) => `--require ${JSON.stringify(require.resolve(file))}`).join(" "),
    RIG_CODE_CACHE: cache,
    // Node reads them at start-up, and only npm needs them.
    NODE_EXTRA_CA_CERTS: undefined,
  };
}

module.exports = { quickStart };
