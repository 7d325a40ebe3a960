// The built pack and gate, in this process. The pack is called through the policy SDK's own handlers.
const { makeAnalyzeRpcFun, makeAnalyzeStackRpcFun } = require("@pulumi/policy/server");
const proto = require("@pulumi/pulumi/proto/analyzer_pb");
const { promisify } = require("node:util");
const cli = require("../../../dist/cli/arguments");
const { createPolicies } = require("../../../dist/policies/pack/policies");
const { start } = require("../../../dist/policies/pack/start");
const { asId, nameOf } = require("./providers");
const { isDefault } = require("./steps");

/** The engine shows a policy no key that starts with `__`. */
function propertiesOf(fields = {}) {
  const text = JSON.stringify(fields, (key, value) => (key.startsWith("__") ? undefined : asId(value)));
  return { toJavaScript: () => JSON.parse(text) };
}

/** The getters of an AnalyzerResource. */
function messageOf(state, fields) {
  const { type, urn, parent, provider, dependencies, propertyDependencies = {}, deleteBeforeReplace } = state;
  const properties = propertiesOf(fields);
  const shownProvider = provider && messageOf({ ...provider, provider: undefined }, provider.inputs);
  const options = new proto.AnalyzerResourceOptions()
    .setIgnorechangesList(state.ignoreChanges)
    .setDeletebeforereplacedefined(deleteBeforeReplace !== undefined)
    .setDeletebeforereplace(Boolean(deleteBeforeReplace));
  const sources = Object.entries(propertyDependencies).map(([key, urns]) => [
    key,
    { getUrnsList: () => urns },
  ]);
  return {
    getType: () => type,
    getUrn: () => urn,
    getName: () => nameOf(state),
    getProperties: () => properties,
    getOptions: () => options,
    getProvider: () => shownProvider,
    getParent: () => parent,
    getDependenciesList: () => dependencies ?? [],
    getPropertydependenciesMap: () => new Map(sources),
  };
}

/** It reads `process.env` at its first call. */
function startPack() {
  const policies = createPolicies(start);
  async function ask(makeHandler, request) {
    const handler = makeHandler("aws-auth-guard", "0", "advisory", policies);
    const response = await promisify((call, respond) => void handler(call, respond))({ request });
    return response.getDiagnosticsList().map((diagnostic) => ({
      policy: diagnostic.getPolicyname(),
      level: diagnostic.getEnforcementlevel() === proto.EnforcementLevel.MANDATORY ? "mandatory" : "advisory",
      message: diagnostic.getMessage(),
    }));
  }
  return {
    analyze: (state) => ask(makeAnalyzeRpcFun, messageOf(state, state.inputs)),
    analyzeStack(states) {
      const messages = states.map((state) => messageOf(state, state.outputs));
      return ask(makeAnalyzeStackRpcFun, { getResourcesList: () => messages });
    },
  };
}

/** What `pulumi preview --json --show-sames --show-replacement-steps` prints of a run. */
function digestOf({ steps, errors }) {
  const shown = steps
    .map(({ op, old, state, reasons }) => ({
      op,
      urn: (state ?? old).urn,
      oldState: old,
      newState: state,
      replaceReasons: reasons,
    }))
    .filter(({ urn }) => !isDefault(urn));
  return JSON.stringify({
    steps: shown,
    diagnostics: errors.map((message) => ({ message: `error: ${message}`, severity: "error" })),
    changeSummary: errors.length > 0 ? undefined : { same: shown.filter(({ op }) => op === "same").length },
  });
}

/** `aws-auth-guard preview`, in the current folder. */
async function runGate() {
  const { exitCode } = process;
  const text = { stdout: "", stderr: "" };
  for (const name of Object.keys(text)) {
    process[name].write = (chunk, done) => {
      text[name] += chunk;
      done?.();
    };
  }
  try {
    await cli.run(["preview"]);
    return { code: process.exitCode, ...text };
  } catch (error) {
    return { code: 2, stdout: "", stderr: text.stderr + error.stack };
  } finally {
    for (const name of Object.keys(text)) delete process[name].write;
    process.exitCode = exitCode;
  }
}

module.exports = { digestOf, runGate, startPack };
