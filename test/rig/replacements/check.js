// Holds providers/replacements.js against the real terraform-provider-aws, which pulumi-aws wraps.
// OpenTofu plans each edit against a written state, so no AWS is needed. The provider takes 1.4 GB.
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { temporaryFolder } = require("../cleanup");
const { runOrThrow } = require("../processes");
const { changesOf } = require("../providers/replacements");
const { condaTool } = require("../tools/conda");
const { PROBES } = require("./probes");

const PROVIDER = "registry.terraform.io/hashicorp/aws";
const VERSION = "6.46";
const ACTIONS = { "no-op": "same", update: "update", "delete,create": "replace" };

const plain = (value) => JSON.parse(JSON.stringify(value));
const terraformKey = (key) => (key === "selectors" ? "selector" : key.replace(/[A-Z]/g, "_$&").toLowerCase());

function inTerraform(value) {
  if (Array.isArray(value)) return value.map(inTerraform);
  if (typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [terraformKey(key), inTerraform(item)]),
  );
}

/** The provider plans to compute whatever is null, so a state holds the empty value that a read would leave. */
function asRead(values, { attributes = {}, block_types: blocks = {} }) {
  const empty = (type) =>
    ({ string: "", bool: false, number: 0, map: {}, list: [], set: [] })[[type].flat()[0]];
  const fields = Object.entries(attributes).map(([key, { type, computed }]) => [
    key,
    values[key] ?? (computed ? empty(type) : null),
  ]);
  const nested = Object.entries(blocks)
    .filter(([, { nesting_mode }]) => nesting_mode !== "single")
    .map(([key, { block }]) => [key, (values[key] ?? []).map((item) => asRead(item, block))]);
  return Object.fromEntries([...fields, ...nested]);
}

async function startTofu(endpoint) {
  const binary = await condaTool("tofu", "opentofu");
  const plugins = path.join(await condaTool("", `terraform-provider-aws=${VERSION}`), "../plugins");
  const { dir } = temporaryFolder();
  const env = {
    HOME: dir,
    AWS_ENDPOINT_URL: endpoint,
    AWS_ACCESS_KEY_ID: "rig",
    AWS_SECRET_ACCESS_KEY: "rig",
    AWS_EC2_METADATA_DISABLED: "true",
  };
  const write = (file, content) => fs.writeFileSync(path.join(dir, file), JSON.stringify(content));
  const tofu = async (...args) =>
    (await runOrThrow(binary, [...args, "-no-color"], { cwd: dir, env, timeoutMs: 20 * 60_000 })).stdout;
  const aws = { region: "us-west-2", skip_credentials_validation: true, skip_requesting_account_id: true };
  write("provider.tf.json", {
    terraform: { required_providers: { aws: { source: PROVIDER } } },
    provider: { aws },
  });
  await tofu("init", `-plugin-dir=${plugins}`);
  const schemas = JSON.parse(await tofu("providers", "schema", "-json")).provider_schemas[PROVIDER];

  /** Gives each case's planned change. */
  async function plan(cases, inputsOf) {
    const resource = {};
    for (const each of cases) (resource[each.terraform] ??= {})[each.name] = inTerraform(inputsOf(each));
    write("main.tf.json", { resource });
    await tofu("plan", "-refresh=false", "-out=plan");
    const { resource_changes: changes } = JSON.parse(await tofu("show", "-json", "plan"));
    return cases.map(({ name }) => changes.find((change) => change.name === name).change);
  }

  function writeState(cases, created) {
    const resources = cases.map(({ terraform: type, name, outputs = {} }, index) => {
      const { version, block } = schemas.resource_schemas[type];
      const added = Object.entries(inTerraform(outputs)).map(([key, value]) => [key, [value]]);
      const attributes = asRead({ ...created[index].after, ...Object.fromEntries(added), id: name }, block);
      const instances = [{ schema_version: version, attributes }];
      return { mode: "managed", type, name, provider: `provider["${PROVIDER}"]`, instances };
    });
    write("terraform.tfstate", { version: 4, serial: 1, lineage: "rig", resources });
  }

  return { plan, writeState };
}

function standInAction({ type, inputs, outputs, news }) {
  const { changed, replaces } = changesOf(type, { olds: { ...inputs, ...outputs }, oldInputs: inputs, news });
  if (replaces.length > 0) return "replace";
  return changed.length > 0 ? "update" : "same";
}

async function main() {
  const noAws = http.createServer((_, response) => response.writeHead(403).end()).listen(0, "127.0.0.1");
  await once(noAws.unref(), "listening");
  const tofu = await startTofu(`http://127.0.0.1:${noAws.address().port}`);
  // The empty edit shows that the written state is a faithful one.
  const cases = PROBES.flatMap((probe) => [{}, ...probe.edits].map((edit) => ({ ...probe, edit }))).map(
    (each, index) => ({ ...each, name: `case${index}`, news: plain({ ...each.inputs, ...each.edit }) }),
  );
  tofu.writeState(cases, await tofu.plan(cases, ({ inputs }) => inputs));
  const changes = await tofu.plan(cases, ({ news }) => news);
  const rows = cases.map((each, index) => ({
    real: ACTIONS[changes[index].actions.join()],
    standIn: standInAction(each),
    edit: `${each.terraform} ${JSON.stringify(each.edit, (_, value) => value ?? null)}`,
  }));
  for (const { real, standIn, edit } of rows) {
    console.log(`${real.padEnd(8)}${edit}${real === standIn ? "" : `  BUT THE STAND-IN SAYS ${standIn}`}`);
  }
  const wrong = rows.filter(({ real, standIn }) => real !== standIn).length;
  console.log(
    `\n${rows.length} plans of terraform-provider-aws ${VERSION}; the stand-in differs on ${wrong}.`,
  );
  process.exitCode = wrong > 0 ? 1 : 0;
}

void main();
