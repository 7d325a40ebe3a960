// The rig's stand-in providers, called as the engine's client calls a plugin.
const { randomUUID } = require("node:crypto");
const { isDeepStrictEqual } = require("node:util");
const { awsProvider } = require("../../rig/providers/aws");
const { eksPlugin } = require("../../rig/providers/eks-plugin");
const { kubernetesProvider } = require("../../rig/providers/kubernetes");
const { DEFAULTS } = require("../../rig/providers/serve");
const { SIGNATURE_KEY, UNKNOWN, hasUnknown } = require("../../rig/providers/values");

const PROVIDER = "pulumi:providers:";

const isProvider = ({ type }) => type.startsWith(PROVIDER);
const packageOf = (type) => type.replace(PROVIDER, "").split(":")[0];
const nameOf = ({ urn }) => urn.split("::").at(-1);
/** Neither a provider nor a policy is shown a resource, only its ID. */
const asId = (value) => (value?.[SIGNATURE_KEY] && value.urn ? (value.id ?? value.urn) || UNKNOWN : value);
const overTheWire = (value) => JSON.parse(JSON.stringify(value, (_, item) => asId(item)));

/** Each method takes a resource's states, and `config`: the inputs of its provider. */
class Providers {
  #standIns;

  constructor({ eks, env }) {
    this.#standIns = { aws: awsProvider(eks), eks: eksPlugin, kubernetes: kubernetesProvider(eks, env) };
  }

  invoke(call) {
    return this.#of(call.token).invoke(call);
  }

  check(state, config, news, olds = {}) {
    if (!config || hasUnknown(config)) return news;
    return overTheWire(
      this.#of(state.type).check({ type: state.type, name: nameOf(state), config, olds, news }),
    );
  }

  /** Gives `{ isChanged, replaces, deleteBeforeReplace }`. */
  diff(old, { type, custom, inputs: news, ignoreChanges = [] }, config) {
    const { inputs: oldInputs = {}, outputs: olds = {} } = old;
    if (!custom) return { isChanged: !isDeepStrictEqual(oldInputs, news), replaces: [] };
    // A provider whose settings are unknown is asked nothing.
    if (hasUnknown(config)) return { isChanged: true, replaces: [] };
    const standIn = this.#of(type);
    const {
      changed,
      replaces = [],
      deleteBeforeReplace,
    } = isProvider(old)
      ? standIn.diffConfig({ olds, news })
      : standIn.diff({ type, name: nameOf(old), config, olds, oldInputs, news, ignoreChanges });
    return { isChanged: changed.length > 0, replaces, deleteBeforeReplace };
  }

  /** Takes the step, or only predicts it. Gives the resource's `id` and `outputs`. */
  async apply(op, { old, state }, config, preview) {
    const { type, urn, custom, id, inputs: news, ignoreChanges } = state ?? old;
    const oldId = op === "create" ? undefined : old.id;
    if (!custom || (preview && (op === "delete" || hasUnknown(config)))) return { id: oldId, outputs: {} };
    if (isProvider({ type })) return { id: oldId ?? (preview ? undefined : randomUUID()), outputs: news };
    const standIn = this.#of(type);
    const olds = { olds: old?.outputs ?? {}, oldInputs: old?.inputs ?? {} };
    try {
      const resource = { type, name: nameOf({ urn }), id, config, news, ignoreChanges, preview, ...olds };
      const result = overTheWire((await standIn[op](resource)) ?? {});
      return op === "create"
        ? { ...result, id: preview ? undefined : result.id }
        : { id: oldId, outputs: result };
    } finally {
      if (!preview) standIn.afterStep({ op, urn });
    }
  }

  #of(type) {
    return { ...DEFAULTS, ...this.#standIns[packageOf(type)] };
  }
}

module.exports = { PROVIDER, Providers, asId, isProvider, nameOf, packageOf };
