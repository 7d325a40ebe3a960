// Fills a folder with what every stack will install.
const fs = require("node:fs");
const path = require("node:path");
const { StepError, runStep } = require("./run-step");
const { pinsOf, runtimeLock } = require("./runtime-lock");

const ROOT = path.resolve(__dirname, "../..");
const COPIED = ["PulumiPolicy.yaml", "LICENSE"];
const ONLY_FOR_COMMANDS = ["commander", "@exodus/bytes"];
const SHRINKWRAP = "npm-shrinkwrap.json";

const readJson = (file) => JSON.parse(fs.readFileSync(path.join(ROOT, file), "utf8"));
const writeJson = (file, value) => fs.writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);

function compilerPath() {
  try {
    return require.resolve("typescript/bin/tsc");
  } catch {
    throw new StepError("TypeScript is not installed. Run `npm ci` first.");
  }
}

/** From the sources, because the checkout's dist may be stale. */
function compileInto(dir) {
  const project = path.join(__dirname, "tsconfig.json");
  return runStep({
    title: "Compiling the policies",
    command: [process.execPath, compilerPath(), "--project", project, "--outDir", path.join(dir, "dist")],
    showOutput: true,
  });
}

/** Fields are picked, not dropped, so that a new script or tool never reaches the stacks. */
function writeManifests(dir) {
  const { name, version, description, license, type, main, engines, ...rest } = readJson("package.json");
  const needed = Object.entries(rest.dependencies).filter(
    ([dependency]) => !ONLY_FOR_COMMANDS.includes(dependency),
  );
  const dependencies = Object.fromEntries(needed);
  const root = { name, version, license, dependencies, engines };
  const lock = runtimeLock(readJson("package-lock.json"), root);
  const files = ["dist", SHRINKWRAP, ...COPIED];
  const manifest = { ...root, description, type, main, files, overrides: pinsOf(lock) };
  writeJson(path.join(dir, "package.json"), manifest);
  writeJson(path.join(dir, SHRINKWRAP), lock);
  // Never shipped. It is the only name under which npm 12 reads the lock.
  writeJson(path.join(dir, "package-lock.json"), lock);
}

async function stagePack(dir) {
  await compileInto(dir);
  for (const file of COPIED) fs.copyFileSync(path.join(ROOT, file), path.join(dir, file));
  writeManifests(dir);
  // Pulumi starts the pack to read its policies, which also proves that the lock is complete.
  await runStep({
    title: "Installing the runtime dependencies",
    command: [
      "npm",
      "ci",
      "--ignore-scripts",
      "--prefer-offline",
      "--no-audit",
      "--no-fund",
      "--loglevel=error",
    ],
    cwd: dir,
    cure: "Check that the npm registry answers, and that package-lock.json matches package.json.",
  });
}

module.exports = { stagePack };
