// The PATH, Pulumi home and variables that keep a run away from the user's own accounts.
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { quickStart } = require("./quick-start");

// Enough for version managers and npm. Everything else could name an account, a cluster or a backend.
const INHERITED =
  /^(HOME|USER|LANG|LC_.*|(ASDF|MISE)_.*|npm_config_.*|NODE_EXTRA_CA_CERTS|SSL_CERT_.*|(https?|no)_proxy)$/i;
const KUBERNETES_PLUGIN = "resource-kubernetes-v4.25.0/pulumi-resource-kubernetes";

const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

function writeScript(file, body) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

function link(file, target) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.symlinkSync(target, file);
}

function shimCommand(script, ...args) {
  const words = [process.execPath, path.join(__dirname, "shims", script), ...args];
  return `exec ${words.map(quote).join(" ")} "$@"`;
}

function awsCommand(token) {
  const credential = {
    apiVersion: "client.authentication.k8s.io/v1beta1",
    kind: "ExecCredential",
    status: { token },
  };
  return `case "$*" in
  --version) echo aws-cli/2.15.0 ;;
  *"eks get-token"*) echo ${quote(JSON.stringify(credential))} ;;
  *) echo "The rig's aws cannot do: $*" >&2; exit 1 ;;
esac`;
}

function installCommands(bin, { tools, clustersFolder, token }) {
  link(path.join(bin, "node"), tools.node);
  writeScript(path.join(bin, "aws"), awsCommand(token));
  if (tools.kubectl) link(path.join(bin, "kubectl"), tools.kubectl);
  else writeScript(path.join(bin, "kubectl"), shimCommand("kubectl.js", clustersFolder));
}

// The CLI prefers a plugin that lies beside it, so an official install uses its own language host.
function installPlugins(plugins, tools) {
  writeScript(
    path.join(plugins, "language-nodejs-v1.0.0/pulumi-language-nodejs"),
    shimCommand("language-host.js"),
  );
  writeScript(
    path.join(plugins, "analyzer-policy-v1.0.0/pulumi-analyzer-policy"),
    `exec node "$(node -p "require.resolve('@pulumi/pulumi/cmd/run-policy-pack')")" "$@"`,
  );
  if (tools.provider) link(path.join(plugins, KUBERNETES_PLUGIN), tools.provider);
}

// A command that is told no backend must find an empty local one, not Pulumi Cloud.
function logInToEmptyBackend(home) {
  const backend = path.join(home, "empty-backend");
  fs.mkdirSync(backend);
  const current = pathToFileURL(backend).href;
  fs.writeFileSync(
    path.join(home, "credentials.json"),
    JSON.stringify({ current, accessTokens: { [current]: "" } }),
  );
}

/** Fills `dir` and gives the variables that all stacks of a rig share. */
function createEnvironment(dir, options) {
  const [bin, cli, home, temporary] = ["bin", "cli", "pulumi-home", "tmp"].map((name) =>
    path.join(dir, name),
  );
  installCommands(bin, options);
  // In a folder of its own, so that a scenario can take it alone off PATH.
  link(path.join(cli, "pulumi"), options.tools.pulumi);
  installPlugins(path.join(home, "plugins"), options.tools);
  logInToEmptyBackend(home);
  fs.mkdirSync(temporary);
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    ...(!options.isStock && quickStart(path.join(dir, "code-cache"))),
    PATH: [bin, cli, process.env.PATH].join(path.delimiter),
    TMPDIR: temporary,
    XDG_CACHE_HOME: path.join(dir, "cache"),
    XDG_CONFIG_HOME: path.join(dir, "config"),
    KUBECACHEDIR: path.join(dir, "cache/kubectl"),
    AWS_CONFIG_FILE: path.join(dir, "config/aws"),
    AWS_SHARED_CREDENTIALS_FILE: path.join(dir, "config/aws"),
    AWS_EC2_METADATA_DISABLED: "true",
    no_proxy: [process.env.no_proxy ?? process.env.NO_PROXY ?? [], "127.0.0.1"].flat().join(","),
    PULUMI_HOME: home,
    PULUMI_CONFIG_PASSPHRASE: "rig",
    PULUMI_SKIP_UPDATE_CHECK: "true",
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
    PULUMI_IGNORE_AMBIENT_PLUGINS: "true",
    // The engine and the provider live for seconds, and would spend much of them collecting garbage.
    GOGC: "800",
    // Unlocks --event-log, from which violations and steps are read.
    PULUMI_DEBUG_COMMANDS: "true",
  };
}

module.exports = { createEnvironment };
