// Undoes whatever the rig started, however this process ends.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const pending = new Set();
let listening = false;

function listen() {
  listening = true;
  // Newest first, so that a process is gone before its folder is.
  process.on("exit", () => [...pending].reverse().forEach((undo) => undo()));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => process.exit(128 + os.constants.signals[signal]));
  }
}

/** Runs the synchronous `undo` at exit, unless the returned function has cancelled it. */
function onExit(undo) {
  if (!listening) listen();
  pending.add(undo);
  return () => pending.delete(undo);
}

/** A new folder that lasts until `remove()` or exit, unless `keep()` is called. */
function temporaryFolder(prefix = path.join(os.tmpdir(), "aws-auth-rig-")) {
  const dir = fs.realpathSync(fs.mkdtempSync(prefix));
  const remove = () => {
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    keep();
  };
  const keep = onExit(remove);
  return { dir, remove, keep };
}

module.exports = { onExit, temporaryFolder };
