// Chooses the Pulumi CLI of the light rig, and the Node that runs programs and packs.
const path = require("node:path");
const { findOnPath } = require("../processes");
const { cached } = require("./cache");
const { condaTool, hasMicromamba } = require("./conda");
const { buildGoTool } = require("./go");

const OLDEST_PULUMI = "3.125.0";
// The SDK's installer refuses a CLI older than the SDK itself.
const INSTALLER_PULUMI = require("@pulumi/pulumi/package.json").version;

async function installWithPulumisInstaller() {
  const label = `Pulumi CLI ${INSTALLER_PULUMI} from get.pulumi.com`;
  const folder = await cached({ name: "pulumi", label, inputs: [INSTALLER_PULUMI] }, (root) =>
    require("@pulumi/pulumi/automation").PulumiCommand.install({ root }),
  );
  return path.join(folder, "bin/pulumi");
}

const oldestPulumi = () => condaTool("pulumi", `pulumi-core=${OLDEST_PULUMI}`);

/** `choice` is "3.125", "3.277" or the path of a CLI. Without it, whatever is quickest to get. */
async function choosePulumi(choice) {
  if (choice === "3.125") return oldestPulumi();
  if (choice === "3.277") return buildGoTool("engine");
  if (choice) return path.resolve(choice);
  return findOnPath("pulumi") ?? (hasMicromamba() ? oldestPulumi() : installWithPulumisInstaller());
}

/** `choice` is a major version or the path of a Node binary. Without it, the Node that runs the rig. */
async function chooseNode(choice) {
  if (!choice) return process.execPath;
  return /^\d+$/.test(choice) ? condaTool("node", `nodejs=${choice}`) : path.resolve(choice);
}

module.exports = { chooseNode, choosePulumi };
