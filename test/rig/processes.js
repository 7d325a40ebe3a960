// Child processes that have a time limit and never outlive the rig.
const { spawn, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { onExit } = require("./cleanup");

const DEFAULT_TIMEOUT_MS = 180_000;

/** Pulumi gives each plugin a process group of its own, so killing one group would leave them running. */
function killTree(root) {
  const listing = spawnSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).stdout ?? "";
  const processes = listing.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const tree = [root];
  for (const parent of tree)
    tree.push(...processes.filter(([, ppid]) => ppid === parent).map(([pid]) => pid));
  for (const target of [-root, ...tree]) {
    try {
      process.kill(target, "SIGKILL");
    } catch (error) {
      // macOS answers EPERM for a group that holds only zombies.
      if (error.code !== "ESRCH" && error.code !== "EPERM") throw error;
    }
  }
}

/** Starts a process. `finished` gives its exit code and text; `output` is both streams in order. */
function start(command, args, { cwd, env, input } = {}) {
  // Detached, so that Ctrl-C reaches only the rig, which can then still find the whole tree.
  const child = spawn(command, args, { cwd, env, detached: true });
  const kill = () => {
    if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) killTree(child.pid);
    child.stdout.destroy();
    child.stderr.destroy();
  };
  const forget = onExit(kill);
  const text = { stdout: "", stderr: "", output: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (chunk) => {
      text[stream] += chunk;
      text.output += chunk;
    });
  }
  // A child may exit without reading its input; its exit code tells the story.
  child.stdin.on("error", () => {}).end(input);
  const finished = new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (code, signal) => resolve({ code, signal, ...text }));
  }).finally(forget);
  const stop = async () => {
    kill();
    await finished;
  };
  return { child, finished, stop };
}

/** Runs a process to its end, with any exit code. Rejects when it runs out of time. */
async function run(command, args, { timeoutMs = DEFAULT_TIMEOUT_MS, ...options } = {}) {
  const { finished, stop } = start(command, args, options);
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    void stop();
  }, timeoutMs);
  const result = await finished.finally(() => clearTimeout(timer));
  if (timedOut) {
    throw new Error(`${[command, ...args].join(" ")} took over ${timeoutMs / 1000} s:\n${result.output}`);
  }
  return result;
}

/** Like `run`, but rejects unless the exit code is 0. */
async function runOrThrow(command, args, options) {
  const result = await run(command, args, options);
  if (result.code !== 0) {
    throw new Error(
      `${[command, ...args].join(" ")} ended with ${result.code ?? result.signal}:\n${result.output}`,
    );
  }
  return result;
}

function findOnPath(name) {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((dir) => path.resolve(dir, name))
    .find((file) => fs.existsSync(file) && fs.statSync(file).isFile());
}

module.exports = { findOnPath, run, runOrThrow, start };
