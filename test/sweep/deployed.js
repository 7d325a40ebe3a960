// One of the sweep's stacks, deployed once by the real engine and put back before each run.
const { accessNow, declaredIn } = require("./oracle/access");
const { truthFor } = require("./outcome");
const { RealEngine } = require("./real-engine");
const { StandInEngine } = require("./stand-in");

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
  #eks;
  #engines;
  #deployment;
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

  /** The update without the guard, on the "real" engine or the "stand-in". */
  async unguarded(edit, engineName) {
    return this.#update(await this.#reset(engineName), edit);
  }

  /** The preview, the gate, the update and its retry, but for those that could show nothing. */
  async guarded(edit, plain, engineName) {
    const engine = await this.#reset(engineName);
    const previews = await engine.preview(this.#programOf(edit));
    const preview = summaryOf(previews.pack);
    const { code, stdout, stderr } = previews.gate;
    const gate = { code, said: [stdout || stderr] };
    const isTooLateAnyway = preview.isBlocked && plain.steps.every(({ op }) => op === "delete");
    if (isTooLateAnyway) return { preview, gate };
    const update = await this.#update(engine, edit, { pack: true });
    const isHalfDone = update.isBlocked && update.steps.length > 0;
    const retry = isHalfDone ? await this.#update(engine, edit, { pack: true }) : undefined;
    return { preview, gate, update, retry };
  }

  async #deploy(stack, programs, name) {
    const real = new RealEngine(stack, programs);
    [this.#eks, this.#name] = [stack.eks, name];
    this.#engines = { real, "stand-in": new StandInEngine(stack) };
    const unchanged = { changes: [] };
    const { code, output } = await real.up(this.#programOf(unchanged));
    if (code !== 0) throw new Error(`${name} did not deploy:\n${output}`);
    this.#deployment = real.deployment;
    this.#restoreAccount = stack.eks.snapshot();
    this.resources = real.deployment.resources;
    this.components = real.components;
    this.#start = { ...accessNow(stack.eks), deployers: declaredIn(stack.eks, this.resources).deployers };

    const again = await this.unguarded(unchanged, "stand-in");
    const { harms, doubts } = truthFor(unchanged, again);
    const faults = [
      ...harms,
      ...doubts,
      ...again.errors,
      ...again.steps.map(({ op, urn }) => `${op} ${urn}`),
    ];
    if (faults.length > 0) throw new Error(`${name} is not healthy and at rest: ${faults}`);
  }

  #programOf({ changes }) {
    return { stack: this.#name, changes };
  }

  async #reset(engineName) {
    const engine = this.#engines[engineName];
    engine.deployment = this.#deployment;
    await this.#restoreAccount();
    return engine;
  }

  async #update(engine, edit, options) {
    const eks = this.#eks;
    const now = () => structuredClone(accessNow(eks, this.#start));
    const steps = [];
    const look = (step) => steps.push({ ...step, access: now() });
    const before = now();
    eks.on("step", look);
    const result = await engine.up(this.#programOf(edit), options).finally(() => eks.off("step", look));
    const declared = declaredIn(eks, engine.deployment.resources);
    return { ...summaryOf(result), start: this.#start, steps, declared, end: steps.at(-1)?.access ?? before };
  }
}

module.exports = { Deployed };
