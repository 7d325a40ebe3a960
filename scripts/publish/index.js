// npm run publish:pack -- ORG
// Publishes a staged copy of the pack. The checkout itself would make every stack install the
// development tools and run the compiler.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { name, version } = require("../../package.json");
const { StepError, runStep, stopStepsOnSignal } = require("./run-step");
const { stagePack } = require("./stage");

const USAGE =
  "Usage: npm run publish:pack -- ORG\nPublishes the policy pack to the Pulumi Cloud organisation ORG.";

/** Comes first, so that a missing login or a used version costs no build. */
async function checkPublishable(organization) {
  const listing = await runStep({
    title: `Reading the policy packs of ${organization}`,
    command: ["pulumi", "policy", "ls", organization, "--json", "--non-interactive"],
    cure: "Run `pulumi login` for Pulumi Cloud, and check the organisation's name. Other backends keep no packs.",
  });
  if (JSON.parse(listing).some((pack) => pack.name === name && pack.versions?.includes(version)))
    throw new StepError(`${organization} already has ${name} ${version}. Raise "version" in package.json.`);
}

/** npm 12 leaves a shrinkwrap out of the tarball. */
async function warnIfShrinkwrapIsLost() {
  const npmVersion = await runStep({ title: "Checking npm", command: ["npm", "--version"] });
  if (Number.parseInt(npmVersion, 10) < 12) return;
  console.error(
    `warning: npm ${npmVersion.trim()} ships no shrinkwrap. Versions stay pinned, but runners will check no ` +
      "hashes, and npm 10 and 11 will run protobufjs's install script. Publish with npm 11 to avoid both.",
  );
}

async function publish(organization) {
  stopStepsOnSignal();
  await checkPublishable(organization);
  await warnIfShrinkwrapIsLost();
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "aws-auth-guard-publish-"));
  try {
    await stagePack(dir);
    await runStep({
      title: `Publishing version ${version}`,
      command: ["pulumi", "policy", "publish", organization, "--non-interactive"],
      cwd: dir,
      showOutput: true,
    });
  } finally {
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function main(args) {
  if (args.includes("--help") || args.includes("-h")) {
    console.log(USAGE);
    return 0;
  }
  if (args.length !== 1 || !/^\w[\w.-]*$/.test(args[0])) {
    console.error(USAGE);
    return 2;
  }
  try {
    await publish(args[0]);
    return 0;
  } catch (error) {
    if (!(error instanceof StepError)) throw error;
    console.error(`error: ${error.message}`);
    return error.exitCode;
  }
}

main(process.argv.slice(2)).then((code) => (process.exitCode = code));
