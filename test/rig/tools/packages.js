// Installs the npm packages that programs on the rig import.
const fs = require("node:fs");
const path = require("node:path");
const { runOrThrow } = require("../processes");
const { cached } = require("./cache");

const INSTALL_TIMEOUT_MS = 10 * 60_000;
const MANIFESTS = ["package.json", "package-lock.json"];

/** The path of a node_modules folder with the dependencies of ../package.json. */
async function programPackages() {
  const inputs = MANIFESTS.map((file) => fs.readFileSync(path.join(__dirname, "..", file), "utf8"));
  const folder = await cached({ name: "packages", label: "@pulumi/eks from npm", inputs }, async (dir) => {
    MANIFESTS.forEach((file, index) => fs.writeFileSync(path.join(dir, file), inputs[index]));
    // The install scripts would download provider plugins, which the rig supplies itself.
    const args = ["ci", "--prefix", dir, "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
    await runOrThrow("npm", args, { cwd: dir, timeoutMs: INSTALL_TIMEOUT_MS });
  });
  return path.join(folder, "node_modules");
}

module.exports = { programPackages };
