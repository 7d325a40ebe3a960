// Serves a stand-in over Pulumi's raw provider protocol. The SDK's own provider server cannot
// answer previews, and which outputs a preview knows is what the pack is tested on.
const { PluginInfo } = require("@pulumi/pulumi/proto/plugin_pb");
const { ResourceProviderService } = require("@pulumi/pulumi/proto/provider_grpc_pb");
const proto = require("@pulumi/pulumi/proto/provider_pb");
const { Empty, Struct, serve, unary } = require("../grpc");
const { changedKeys, withoutSecretMarks } = require("./values");

// The engine warns of a provider that is older than the program's SDK.
const VERSION = "99.0.0";

const decode = (struct) => withoutSecretMarks(struct?.toJavaScript() ?? {});
const encode = (value) => Struct.fromJavaScript(JSON.parse(JSON.stringify(value)));

function diffResponse({ changed, replaces = [], deleteBeforeReplace = false }) {
  const { DIFF_NONE, DIFF_SOME } = proto.DiffResponse.DiffChanges;
  return new proto.DiffResponse()
    .setChanges(changed.length > 0 ? DIFF_SOME : DIFF_NONE)
    .setDiffsList(changed)
    .setReplacesList(replaces)
    .setDeletebeforereplace(deleteBeforeReplace);
}

// What a stand-in does where it defines nothing: outputs are inputs, and every change is an update.
const DEFAULTS = {
  diffConfig: ({ olds, news }) => ({ changed: changedKeys(olds, news) }),
  check: ({ news }) => news,
  diff: ({ oldInputs, news }) => ({ changed: changedKeys(oldInputs, news) }),
  create: ({ name, news }) => ({ id: name, outputs: news }),
  update: ({ news }) => news,
  read: ({ inputs, outputs }) => ({ inputs, outputs }),
  delete: () => {},
  beforeStep: () => {},
  afterStep: () => {},
  invoke: ({ token }) => {
    throw new Error(`The rig has no stand-in for the function ${token}.`);
  },
};

/** Serves `standIn`, an object with any of the methods of DEFAULTS. Gives `{ port, stop }`. */
function serveProvider(standIn) {
  const provider = { ...DEFAULTS, ...standIn };
  // The engine opens one connection for each provider resource, and configures each by itself.
  const configs = new Map();
  const resourceMethod = (handle) =>
    unary((request, call) => {
      const [, , types, ...name] = request.getUrn().split("::");
      const type = types.split("$").at(-1);
      return handle(request, { type, name: name.join("::"), config: configs.get(call.getPeer()) });
    });
  const stepMethod = (op, handle) =>
    resourceMethod(async (request, resource) => {
      if (request.getPreview?.()) return handle(request, resource);
      const step = { op, urn: request.getUrn() };
      await provider.beforeStep(step);
      return handle(request, resource).finally(() => provider.afterStep(step));
    });

  return serve(ResourceProviderService, {
    attach: unary(() => new Empty()),
    cancel: unary(() => new Empty()),
    getPluginInfo: unary(() => new PluginInfo().setVersion(VERSION)),
    checkConfig: unary((request) => new proto.CheckResponse().setInputs(request.getNews())),
    diffConfig: unary((request) =>
      diffResponse(provider.diffConfig({ olds: decode(request.getOlds()), news: decode(request.getNews()) })),
    ),
    configure: unary((request, call) => {
      configs.set(call.getPeer(), decode(request.getArgs()));
      return new proto.ConfigureResponse().setSupportspreview(true);
    }),
    invoke: unary((request) => {
      const result = provider.invoke({ token: request.getTok(), args: decode(request.getArgs()) });
      return new proto.InvokeResponse().setReturn(encode(result));
    }),
    check: resourceMethod((request, resource) => {
      const [olds, news] = [decode(request.getOlds()), decode(request.getNews())];
      return new proto.CheckResponse().setInputs(encode(provider.check({ ...resource, olds, news })));
    }),
    diff: resourceMethod((request, resource) => {
      const [olds, news] = [decode(request.getOlds()), decode(request.getNews())];
      const oldInputs = decode(request.getOldInputs());
      const ignoreChanges = request.getIgnorechangesList();
      return diffResponse(provider.diff({ ...resource, olds, oldInputs, news, ignoreChanges }));
    }),
    create: stepMethod("create", async (request, resource) => {
      const [news, preview] = [decode(request.getProperties()), request.getPreview()];
      const { id, outputs } = await provider.create({ ...resource, news, preview });
      return new proto.CreateResponse().setId(preview ? "" : id).setProperties(encode(outputs));
    }),
    update: stepMethod("update", async (request, resource) => {
      const outputs = await provider.update({
        ...resource,
        olds: decode(request.getOlds()),
        oldInputs: decode(request.getOldInputs()),
        news: decode(request.getNews()),
        ignoreChanges: request.getIgnorechangesList(),
        preview: request.getPreview(),
      });
      return new proto.UpdateResponse().setProperties(encode(outputs));
    }),
    read: resourceMethod(async (request, resource) => {
      const [inputs, outputs] = [decode(request.getInputs()), decode(request.getProperties())];
      const found = await provider.read({ ...resource, id: request.getId(), inputs, outputs });
      const response = new proto.ReadResponse();
      if (!found) return response;
      return response
        .setId(request.getId())
        .setInputs(encode(found.inputs))
        .setProperties(encode(found.outputs));
    }),
    delete: stepMethod("delete", async (request, resource) => {
      await provider.delete({ ...resource, id: request.getId(), olds: decode(request.getProperties()) });
      return new Empty();
    }),
  });
}

module.exports = { DEFAULTS, serveProvider };
