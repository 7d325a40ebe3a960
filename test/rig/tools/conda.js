// Installs programs from conda-forge.
const path = require("node:path");
const { atMost } = require("../../../dist/policies/evidence/process/limits");
const { findOnPath, runOrThrow } = require("../processes");
const { cacheFolder, cached } = require("./cache");

const INSTALL_TIMEOUT_MS = 10 * 60_000;

// Installs share micromamba's package cache, so they take turns.
const inTurn = atMost(1);

function hasMicromamba() {
  return findOnPath("micromamba") !== undefined;
}

/** The path of `binary` from the conda-forge package `spec`: `condaTool("node", "nodejs=22")`. */
async function condaTool(binary, spec = binary) {
  const name = spec.replace(/[^\w.]+/g, "-");
  const folder = await cached({ name, label: `${spec} from conda-forge`, inputs: [spec] }, (dir) => {
    if (!hasMicromamba()) {
      throw new Error(
        `Installing ${spec} needs micromamba on PATH: see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html.`,
      );
    }
    const args = ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"];
    return inTurn(() =>
      runOrThrow("micromamba", [...args, "--prefix", path.join(dir, "env"), spec], {
        env: { ...process.env, MAMBA_ROOT_PREFIX: path.join(cacheFolder(), "micromamba") },
        timeoutMs: INSTALL_TIMEOUT_MS,
      }),
    );
  });
  return path.join(folder, "env/bin", binary);
}

module.exports = { condaTool, hasMicromamba };
