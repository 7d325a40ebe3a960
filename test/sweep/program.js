// One process that runs every program of the sweep, as the Automation API runs an inline one. It loads
// @pulumi/aws once, where each run would take seconds over it.
// Usage: node program.js PROJECT_FOLDER. It prints its port, and reads the folder's sweep.json at each run.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const yaml = require("js-yaml");
const { STACKS } = require("./stacks");

const project = process.argv[2];
const load = createRequire(path.join(project, "index.js"));
const pulumi = load("@pulumi/pulumi");
const runtime = load("@pulumi/pulumi/runtime/resource");
const { LanguageServer } = load("@pulumi/pulumi/automation/server");
const { LanguageRuntimeService } = load("@pulumi/pulumi/proto/language_grpc_pb");
const grpc = createRequire(load.resolve("@pulumi/pulumi"))("@grpc/grpc-js");

const { registerResource } = runtime;
const deleted = new WeakSet();
const resources = new Map();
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

// A transformation can neither rename nor drop a resource, so edits are made where the SDK registers one.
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

/** A component's arguments as JSON, which no state holds. */
function describe(value) {
  if (pulumi.Resource.isInstance(value))
    return { resource: [...resources].find(([, each]) => each === value)[0] };
  if (Array.isArray(value)) return value.map(describe);
  if (typeof value !== "object" || pulumi.Output.isInstance(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, describe(item)]));
}

async function program() {
  const run = JSON.parse(fs.readFileSync(path.join(project, "sweep.json"), "utf8"));
  const components = [];
  ({ edits } = run);

  function component(kind, name, inputs, links) {
    const type = `eks:index:${kind}`;
    const after = apply(type, name, inputs);
    components.push({ type, name, inputs: describe(inputs) });
    return after.leftBehind
      ? undefined
      : new (load("@pulumi/eks")[kind])(after.name, { ...after.inputs, ...links });
  }

  STACKS[run.stack]({ component, pulumi, kit: load("./kit"), k8s: load("@pulumi/kubernetes") });
  const save = (known) => fs.writeFileSync(path.join(project, "components.json"), JSON.stringify(known));
  if (edits.length === 0) pulumi.output(components).apply(save);
}

// The engine hangs up on a run that has failed, and the calls that were under way then fail too.
process.on("unhandledRejection", () => {}).on("uncaughtException", () => {});

const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
server.addService(LanguageRuntimeService, new LanguageServer(program));
server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (_, port) => console.log(port));
