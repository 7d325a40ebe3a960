// Keeps installed tools in the user's cache folder.
const crypto = require("node:crypto");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { temporaryFolder } = require("../cleanup");

const REMINDER_MS = 30_000;
const installing = new Map();

function cacheFolder() {
  const platformDefault = path.join(
    os.homedir(),
    process.platform === "darwin" ? "Library/Caches" : ".cache",
  );
  return path.resolve(process.env.XDG_CACHE_HOME || platformDefault, "aws-auth-guard");
}

async function withProgress(what, work) {
  const started = Date.now();
  const report = (state) => console.error(`rig: ${what}: ${state}`);
  const elapsed = () => `${Math.round((Date.now() - started) / 1000)} s`;
  report("installing");
  const reminder = setInterval(() => report(`still installing (${elapsed()})`), REMINDER_MS);
  await work().finally(() => clearInterval(reminder));
  report(`ready (${elapsed()})`);
}

// A tool is installed in a folder of its own and published by one symlink. That is atomic, fails
// for the loser of a race, and does not move files that have their own path compiled in.
async function installAndPublish(link, label, install) {
  fs.mkdirSync(path.dirname(link), { recursive: true });
  const folder = temporaryFolder(`${link}.`);
  try {
    await withProgress(label, () => install(folder.dir));
    const isDangling = fs.lstatSync(link, { throwIfNoEntry: false }) && !fs.existsSync(link);
    if (isDangling) fs.unlinkSync(link);
    fs.symlinkSync(path.basename(folder.dir), link);
    folder.keep();
  } catch (error) {
    folder.remove();
    if (!fs.existsSync(link)) throw error;
  }
}

/**
 * The folder that `install(folder)` filled. It is installed again when `inputs`, a list of
 * strings, changes.
 */
async function cached({ name, label = name, inputs }, install) {
  const hash = crypto.createHash("sha256").update(JSON.stringify([process.platform, process.arch, inputs]));
  const link = path.join(cacheFolder(), `${name}-${hash.digest("hex").slice(0, 12)}`);
  if (!fs.existsSync(link) && !installing.has(link)) {
    const done = installAndPublish(link, label, install).finally(() => installing.delete(link));
    installing.set(link, done);
  }
  await installing.get(link);
  return fs.realpathSync(link);
}

module.exports = { cacheFolder, cached };
