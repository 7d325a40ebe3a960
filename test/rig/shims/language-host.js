// The light rig's pulumi-language-nodejs, for a CLI that has none beside it and a machine without Go.
const { once } = require("node:events");
const { LanguageRuntimeService } = require("@pulumi/pulumi/proto/language_grpc_pb");
const proto = require("@pulumi/pulumi/proto/language_pb");
const { PluginInfo } = require("@pulumi/pulumi/proto/plugin_pb");
const { serve, unary } = require("../grpc");
const { configVariables, launch } = require("./launchers");

// The SDK exits with this code when it has already shown the user its error.
const ERROR_ALREADY_LOGGED = 32;
const engineAddress = process.argv.at(-1);

async function runProgram(request) {
  const flags = {
    monitor: request.getMonitorAddress(),
    engine: engineAddress,
    organization: request.getOrganization(),
    project: request.getProject(),
    stack: request.getStack(),
    "root-directory": request.getInfo().getRootDirectory(),
    parallel: request.getParallel(),
    "dry-run": request.getDryrun(),
  };
  const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  const program = launch("run", [...args, request.getInfo().getEntryPoint()], {
    dir: request.getInfo().getProgramDirectory(),
    env: configVariables(request.getConfigMap(), request.getConfigsecretkeysList()),
    stdio: "inherit",
  });
  const [code, signal] = await once(program, "exit");
  const response = new proto.RunResponse();
  if (code === ERROR_ALREADY_LOGGED) return response.setBail(true);
  return code === 0 ? response : response.setError(`the program ended with ${code ?? signal}`);
}

serve(LanguageRuntimeService, {
  getPluginInfo: unary(() => new PluginInfo().setVersion("1.0.0")),
  // It names no plugins, so that the engine downloads none.
  getRequiredPlugins: unary(() => new proto.GetRequiredPluginsResponse()),
  getRequiredPackages: unary(() => new proto.GetRequiredPackagesResponse()),
  run: unary(runProgram),
  runPlugin: (call) => require("./policy-proxy").runPolicyPack(call),
}).then(({ port }) => console.log(port));

// Leaves through the exit handlers, which stop the children.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(0));
