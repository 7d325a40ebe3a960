// The tools that each setting of the rig needs.
const { condaTool } = require("./conda");
const { buildGoTool } = require("./go");
const { programPackages } = require("./packages");
const { chooseNode, choosePulumi } = require("./runtimes");

const TOOLS = {
  light: ({ pulumi }) => ({ pulumi: choosePulumi(pulumi) }),
  full: () => ({
    pulumi: buildGoTool("engine"),
    provider: buildGoTool("provider"),
    apiServer: condaTool("kube-apiserver", "kubernetes-server=1.34"),
    kubectl: condaTool("kubectl", "kubernetes-client=1.34"),
    etcd: condaTool("etcd"),
  }),
};

async function awaitValues(promises) {
  const entries = Object.entries(promises).map(async ([key, promise]) => [key, await promise]);
  return Object.fromEntries(await Promise.all(entries));
}

/** Installs what `setting`, "light" or "full", lacks, and gives the path of each tool. */
async function rigTools(setting, { pulumi = process.env.RIG_PULUMI, node = process.env.RIG_NODE } = {}) {
  if (!Object.hasOwn(TOOLS, setting)) throw new Error(`The rig is "light" or "full", not ${setting}.`);
  return awaitValues({ packages: programPackages(), node: chooseNode(node), ...TOOLS[setting]({ pulumi }) });
}

/** The same for moto, which only some tests use. */
function awsTools() {
  return awaitValues({ moto: condaTool("moto_server", "moto=5.1") });
}

module.exports = { awsTools, rigTools };
