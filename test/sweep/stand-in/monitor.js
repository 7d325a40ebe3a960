// Runs a program on the real Node SDK in this process, and collects what it registers.
const { createRequire } = require("node:module");
const path = require("node:path");
const { declare } = require("../program");

require("../../rig/quick-start/lean-sdk");

const FEATURES = ["secrets", "resourceReferences", "deletedWith", "aliasSpecs"];

/** All that the SDK asks of a protobuf Struct. */
const structOf = (fields) => ({ toJavaScript: () => fields });

function sdkOf(project) {
  const load = createRequire(path.join(project, "index.js"));
  const fromSdk = createRequire(load.resolve("@pulumi/pulumi"));
  // Two thirds of a run would go to stack traces, for leaked promises and source positions.
  fromSdk("./runtime/debuggable").debuggablePromise = (promise) => promise;
  fromSdk("./resource").Resource.stackTrace = () => [];
  return {
    ...fromSdk("./runtime/settings"),
    ...fromSdk("./runtime/stack"),
    ...fromSdk("./runtime/state"),
    ...fromSdk("./proto/provider_pb"),
    ...fromSdk("google-protobuf/google/protobuf/struct_pb"),
  };
}

function goalOf(request) {
  const sources = [...request.getPropertydependenciesMap().entries()];
  return {
    type: request.getType(),
    name: request.getName(),
    custom: request.getCustom(),
    version: request.getVersion(),
    parent: request.getParent() || undefined,
    provider: request.getProvider() || undefined,
    inputs: request.getObject().toJavaScript(),
    dependencies: request.getDependenciesList(),
    propertyDependencies: Object.fromEntries(sources.map(([key, urns]) => [key, urns.getUrnsList()])),
    ignoreChanges: request.getIgnorechangesList(),
    deleteBeforeReplace: request.getDeletebeforereplacedefined()
      ? request.getDeletebeforereplace()
      : undefined,
  };
}

const responseOf = ({ urn, id, custom, outputs = {} }) => ({
  getUrn: () => urn,
  getId: () => id,
  getObject: () => structOf(custom ? outputs : {}),
  getPropertydependenciesMap: () => undefined,
  getResult: () => 0,
});

/** Starts the `program`, whose calls go to the `run`. A call that is never answered leaves it waiting for good. */
function startProgram({ dir, project, name }, program, run) {
  const sdk = sdkOf(dir);
  const monitor = {
    supportsFeature: (request, respond) =>
      respond(null, { getHassupport: () => FEATURES.includes(request.getId()) }),
    registerResource: (request, respond) =>
      run.register(goalOf(request), (state) => respond(null, responseOf(state))),
    registerResourceOutputs(request, respond) {
      run.setOutputs(request.getUrn(), request.getOutputs().toJavaScript());
      respond(null, {});
    },
    invoke(request, respond) {
      const call = { token: request.getTok(), args: request.getArgs().toJavaScript() };
      const result = run.invoke(call, { provider: request.getProvider(), version: request.getVersion() });
      respond(null, new sdk.InvokeResponse().setReturn(sdk.Struct.fromJavaScript(result)));
    },
  };
  sdk.setMockOptions(monitor, project, name, run.isPreview, "organization");
  return sdk.runInPulumiStack(async () => void declare(dir, program));
}

module.exports = { startProgram };
