const fs = require("node:fs");
const yaml = require("js-yaml");

/** The text of a kubeconfig with one context, named "rig". */
function kubeconfigFor({ endpoint, certificate }, token) {
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": "rig",
    contexts: [{ name: "rig", context: { cluster: "rig", user: "rig" } }],
    clusters: [{ name: "rig", cluster: { server: endpoint, "certificate-authority-data": certificate } }],
    users: [{ name: "rig", user: { token } }],
  });
}

/** The cluster entry that a kubeconfig, given as text or as a path, selects. */
function activeCluster(textOrPath, { context, cluster } = {}) {
  const config = yaml.load(fs.existsSync(textOrPath) ? fs.readFileSync(textOrPath, "utf8") : textOrPath);
  const named = (kind, name) => {
    const entry = config?.[`${kind}s`]?.find((candidate) => candidate.name === name);
    if (!entry) throw new Error(`${kind} "${name}" does not exist`);
    return entry[kind];
  };
  return named("cluster", cluster ?? named("context", context ?? config?.["current-context"]).cluster);
}

module.exports = { activeCluster, kubeconfigFor };
