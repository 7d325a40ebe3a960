const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const r = require("../support/resources");
const { MAIN, folder, previewOf, save } = require("./support");

const PIDS = path.join(folder, "pids");

/** Ignores SIGINT, and starts a child; `detached` gives it a process group of its own, as a plugin has. */
const hang = (isPlugin) => `
trap '' INT
${isPlugin ? "set -m" : ""}
/bin/sleep 600 &
echo $$ $! > pids.new; /bin/mv pids.new pids
exec /bin/sleep 600`;

function isRunning(pid) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Everything here would wait for longer than the test may take. */
async function interrupt(args, untilReady) {
  const env = { PATH: path.join(folder, "hanging"), AWS_AUTH_GUARD_STATE_TIMEOUT: "600" };
  const child = spawn(process.execPath, [MAIN, ...args, "--output", save("last", "Passed: no findings.\n")], {
    cwd: folder,
    env,
  });
  await untilReady(child);
  child.kill("SIGINT");
  const [stderr, [code]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  assert.deepEqual([code, fs.existsSync(path.join(folder, "last"))], [2, false]);
  assert.match(stderr.join(""), /Interrupted before there was a verdict\.\n$/);
}

describe("Ctrl-C", () => {
  for (const [name, script] of [
    ["a Pulumi that ignores it, and its plugin", `[ "$1" = preview ] || exit 1\n${hang(true)}`],
    ["an export that hangs", `[ "$1" = preview ] && exec /bin/cat unchanged.json\n${hang(false)}`],
  ]) {
    it(`ends preview with exit code 2, and kills ${name}`, async () => {
      fs.rmSync(PIDS, { force: true });
      save("unchanged.json", previewOf(r.stack(), r.stack()));
      save("hanging/pulumi", `#!/bin/bash\n${script}\n`, 0o755);
      await interrupt(["preview"], async () => {
        while (!fs.existsSync(PIDS)) await sleep(20);
      });
      while (fs.readFileSync(PIDS, "utf8").trim().split(" ").some(isRunning)) await sleep(20);
    });
  }

  it("ends check with exit code 2 while it waits on standard input", () =>
    // More than a pipe holds, so the write ends only once the command is reading.
    interrupt(["check", "-"], ({ stdin }) => new Promise((done) => stdin.write(" ".repeat(2 ** 21), done))));

  for (const command of ["check", "audit"]) {
    it(`ends ${command} with exit code 2 while it waits on a named pipe`, async () => {
      const pipe = path.join(folder, `${command}-pipe`);
      execFileSync("mkfifo", [pipe]);
      let writer;
      await interrupt([command, pipe], async () => (writer = await fs.promises.open(pipe, "w")));
      await writer.close();
    });
  }
});
