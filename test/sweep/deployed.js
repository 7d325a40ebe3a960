// One of the sweep's stacks, deployed once and put back before each run.
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout } = require("node:timers/promises");
const { fileURLToPath } = require("node:url");
const { start } = require("../rig/processes");
const { REPOSITORY } = require("../support/repository");
const { accessNow, declaredIn } = require("./oracle/access");
const { truthFor } = require("./outcome");

const GATE = path.join(REPOSITORY, "dist/cli/main.js");
const GRANTS = /:Access(Entry|PolicyAssociation)::/;
const NODES = /:(Group|NodeGroup|Instance|Stack|FargateProfile|(EC2)?NodeClass)::/;
const HOLD_MS = 1000;

/** Where the program leaves the order open, the worst one is taken: access comes last, and nodes go last. */
const holdBack = ({ op, urn }) => ({ create: GRANTS, delete: NODES })[op]?.test(urn) && setTimeout(HOLD_MS);

/** The process that runs the programs. It works in the folder of a stack of its own. */
async function startPrograms(rig) {
  const { dir, env } = await rig.newStack();
  const { child, finished, stop } = start("node", [path.join(__dirname, "program.js"), dir], {
    cwd: dir,
    env,
  });
  const failure = finished.then(({ output }) => ({ output }));
  const port = await Promise.race([once(child.stdout, "data"), failure]);
  if (port.output) throw new Error(`The sweep's program did not start:\n${port.output}`);
  return { dir, address: `127.0.0.1:${parseInt(port, 10)}`, stop };
}

function summaryOf({ code, violations, output }) {
  const blocks = violations.filter(({ level }) => level === "mandatory");
  const warnings = violations.flatMap(({ message }) => /^\s*Warning id: (\S+)$/m.exec(message)?.[1] ?? []);
  const said = violations.map(({ policy, message }) => `${policy}: ${message}`);
  const errors = output.split("\n").filter((line) => /^\s*error: /.test(line));
  return {
    code,
    isBlocked: blocks.length > 0,
    isUndecided: warnings.includes("undecided"),
    warnings,
    said,
    errors,
  };
}

class Deployed {
  #name;
  #stack;
  #programs;
  #file;
  #state;
  #restoreAccount;
  #start;

  static async create(name, { rig, programs, vault }) {
    const stack = await rig.newStack();
    Object.assign(stack.env, vault.env);
    const { code, output } = await stack.pulumi(["stack", "change-secrets-provider", vault.url]);
    if (code !== 0) throw new Error(`${name} could not take its secrets provider:\n${output}`);
    const deployed = new Deployed();
    await deployed.#deploy(stack, programs, name);
    return deployed;
  }

  /** The update without the guard. */
  async unguarded(edit) {
    await this.#reset(edit);
    return this.#update();
  }

  /** The preview, the gate, the update and its retry, but for those that could show nothing. */
  async guarded(edit, plain) {
    const options = { pack: true };
    await this.#reset(edit);
    const preview = summaryOf(await this.#stack.preview(options));
    const { code, stdout, stderr } = await this.#stack.run("node", [GATE, "preview"]);
    const gate = { code, said: [stdout || stderr] };
    const isTooLateAnyway = preview.isBlocked && plain.steps.every(({ op }) => op === "delete");
    if (isTooLateAnyway || plain.steps.length === 0) return { preview, gate };
    const update = await this.#update(options);
    const isHalfDone = update.isBlocked && update.steps.length > 0;
    return { preview, gate, update, retry: isHalfDone ? await this.#update(options) : undefined };
  }

  async #deploy(stack, programs, name) {
    [this.#stack, this.#programs, this.#name] = [stack, programs, name];
    const backend = fileURLToPath(stack.env.PULUMI_BACKEND_URL);
    this.#file = path.join(backend, ".pulumi/stacks", stack.project, `${stack.name}.json`);
    stack.writeProject({ runtime: { name: "client", options: { address: programs.address } } });
    this.#write([]);
    const { code, output } = await stack.up();
    if (code !== 0) throw new Error(`${name} did not deploy:\n${output}`);
    this.#state = fs.readFileSync(this.#file);
    this.#restoreAccount = stack.eks.snapshot();
    stack.eks.beforeStep = holdBack;
    this.resources = this.#resources();
    this.components = JSON.parse(fs.readFileSync(path.join(programs.dir, "components.json"), "utf8"));
    this.#start = { ...accessNow(stack.eks), deployers: declaredIn(stack.eks, this.resources).deployers };

    const { harms, doubts } = truthFor({ changes: [] }, { ...this.#seen([]), code });
    if (harms.length + doubts.length > 0) throw new Error(`${name} is not healthy: ${[...harms, ...doubts]}`);
  }

  #resources() {
    return JSON.parse(fs.readFileSync(this.#file, "utf8")).checkpoint.latest.resources;
  }

  #write(edits) {
    fs.writeFileSync(
      path.join(this.#programs.dir, "sweep.json"),
      JSON.stringify({ stack: this.#name, edits }),
    );
  }

  async #reset({ changes }) {
    for (const folder of ["history", "backups", "locks"]) {
      fs.rmSync(path.join(this.#file, "../../..", folder), { recursive: true, force: true });
    }
    fs.writeFileSync(this.#file, this.#state);
    await this.#restoreAccount();
    this.#write(changes);
  }

  #seen(steps) {
    return { start: this.#start, steps, declared: declaredIn(this.#stack.eks, this.#resources()) };
  }

  async #update(options) {
    const { eks } = this.#stack;
    const steps = [];
    const look = (step) => steps.push({ ...step, access: structuredClone(accessNow(eks, this.#start)) });
    const before = structuredClone(accessNow(eks, this.#start));
    eks.on("step", look);
    const result = await this.#stack.up(options).finally(() => eks.off("step", look));
    return { ...summaryOf(result), ...this.#seen(steps), end: steps.at(-1)?.access ?? before };
  }
}

module.exports = { Deployed, startPrograms };
