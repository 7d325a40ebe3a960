// Makes every single edit of a deployed stack from its state alone, and seeded pairs of them.
const { createHash } = require("node:crypto");
const yaml = require("js-yaml");
const { MODES, policyArn } = require("./stacks");

const PAIRS_PER_STACK = 50;
const DOCUMENTS = ["mapRoles", "mapUsers", "kubeconfig"];
// The SDKs write these, not the program. Nothing on the rig reads the rest of a kubeconfig.
const NOT_EDITED = /(^|\.)__|^(apiVersion|kind)$|^kubeconfig\.(?!clusters\[0\]\.cluster\.)/;
const OTHER_VALUES = [
  [/authenticationMode$/, Object.values(MODES)],
  [/(^|accessEntries\.\w+\.)type$/, ["STANDARD", "EC2_LINUX", "EC2"]],
  [/accessScope$/, [{ type: "cluster" }, { type: "namespace", namespaces: ["web"] }]],
  [/policyArn$/, [policyArn("ClusterAdmin"), policyArn("View")]],
  [/^amiType$/, ["AL2023_x86_64_STANDARD", "WINDOWS_CORE_2022_x86_64"]],
  [/^path$/, ["/moved/"]],
];
// These only put the edits in order: those that touch a link of the chain run first.
const OFF_CHAIN_TYPES = /SecurityGroup|RolePolicyAttachment|RandomSuffix/;
const ON_CHAIN_INPUTS =
  /^(name|path|type|data|metadata|spec|immutable|kubeconfig|userName|kubernetesGroups)\b|role|profile|launch|access|computeConfig|(principal|policy)Arn|Mode$|Mutable/i;

const nameOf = ({ urn }) => urn.split("::").at(-1);
const textOf = (path) =>
  path
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`))
    .join("")
    .slice(1);
const chance = (seed, text) => createHash("sha256").update(`${seed} ${text}`).digest().readUInt32BE();

function kindOf(type) {
  if (type.startsWith("pulumi:providers:")) return "Provider";
  return `${type.startsWith("eks:") ? "eks." : ""}${type.split(":").at(-1)}`;
}

/** What a reference to a role or a profile becomes: the same kind of reference to the spare one. */
function sparesOf(resources) {
  const spares = new Map();
  for (const spare of resources.filter((resource) => nameOf(resource) === "spare")) {
    for (const other of resources.filter(({ type }) => type === spare.type)) {
      for (const key of ["arn", "name"]) spares.set(other.outputs[key], spare.outputs[key]);
    }
  }
  return spares;
}

/** The `[label, value]` of each other value that an input is given. */
function otherValues(path, value, spares) {
  const listed = OTHER_VALUES.find(([pattern]) => pattern.test(textOf(path)))?.[1];
  if (listed) {
    const others = listed.filter((other) => (other.type ?? other) !== (value.type ?? value));
    return others.map((other) => [` to ${(other.type ?? other).replace(/^arn:.*\//, "")}`, other]);
  }
  if (value.resource) return [[" to spare", { resource: value.resource.replace(/ .*/, " spare") }]];
  if (typeof value === "boolean") return [["", !value]];
  if (typeof value === "number") return [["", value + 1]];
  if (typeof value !== "string" || DOCUMENTS.includes(path.at(-1))) return [];
  if (["true", "false"].includes(value)) return [["", String(value === "false")]];
  return spares.has(value) && /role|profile|principal/i.test(path.slice(-2).join())
    ? [[" to spare", spares.get(value)]]
    : [["", `${value}-2`]];
}

function* inputEdits(parent, parentPath, spares) {
  for (const [key, value] of Array.isArray(parent) ? parent.entries() : Object.entries(parent)) {
    const path = [...parentPath, key];
    const text = textOf(path);
    if (value === null) continue;
    if (!NOT_EDITED.test(text)) {
      if (!parent.__defaults?.includes(key)) yield { op: "remove", path, label: `remove ${text}` };
      for (const [to, other] of otherValues(path, value, spares)) {
        yield { op: "change", path, value: other, label: `change ${text}${to}` };
      }
      if (Array.isArray(value) && typeof value[0] === "string") {
        yield { op: "change", path: [...path, value.length], value: "added", label: `add to ${text}` };
      }
    }
    const inner = DOCUMENTS.includes(key) ? yaml.load(value) : value;
    if (typeof inner === "object" && !inner.resource) yield* inputEdits(inner, path, spares);
  }
}

/** The resource, and all that depend on it. A state lists a resource after its dependencies. */
function withDependents(resource, resources) {
  const urns = new Set([resource.urn]);
  for (const { urn, dependencies = [], provider = "" } of resources) {
    const used = [...dependencies, provider.slice(0, provider.lastIndexOf("::"))];
    if (used.some((each) => urns.has(each))) urns.add(urn);
  }
  return resources.filter(({ urn }) => urns.has(urn));
}

function singleEdits(stack, state, components) {
  const resources = state.filter((resource) => resource.custom && !/^default(_|$)/.test(nameOf(resource)));
  const spares = sparesOf(resources);
  const deletion = (resource) => {
    const { type, id, urn, outputs } = resource;
    return { op: "delete", type, name: nameOf(resource), outputs: { ...outputs, id, urn } };
  };

  function editsOf({ type, name, inputs = {} }, deletions) {
    const isProvider = kindOf(type) === "Provider";
    const own = [{ op: "rename", label: "rename" }, ...inputEdits(inputs, [], spares)]
      .filter(({ path }) => !(isProvider && path?.[0] === "version"))
      .map(({ label, ...change }) => ({ label, path: change.path, changes: [{ ...change, type, name }] }));
    return [...deletions, ...own].map(({ label, path, changes }) => ({
      name: `${stack}: ${kindOf(type)} ${name}: ${label}`,
      stack,
      changes,
      target: `${kindOf(type)} ${name}`,
      kind: `${kindOf(type)} ${label.replace(/\[\d+\]/g, "[]")}`,
      isOnChain: !OFF_CHAIN_TYPES.test(type) && (!path || ON_CHAIN_INPUTS.test(textOf(path))),
    }));
  }

  function deletionsOf(resource) {
    const all = withDependents(resource, resources).map(deletion);
    const alone = { label: "delete", changes: [deletion(resource)] };
    if (all.length === 1) return [alone];
    // No resource can outlive its provider.
    const first = kindOf(resource.type) === "Provider" ? [] : [alone];
    return [...first, { label: "delete with dependents", changes: all }];
  }

  return [
    ...resources.flatMap((resource) =>
      editsOf({ ...resource, name: nameOf(resource) }, deletionsOf(resource)),
    ),
    ...components.flatMap(({ type, name, inputs }) =>
      editsOf({ type, name, inputs }, [
        { label: "delete", changes: [{ op: "delete", type, name, outputs: {} }] },
      ]),
    ),
  ];
}

const shuffled = (edits, seed) =>
  edits
    .map((edit) => [chance(seed, edit.name), edit])
    .sort(([a], [b]) => a - b)
    .map(([, edit]) => edit);

/** Within the edits that touch the chain, and then within the rest, each kind comes once before any comes again. */
function inOrder(edits, seed) {
  const seen = new Map();
  const turn = (key) => seen.set(key, (seen.get(key) ?? 0) + 1).get(key);
  return shuffled(edits, seed)
    .map((edit) => [turn(`${edit.kind} ${edit.target}`) * 3 + turn(edit.kind), edit])
    .sort(([a, first], [b, second]) => second.isOnChain - first.isOnChain || a - b)
    .map(([, edit]) => edit);
}

/** Pairs of edits on the chain, of two resources. */
function pairsOf(singles, seed) {
  const links = inOrder(singles, `${seed} pairs`).slice(0, PAIRS_PER_STACK * 3);
  const pairs = [];
  while (pairs.length < PAIRS_PER_STACK) {
    const first = links.shift();
    const second = shuffled(links, first.name).find(({ target }) => target !== first.target);
    links.splice(links.indexOf(second), 1);
    const name = `${first.name} + ${second.name.replace(/^.*?: /, "")}`;
    pairs.push({
      ...first,
      name,
      changes: [...first.changes, ...second.changes],
      kind: `pair ${pairs.length % 5}`,
      target: name,
    });
  }
  return pairs;
}

/** Each is `{ name, stack, changes }`. `components` are the library's, with their arguments. */
function editsOf(stack, { resources, components }, seed) {
  const singles = singleEdits(stack, resources, components);
  return [...singles, ...pairsOf(singles, seed)];
}

module.exports = { editsOf, inOrder };
