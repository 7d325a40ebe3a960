// Runs the sweep's programs for the real engine, as the Automation API runs an inline one. It loads
// @pulumi/aws once, where each run would take seconds over it.
// Usage: node program-server.js PROJECT_FOLDER. It prints its port, and reads the folder's sweep.json at each run.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { declare } = require("./program");

const project = process.argv[2];
const load = createRequire(path.join(project, "index.js"));
const { LanguageServer } = load("@pulumi/pulumi/automation/server");
const { LanguageRuntimeService } = load("@pulumi/pulumi/proto/language_grpc_pb");
const grpc = createRequire(load.resolve("@pulumi/pulumi"))("@grpc/grpc-js");

async function program() {
  const run = JSON.parse(fs.readFileSync(path.join(project, "sweep.json"), "utf8"));
  const components = declare(project, run);
  const save = (known) => fs.writeFileSync(path.join(project, "components.json"), JSON.stringify(known));
  if (run.changes.length === 0) components.apply(save);
}

// The engine hangs up on a run that has failed, and the calls that were under way then fail too.
process.on("unhandledRejection", () => {}).on("uncaughtException", () => {});

const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
server.addService(LanguageRuntimeService, new LanguageServer(program));
server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (_, port) => console.log(port));
