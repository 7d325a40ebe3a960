// Changes which kubectl a run finds. Each function gives the `env` of a run.
const fs = require("node:fs");
const path = require("node:path");

const rigCommand = (stack, name) =>
  stack.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find(fs.existsSync);
const newFolder = (stack) => fs.mkdtempSync(path.join(stack.dir, "bin-"));

/** The real kubectl, behind a script that counts its starts. */
function countingKubectl(stack) {
  const folder = newFolder(stack);
  const log = path.join(folder, "starts");
  fs.writeFileSync(log, "");
  const script = `#!/bin/sh\nprintf . >> "$KUBECTL_LOG"\nexec "$REAL_KUBECTL" "$@"\n`;
  fs.writeFileSync(path.join(folder, "kubectl"), script, { mode: 0o755 });
  const PATH = [folder, stack.env.PATH].join(path.delimiter);
  return {
    env: { PATH, KUBECTL_LOG: log, REAL_KUBECTL: rigCommand(stack, "kubectl") },
    reads: () => fs.statSync(log).size,
  };
}

function withoutKubectl(stack) {
  const folder = newFolder(stack);
  for (const name of ["aws", "node", "pulumi"])
    fs.symlinkSync(rigCommand(stack, name), path.join(folder, name));
  return { env: { PATH: folder } };
}

module.exports = { countingKubectl, withoutKubectl };
