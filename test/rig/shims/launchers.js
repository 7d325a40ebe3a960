// Starts programs and policy packs through the launchers of @pulumi/pulumi.
const { spawn } = require("node:child_process");

/** Runs a launcher of the SDK that `dir` has installed, in `dir`, until it ends or this process does. */
function launch(launcher, args, { dir, env, stdio }) {
  const script = require.resolve(`@pulumi/pulumi/cmd/${launcher}`, { paths: [dir] });
  const child = spawn("node", [script, ...args], { cwd: dir, env: { ...process.env, ...env }, stdio });
  process.on("exit", () => child.kill("SIGKILL"));
  return child;
}

/** How the SDK is told the configuration of a request to run a program or a pack. */
function configVariables(config, secretKeys) {
  return {
    PULUMI_CONFIG: JSON.stringify(Object.fromEntries(config.toArray())),
    PULUMI_CONFIG_SECRET_KEYS: JSON.stringify(secretKeys),
  };
}

module.exports = { configVariables, launch };
