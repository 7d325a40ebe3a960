// One preview or update: takes a program's registrations in turn, asks the pack, and runs their steps.
const { setImmediate } = require("node:timers/promises");
const { UNKNOWN } = require("../../rig/providers/values");
const { comesLast } = require("../order");
const { startProgram } = require("./monitor");
const { PROVIDER, Providers, isProvider, packageOf } = require("./providers");
const { Steps, providerUrnOf } = require("./steps");

const STACK = "pulumi:pulumi:Stack";
const PROVIDER_OPS = {
  create: "create",
  "create-replacement": "create",
  update: "update",
  delete: "delete",
  "delete-replaced": "delete",
};

const isHeld = ({ op, old, state }) => comesLast({ op: PROVIDER_OPS[op], urn: (state ?? old).urn });

class Run {
  /** Each step that has begun. */
  steps = [];
  errors = [];
  violations = [];
  #stack;
  #deployment;
  #providers;
  #plan;
  #pack;
  #waiting = [];
  /** Lists of steps, whose first has begun and is slow. */
  #underWay = [];
  #defaultProviders = new Set();
  #finished = [];
  #gone = new Set();

  constructor(stack, deployment, { isPreview, pack }) {
    [this.#stack, this.isPreview, this.#pack] = [stack, isPreview, pack];
    // Steps mark the old states.
    this.#deployment = { ...deployment, resources: deployment.resources.map((old) => ({ ...old })) };
    this.#providers = new Providers(stack);
    this.#plan = new Steps(this.#deployment, this.#providers);
  }

  /** The state, as far as the run has come. */
  get deployment() {
    const left = this.#deployment.resources.filter((old) => !this.#gone.has(old));
    return { ...this.#deployment, resources: [...this.#finished, ...left] };
  }

  get isBlocked() {
    return this.violations.some(({ level }) => level === "mandatory");
  }

  async execute(program) {
    const fail = (error) => this.errors.push(error.message);
    // This is how a program fails inside an `apply`. No other listener may hear of it.
    const listeners = process.listeners("unhandledRejection");
    process.removeAllListeners("unhandledRejection").on("unhandledRejection", fail);
    try {
      startProgram(this.#stack, program, this).catch(fail);
      while (await this.#goOn());
      // What a provider has begun, it finishes.
      for (const [step] of this.#underWay) await this.#take(step);
      await setImmediate();
    } finally {
      process.off("unhandledRejection", fail);
      for (const listener of listeners) process.on("unhandledRejection", listener);
    }
    for (const group of this.#isStopped ? [] : this.#plan.deletions()) {
      if (this.#isStopped) break;
      for (const step of group.toSorted((a, b) => isHeld(a) - isHeld(b))) await this.#take(step);
    }
    if (this.#pack && !this.#isStopped) {
      const resources = [...this.#plan.registered.values()].map((state) => this.#withProvider(state));
      this.violations.push(...(await this.#pack.analyzeStack(resources)));
    }
    return this;
  }

  register({ name, version, ...goal }, respond) {
    const { type, parent, custom } = goal;
    const parentType = parent?.split("::")[2];
    const types = parent && parentType !== STACK ? `${parentType}$${type}` : type;
    const urn = `urn:pulumi:${this.#stack.name}::${this.#stack.project}::${types}::${name}`;
    if (isProvider(goal) && version) goal.inputs.version = version;
    const usesDefault = custom && !isProvider(goal) && !goal.provider;
    const defaultUrn = usesDefault ? this.#defaultProvider(packageOf(type), version) : undefined;
    this.#waiting.push({ goal: { ...goal, urn }, defaultUrn, respond });
    return urn;
  }

  setOutputs(urn, outputs) {
    this.#plan.registered.get(urn).outputs = outputs;
  }

  invoke(call, { provider, version }) {
    if (!provider) this.#defaultProvider(packageOf(call.token), version);
    if (call.token !== "pulumi:pulumi:getResource") return this.#providers.invoke(call);
    const { urn, id = "", outputs = {} } = this.#plan.registered.get(call.args.urn);
    return { urn, id, state: outputs };
  }

  /** A preview goes on past a violation. */
  get #isStopped() {
    return this.errors.length > 0 || (this.isBlocked && !this.isPreview);
  }

  #defaultProvider(name, version) {
    const goal = {
      type: PROVIDER + name,
      name: version ? `default_${version.replace(/\W/g, "_")}` : "default",
    };
    const urn = `urn:pulumi:${this.#stack.name}::${this.#stack.project}::${goal.type}::${goal.name}`;
    if (!this.#defaultProviders.has(urn))
      this.register({ ...goal, version, custom: true, inputs: {}, ignoreChanges: [] }, () => {});
    this.#defaultProviders.add(urn);
    return urn;
  }

  #withProvider(state) {
    return { ...state, provider: this.#plan.registered.get(providerUrnOf(state)) };
  }

  /** Does the next thing, and tells whether there was one. Registrations too come in the worst order. */
  async #goOn() {
    const firstOrdinary = () => this.#waiting.findIndex(({ goal }) => !comesLast({ op: "create", ...goal }));
    // A program has no timers, so after one turn it has done all that it can.
    if (firstOrdinary() < 0) await setImmediate();
    if (this.#isStopped) return false;
    const [next] = this.#waiting.splice(Math.max(firstOrdinary(), 0), 1);
    if (next) await this.#takeAll(await this.#stepsOf(next));
    else if (this.#underWay.length > 0) await this.#takeAll(this.#underWay.shift(), { isDue: true });
    else return false;
    return true;
  }

  async #stepsOf({ goal, defaultUrn, respond }) {
    if (defaultUrn) goal.provider = `${defaultUrn}::${this.#plan.registered.get(defaultUrn).id ?? UNKNOWN}`;
    let state;
    try {
      state = this.#plan.check(goal);
    } catch (error) {
      this.errors.push(error.message);
      return [];
    }
    const { deleteBeforeReplace } = goal;
    if (this.#pack)
      this.violations.push(
        ...(await this.#pack.analyze({ ...this.#withProvider(state), deleteBeforeReplace })),
      );
    try {
      return this.#isStopped ? [] : this.#plan.of(goal, state).map((step) => ({ ...step, respond }));
    } catch (error) {
      this.errors.push(error.message);
      return [];
    }
  }

  async #takeAll(steps, { isDue } = {}) {
    for (const [index, step] of steps.entries()) {
      if (this.#isStopped) return;
      if (!this.isPreview && isHeld(step) && !(isDue && index === 0))
        return void this.#underWay.push(steps.slice(index));
      await this.#take(step);
    }
  }

  async #take(step) {
    const { op, old, state, isFirst, respond } = step;
    this.steps.push({ ...step, old: old && { ...old }, state: state && { ...state } });
    if (op === "replace") return;
    try {
      const config = this.#plan.configOf(state ?? old);
      const { id, outputs } =
        op === "same" ? old : await this.#providers.apply(PROVIDER_OPS[op], step, config, this.isPreview);
      if (state) this.#finished.push(Object.assign(state, { id, outputs }));
    } catch (error) {
      return void this.errors.push(error.message);
    }
    if (isFirst) old.pendingReplacement = true;
    else if (op === "create-replacement" && !old.pendingReplacement) old.delete = true;
    else this.#gone.add(old);
    if (state) respond(state);
  }
}

module.exports = { Run };
