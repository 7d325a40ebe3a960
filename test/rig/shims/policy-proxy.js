// Recent CLIs start a pack first and name the stack afterwards, but a pack learns of its stack
// through its environment. So this answers in the pack's place until the stack is known.
const { AnalyzerService } = require("@pulumi/pulumi/proto/analyzer_grpc_pb");
const { AnalyzerStackConfigureRequest } = require("@pulumi/pulumi/proto/analyzer_pb");
const { RunPluginResponse } = require("@pulumi/pulumi/proto/language_pb");
const { CHANNEL_OPTIONS, grpc, serve, unary } = require("../grpc");
const { configVariables, launch } = require("./launchers");

const asIs = (bytes) => bytes;
const UNPARSED_SERVICE = Object.fromEntries(
  Object.entries(AnalyzerService).map(([name, method]) => [
    name,
    { ...method, requestDeserialize: asIs, responseSerialize: asIs },
  ]),
);

function stackVariables(bytes) {
  const stack = AnalyzerStackConfigureRequest.deserializeBinary(new Uint8Array(bytes));
  return {
    ...configVariables(stack.getConfigMap(), stack.getConfigSecretKeysList()),
    PULUMI_NODEJS_ORGANIZATION: stack.getOrganization(),
    PULUMI_NODEJS_PROJECT: stack.getProject(),
    PULUMI_NODEJS_STACK: stack.getStack(),
    PULUMI_NODEJS_DRY_RUN: String(stack.getDryRun()),
  };
}

/** Gives a client of the pack, whose first line of output is its port. */
function startPack(call, variables) {
  const dir = call.request.getInfo().getProgramDirectory();
  const engineVariables = Object.fromEntries(call.request.getEnvList().map((pair) => pair.split(/=(.*)/s)));
  const pack = launch("run-policy-pack", [...call.request.getArgsList(), dir], {
    dir,
    env: { ...engineVariables, ...variables },
  });
  call.on("cancelled", () => pack.kill("SIGKILL"));
  pack.stderr.on("data", (bytes) => call.write(new RunPluginResponse().setStderr(bytes)));
  return new Promise((resolve, reject) => {
    pack.stdout.once("data", (port) => {
      const address = `127.0.0.1:${parseInt(port, 10)}`;
      resolve(new grpc.Client(address, grpc.credentials.createInsecure(), CHANNEL_OPTIONS));
      pack.stdout.on("data", (bytes) => call.write(new RunPluginResponse().setStdout(bytes)));
    });
    pack.on("close", (code) => {
      reject(new Error(`the policy pack ended with ${code}`));
      call.end(new RunPluginResponse().setExitcode(code ?? 1));
    });
  });
}

/** Handles a language host's RunPlugin call. */
async function runPolicyPack(call) {
  let pack;
  const forward =
    (name) =>
    async ({ request }, respond) => {
      try {
        pack ??= startPack(call, name === "configureStack" ? stackVariables(request) : {});
        (await pack).makeUnaryRequest(AnalyzerService[name].path, asIs, asIs, request, respond);
      } catch (error) {
        respond({ code: grpc.status.UNKNOWN, details: error.message });
      }
    };
  const handlers = Object.fromEntries(Object.keys(AnalyzerService).map((name) => [name, forward(name)]));
  const proxy = await serve(UNPARSED_SERVICE, { ...handlers, handshake: unary(() => Buffer.alloc(0)) });
  call.on("cancelled", proxy.stop);
  call.write(new RunPluginResponse().setStdout(Buffer.from(`${proxy.port}\n`)));
}

module.exports = { runPolicyPack };
