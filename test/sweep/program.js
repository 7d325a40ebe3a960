// The sweep's programs, with edits, for a process that runs one after another.
const childProcess = require("node:child_process");
const { createRequire } = require("node:module");
const path = require("node:path");
const yaml = require("js-yaml");
const { STACKS } = require("./stacks");

const deleted = new WeakSet();
const resources = new Map();
let pulumi;
let edits = [];

/** A document that was edited, in the style of the text that it came from. */
const written = (document, text) => (/^[[{]/.test(text) ? JSON.stringify(document) : yaml.dump(document));

/** `inputs` with `value` at `keys`, or with nothing there. What is unknown stays unknown. */
function edited(inputs, [key, ...keys], value) {
  if (key === undefined) return value;
  if (pulumi.Output.isInstance(inputs) || inputs instanceof Promise) {
    return pulumi.output(inputs).apply((known) => edited(known, [key, ...keys], value));
  }
  if (typeof inputs === "string") return written(edited(yaml.load(inputs), [key, ...keys], value), inputs);
  const item = edited(inputs?.[key], keys, value);
  if (!Array.isArray(inputs)) return { ...inputs, [key]: item };
  return item === undefined ? inputs.toSpliced(key, 1) : inputs.toSpliced(key, 1, item);
}

function apply(type, name, inputs) {
  const result = { name, inputs };
  for (const edit of edits.filter((each) => each.type === type && each.name === name)) {
    const value = edit.value?.resource ? resources.get(edit.value.resource) : edit.value;
    if (edit.op === "rename") result.name += "-renamed";
    else if (edit.op === "delete") result.leftBehind = edit.outputs;
    else result.inputs = edited(result.inputs, edit.path, value);
  }
  return result;
}

/** What still refers to a deleted resource has its values as literals. */
function leaveOut(resource, parent, inputs, outputs) {
  for (const key of ["id", "urn", ...Object.keys(inputs)]) resource[key] = pulumi.output(outputs[key]);
  parent?.__childResources?.delete(resource);
  deleted.add(resource);
}

/** A transformation can neither rename nor drop a resource, so edits are made where the SDK registers one. */
function editRegistrations(runtime) {
  const { registerResource } = runtime;
  runtime.registerResource = (
    resource,
    parent,
    type,
    name,
    isCustom,
    isRemote,
    depend,
    inputs,
    options,
    ...rest
  ) => {
    const after = isCustom ? apply(type, name, inputs) : { name, inputs };
    resources.set(`${type} ${name}`, resource);
    if (after.leftBehind) return leaveOut(resource, parent, inputs, after.leftBehind);
    const surviving = (all) => [all].flat().filter((each) => !deleted.has(each));
    const dependsOn = options.dependsOn && pulumi.output(options.dependsOn).apply(surviving);
    const edit = [after.name, isCustom, isRemote, depend, after.inputs, { ...options, dependsOn }];
    return registerResource(resource, parent, type, ...edit, ...rest);
  };
}

/** @pulumi/eks asks kubectl and aws for their versions in every run. */
function rememberVersions() {
  const { execSync } = childProcess;
  const known = {};
  childProcess.execSync = (command, options) =>
    /^\w+ (--)?version/.test(command)
      ? (known[command] ??= execSync(command, options))
      : execSync(command, options);
}

/** A component's arguments as JSON, which no state holds. */
function describe(value) {
  if (pulumi.Resource.isInstance(value))
    return { resource: [...resources].find(([, each]) => each === value)[0] };
  if (Array.isArray(value)) return value.map(describe);
  if (typeof value !== "object" || pulumi.Output.isInstance(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, describe(item)]));
}

/** Declares the `stack` with these `changes`, from the packages of `project`. Gives its components. */
function declare(project, { stack, changes }) {
  const load = createRequire(path.join(project, "index.js"));
  if (!pulumi) {
    pulumi = load("@pulumi/pulumi");
    editRegistrations(load("@pulumi/pulumi/runtime/resource"));
    rememberVersions();
  }
  const components = [];
  edits = changes;

  function component(kind, name, inputs, links) {
    const type = `eks:index:${kind}`;
    const after = apply(type, name, inputs);
    components.push({ type, name, inputs: describe(inputs) });
    return after.leftBehind
      ? undefined
      : new (load("@pulumi/eks")[kind])(after.name, { ...after.inputs, ...links });
  }

  STACKS[stack]({ component, pulumi, kit: load("./kit"), k8s: load("@pulumi/kubernetes") });
  return pulumi.output(components);
}

module.exports = { declare };
