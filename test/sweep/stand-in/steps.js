// Which steps a run takes, after pkg/resource/deploy/step_generator.go of pulumi/pulumi. It knows the
// resource options that the sweep's stacks use, and no others.
const { UNKNOWN } = require("../../rig/providers/values");

const providerUrnOf = ({ provider }) => provider?.slice(0, provider.lastIndexOf("::"));
const isDefault = (urn) => /::default(_[^:]*)?$/.test(urn);

/** Before 3.151 the engine replaced a resource whenever it was given another provider. */
const isOldEngine = ({ manifest }) => Number(manifest.version.split(".")[1]) < 151;

/** `inputs`, with the old value at a path that is ignored. */
function ignoring(olds, inputs, [key, ...rest]) {
  if (rest.length === 0) return { ...inputs, [key]: olds?.[key] };
  return inputs[key] ? { ...inputs, [key]: ignoring(olds?.[key], inputs[key], rest) } : inputs;
}

/** A step is `{ op, old, state, reasons }`, where `state` is the new one. */
class Steps {
  /** By URN, the new state of each resource that has been registered. */
  registered = new Map();
  #olds;
  #providers;
  #comparesProviders;
  /** What went ahead of a resource that it depends on, with the inputs that made it. */
  #deletedFirst = new Map();

  constructor({ manifest, resources }, providers) {
    [this.#olds, this.#providers] = [resources, providers];
    this.#comparesProviders = !isOldEngine({ manifest });
  }

  /** The inputs of the provider that a state names. */
  configOf(state) {
    const urn = providerUrnOf(state);
    const isNamed = (each) => each?.urn === urn && state.provider === `${urn}::${each.id ?? UNKNOWN}`;
    return urn && ([this.registered.get(urn), ...this.#olds].find(isNamed).inputs ?? {});
  }

  /** The state that policies are shown: with the inputs as its provider has checked them. */
  check(goal) {
    if (this.registered.has(goal.urn)) throw new Error(`Duplicate resource URN '${goal.urn}'`);
    const old = this.#oldOf(goal.urn);
    const olds = this.#deletedFirst.has(old) ? undefined : old?.inputs;
    const ignored = olds ? goal.ignoreChanges.map((path) => path.split(".")) : [];
    const news = ignored.reduce((inputs, path) => ignoring(olds, inputs, path), goal.inputs);
    const state = { ...goal, inputs: this.#providers.check(goal, this.configOf(goal), news, olds) };
    // The engine does not store this option.
    delete state.deleteBeforeReplace;
    this.registered.set(state.urn, state);
    return state;
  }

  /** The steps of one registration, which run in this order. */
  of(goal, state) {
    const old = this.#oldOf(state.urn);
    const step = (op, reasons) => ({ op, old, state, reasons });
    if (!old) return [step("create")];
    const recreation = (reasons) => [step("replace", reasons), step("create-replacement", reasons)];
    if (this.#deletedFirst.has(old)) return recreation(this.#deletedFirst.get(old));

    const { isChanged, replaces, deleteBeforeReplace } = this.#hasMoved(old, state)
      ? { replaces: ["provider"] }
      : this.#providers.diff(old, state, this.configOf(state));
    if (replaces.length === 0 && !old.pendingReplacement) return [step(isChanged ? "update" : "same")];

    state.inputs = this.#providers.check(state, this.configOf(state), goal.inputs);
    if (!old.pendingReplacement && !(goal.deleteBeforeReplace ?? deleteBeforeReplace))
      return recreation(replaces).reverse();
    const deletions = [old, ...this.#dependentsReplacedWith(old)]
      .filter((each) => !each.pendingReplacement)
      .map((each) => ({ op: "delete-replaced", old: each, isFirst: true }));
    return [...deletions.reverse(), ...recreation(replaces)];
  }

  /** The deletions that end a run, in groups that run one after another. */
  deletions() {
    let left = this.#olds.filter(
      (old) => (old.delete || !this.registered.has(old.urn)) && !old.pendingReplacement,
    );
    const groups = [];
    while (left.length > 0) {
      const urns = new Set(left.map(({ urn }) => urn));
      const uses = (old) => [old.parent, providerUrnOf(old), ...(old.dependencies ?? [])];
      const group = left.filter((old) => !uses(old).some((urn) => urns.has(urn)));
      groups.unshift(group.map((old) => ({ op: old.delete ? "delete-replaced" : "delete", old })));
      left = left.filter((old) => !group.includes(old));
    }
    return groups;
  }

  #oldOf(urn) {
    return this.#olds.find((old) => old.urn === urn && !old.delete);
  }

  #hasMoved(old, state) {
    if (old.provider === state.provider) return false;
    const [from, to] = [old, state].map(providerUrnOf);
    if (!this.#comparesProviders && !(isDefault(from) && isDefault(to))) return true;
    const deployed = this.#olds.find(({ urn }) => urn === from);
    return this.#providers.diff(deployed, this.registered.get(to)).replaces.length > 0;
  }

  /** Those that would be replaced if what they take from the `root`, or from one another, were to change. */
  #dependentsReplacedWith(root) {
    const urns = new Set([root.urn]);
    const dependents = [];
    for (const old of this.#olds.slice(this.#olds.indexOf(root) + 1)) {
      if (!old.custom || this.registered.has(old.urn) || this.#deletedFirst.has(old)) continue;
      const taken = Object.keys(old.inputs ?? {}).filter((key) =>
        old.propertyDependencies?.[key]?.some((urn) => urns.has(urn)),
      );
      const inputs = { ...old.inputs, ...Object.fromEntries(taken.map((key) => [key, UNKNOWN])) };
      const reasons =
        taken.length > 0 ? this.#providers.diff(old, { ...old, inputs }, this.configOf(old)).replaces : [];
      if (reasons.length === 0 && !urns.has(providerUrnOf(old))) continue;
      urns.add(old.urn);
      dependents.push(old);
      this.#deletedFirst.set(old, reasons);
    }
    return dependents;
  }
}

module.exports = { Steps, isDefault, isOldEngine, providerUrnOf };
