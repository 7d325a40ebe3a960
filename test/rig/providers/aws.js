// The AWS stand-in. A type without a row in aws-types.js gets an id and an ARN, and updates in place.
const { randomBytes } = require("node:crypto");
const { FUNCTIONS, TYPES, regionalArn } = require("./aws-types");
const { changesOf, withKeptInputs } = require("./replacements");
const { UNKNOWN } = require("./values");

const hex = (length) => randomBytes(length).toString("hex").slice(0, length);
const rowOf = (type) => TYPES[type] ?? {};

// The real provider lists the inputs that it filled in under this key.
const hasGeneratedName = (inputs, nameKey) => inputs.__defaults?.includes(nameKey) ?? false;

function check({ type, name, olds, news }) {
  const { nameKey, defaults, required = [] } = rowOf(type);
  const missing = required.find((key) => !(key in news));
  if (missing) throw new Error(`Missing required property '${missing}'`);
  const filledIn = { ...defaults };
  if (nameKey) filledIn[nameKey] = hasGeneratedName(olds, nameKey) ? olds[nameKey] : `${name}-${hex(7)}`;
  return { ...filledIn, ...news, __defaults: Object.keys(filledIn).filter((key) => !(key in news)) };
}

/** As the real provider does, it deletes first where the program gives the name. */
function diff(resource) {
  const { type, news } = resource;
  const { nameKey } = rowOf(type);
  const { changed, replaces } = changesOf(type, resource);
  const nameIsFixed = nameKey !== undefined && !hasGeneratedName(news, nameKey);
  return { changed, replaces, deleteBeforeReplace: replaces.length > 0 && nameIsFixed };
}

function computedOutputs(type, inputs, id) {
  return rowOf(type).computed?.(inputs, id) ?? { arn: regionalArn(type.split(/[:/]/)[1], id) };
}

function declaredOutputs(type, inputs) {
  return { ...inputs, ...rowOf(type).derived?.(inputs), __defaults: undefined };
}

function invoke({ token }) {
  if (!FUNCTIONS[token])
    throw new Error(`The AWS stand-in has no function ${token}: add it to aws-types.js.`);
  return FUNCTIONS[token];
}

/** The stand-in for one account, whose clusters are those of `eks`, an EksService. */
function awsProvider(eks) {
  async function create({ type, name, news, preview }) {
    const row = rowOf(type);
    const id = row.idPrefix ? `${row.idPrefix}-${hex(17)}` : (news[row.nameKey] ?? `${name}-${hex(7)}`);
    const computed = computedOutputs(type, news, id);
    const declared = declaredOutputs(type, news);
    if (preview) {
      const unknowns = Object.fromEntries(Object.keys(computed).map((key) => [key, UNKNOWN]));
      return { id, outputs: { ...unknowns, ...declared } };
    }
    const outputs = { ...computed, ...declared, id };
    Object.assign(outputs, await row.create?.(eks, outputs));
    eks.resources.set(`${type} ${id}`, { type, outputs });
    return { id, outputs };
  }

  async function update({ type, olds, oldInputs, news, ignoreChanges, preview }) {
    const computedKeys = Object.keys(computedOutputs(type, olds, olds.id));
    const kept = Object.entries(olds).filter(([key]) => computedKeys.includes(key) || !(key in oldInputs));
    const outputs = {
      ...Object.fromEntries(kept),
      ...declaredOutputs(type, withKeptInputs(type, news, { olds, ignoreChanges })),
    };
    if (preview) return outputs;
    await rowOf(type).update?.(eks, outputs, olds);
    eks.resources.set(`${type} ${olds.id}`, { type, outputs });
    return outputs;
  }

  async function remove({ type, id, olds }) {
    await rowOf(type).delete?.(eks, olds);
    eks.resources.delete(`${type} ${id}`);
  }

  /** An import has nothing but the id. A refresh finds out only whether the resource still exists. */
  function read({ type, id, inputs, outputs }) {
    const { find } = rowOf(type);
    if (!find) return { inputs, outputs };
    if (Object.keys(outputs).length > 0)
      return find(eks, `${outputs.clusterName}:${outputs.principalArn}`) && { inputs, outputs };
    const found = find(eks, id);
    return found && { inputs: found, outputs: { ...computedOutputs(type, found, id), ...found, id } };
  }

  return { check, diff, invoke, create, read, update, delete: remove, ...eks.stepHooks };
}

module.exports = { awsProvider };
