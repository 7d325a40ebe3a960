// Runs one command of the publishing, and turns its failure into advice.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const os = require("node:os");

let running;
let interruption;

/** A failure whose message says all that the user needs. */
class StepError extends Error {
  constructor(message, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** From now on a signal fails the current step rather than ending this process, which can then clean up. */
function stopStepsOnSignal() {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      interruption = signal;
      running?.kill(signal);
    });
  }
}

async function exitCodeOf(child) {
  running = child;
  const [code] = await once(child, "close");
  if (interruption) throw new StepError("Interrupted.", 128 + os.constants.signals[interruption]);
  return code;
}

/** Gives the command's stdout, unless `showOutput` has passed it on. */
async function runStep({ title, command: [program, ...args], cwd, showOutput = false, cure = "" }) {
  console.error(`${title}...`);
  const child = spawn(program, args, {
    cwd,
    stdio: ["ignore", showOutput ? "inherit" : "pipe", "inherit"],
    // On Windows npm is a batch file.
    shell: program === "npm" && process.platform === "win32",
  });
  let stdout = "";
  child.stdout?.setEncoding("utf8").on("data", (chunk) => (stdout += chunk));
  const code = await exitCodeOf(child).catch((error) => {
    throw error.code === "ENOENT" ? new StepError(`\`${program}\` is not on PATH.`) : error;
  });
  if (code !== 0) throw new StepError(`${title} failed. ${cure}`.trim());
  return stdout;
}

module.exports = { StepError, runStep, stopStepsOnSignal };
