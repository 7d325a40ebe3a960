// Answers the commands that the guard runs, without a process where it can.
const childProcess = require("node:child_process");
const { EventEmitter } = require("node:events");
const fs = require("node:fs");
const { PassThrough, Readable } = require("node:stream");

const kubectlAnswers = new Map();

/** The rig's kubectl, which runs only where its arguments or the clusters are new. */
function kubectl({ clusters }, args, { cwd, env }) {
  const given = args.map((arg, index) =>
    args[index - 1] === "--kubeconfig" ? fs.readFileSync(arg, "utf8") : arg,
  );
  const held = clusters.map(({ kubernetes }) => [
    kubernetes.endpoint,
    kubernetes.read(),
    kubernetes.objects(),
  ]);
  const key = JSON.stringify([given, env.KUBECONFIG, held]);
  if (!kubectlAnswers.has(key))
    kubectlAnswers.set(key, childProcess.spawnSync("kubectl", args, { cwd, env }));
  return kubectlAnswers.get(key);
}

function childThatGave({ status = 0, stdout, stderr = "" }) {
  const streams = [stdout, stderr].map((text) => Readable.from([Buffer.from(text)], { objectMode: false }));
  const stdio = [new PassThrough(), ...streams];
  const child = Object.assign(new EventEmitter(), {
    stdio,
    stdin: stdio[0],
    stdout: stdio[1],
    stderr: stdio[2],
    exitCode: status,
  });
  child.stdout.on("end", () => setImmediate(() => child.emit("close", status)));
  return child;
}

/**
 * Calls `work` with the stack's folder and variables in the place of this process's own. `pulumi` maps
 * the first word of a command to what it gives.
 */
async function within(stack, { variables, pulumi }, work) {
  const [env, cwd, { spawn }] = [process.env, process.cwd(), childProcess];
  process.env = JSON.parse(JSON.stringify({ ...stack.env, ...variables }));
  process.chdir(stack.dir);
  childProcess.spawn = (program, args, options) =>
    childThatGave(program === "kubectl" ? kubectl(stack.eks, args, options) : pulumi[args[0]]);
  try {
    return await work();
  } finally {
    [process.env, childProcess.spawn] = [env, spawn];
    process.chdir(cwd);
  }
}

module.exports = { within };
