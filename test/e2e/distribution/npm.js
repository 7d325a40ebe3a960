// Makes npm on a stack of the rig behave as on a user's machine, and watches the scripts that it runs.
const fs = require("node:fs");
const path = require("node:path");

// `npm run` exports the checkout's .npmrc, which no user of the package has.
const FROM_CHECKOUT =
  /^npm_config_(ignore_scripts|foreground_scripts|omit_lockfile_registry_resolved|local_prefix)$/;

/** Other packages' scripts are only noted, so that a failing test downloads no provider. */
const scriptShell = (log) => `#!/bin/sh
echo "$npm_package_name $npm_lifecycle_event" >> '${log}'
if [ "$npm_package_name" = aws-auth-guard ]; then exec /bin/sh "$@"; fi
`;

/** Gives `takeScripts()`, which lists the scripts since its last call, each as "PACKAGE EVENT". */
function watchNpm(rig, stack) {
  const dir = fs.mkdtempSync(path.join(stack.env.TMPDIR, "npm-"));
  const [log, shell] = ["scripts.log", "shell"].map((name) => path.join(dir, name));
  fs.writeFileSync(log, "");
  fs.writeFileSync(shell, scriptShell(log), { mode: 0o755 });

  for (const name of Object.keys(stack.env)) if (FROM_CHECKOUT.test(name)) delete stack.env[name];
  const [rigCommands, ...others] = stack.env.PATH.split(path.delimiter);
  Object.assign(stack.env, {
    // RIG_NODE thus chooses the npm too: the one that came with that Node.
    PATH: [rigCommands, path.dirname(rig.tools.node), ...others].join(path.delimiter),
    npm_config_script_shell: shell,
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  });

  return function takeScripts() {
    const scripts = fs.readFileSync(log, "utf8").split("\n").filter(Boolean);
    fs.writeFileSync(log, "");
    return scripts;
  };
}

module.exports = { watchNpm };
