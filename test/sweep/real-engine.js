// Runs a stack of the sweep with the Pulumi CLI. The pack and the gate are processes of their own, as a user's are.
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout } = require("node:timers/promises");
const { fileURLToPath } = require("node:url");
const { start } = require("../rig/processes");
const { REPOSITORY } = require("../support/repository");
const { comesLast } = require("./order");

const GATE = path.join(REPOSITORY, "dist/cli/main.js");
const HOLD_MS = 1000;

/** The process that runs the programs. It works in the folder of a stack of its own. */
async function startPrograms(rig) {
  const { dir, env } = await rig.newStack();
  const server = path.join(__dirname, "program-server.js");
  const { child, finished, stop } = start("node", [server, dir], { cwd: dir, env });
  const failure = finished.then(({ output }) => ({ output }));
  const port = await Promise.race([once(child.stdout, "data"), failure]);
  if (port.output) throw new Error(`The sweep's program did not start:\n${port.output}`);
  return { dir, address: `127.0.0.1:${parseInt(port, 10)}`, stop };
}

class RealEngine {
  #stack;
  #programs;
  #file;

  constructor(stack, programs) {
    [this.#stack, this.#programs] = [stack, programs];
    const backend = fileURLToPath(stack.env.PULUMI_BACKEND_URL);
    this.#file = path.join(backend, ".pulumi/stacks", stack.project, `${stack.name}.json`);
    stack.writeProject({ runtime: { name: "client", options: { address: programs.address } } });
  }

  get deployment() {
    return this.#read().checkpoint.latest;
  }

  set deployment(latest) {
    for (const folder of ["history", "backups", "locks"]) {
      fs.rmSync(path.join(this.#file, "../../..", folder), { recursive: true, force: true });
    }
    const saved = this.#read();
    fs.writeFileSync(this.#file, JSON.stringify({ ...saved, checkpoint: { ...saved.checkpoint, latest } }));
  }

  /** The library's components, with their arguments, in the last program that had no changes. */
  get components() {
    return JSON.parse(fs.readFileSync(path.join(this.#programs.dir, "components.json"), "utf8"));
  }

  /** Gives the preview with the `pack`, and the `gate`'s. */
  async preview(program) {
    this.#write(program);
    const pack = await this.#stack.preview({ pack: true });
    return { pack, gate: await this.#stack.run("node", [GATE, "preview"]) };
  }

  up(program, options) {
    this.#write(program);
    this.#stack.eks.beforeStep = (step) => comesLast(step) && setTimeout(HOLD_MS);
    return this.#stack.up(options);
  }

  #read() {
    return JSON.parse(fs.readFileSync(this.#file, "utf8"));
  }

  #write(program) {
    fs.writeFileSync(path.join(this.#programs.dir, "sweep.json"), JSON.stringify(program));
  }
}

module.exports = { RealEngine, startPrograms };
