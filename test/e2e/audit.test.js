// `aws-auth-guard audit` on a backend that the real Pulumi CLI has written.
const assert = require("node:assert/strict");
const { fileURLToPath } = require("node:url");
const { program, runGate } = require("../cli/on-rig");
const { findingsOf } = require("../cli/audit/fleet");
const { startRig } = require("../rig");

function pools({ clusterName }) {
  const kit = require("./kit");
  kit.selfManagedNodes("batch", { name: require("@pulumi/pulumi").output(clusterName) }, kit.role("batch"));
}

describe("audit, on a backend whose secret map lacks the role of another stack's nodes", function () {
  this.timeout(10 * 60_000);
  let rig;
  let platform;
  before(async () => {
    rig = await startRig("light");
    platform = await rig.newStack({ project: "platform" });
    await platform.deploy(program, { secret: true });
    const nodes = await rig.newStack({ beside: platform, project: "pools" });
    await nodes.deploy(pools, { clusterName: platform.eks.find("shop").name });
  });
  after(() => rig?.stop());

  it("lists, decrypts and joins the stacks with --all", async () => {
    const report = await runGate(platform, ["audit", "--all"]);
    assert.deepEqual([report.code, findingsOf(report)], [1, ["platform node-roles-mapped"]], report.output);
    assert.deepEqual(
      report.stacks.map(({ input }) => input.stack),
      ["organization/platform/prod", "organization/pools/prod"],
    );
    assert.doesNotMatch(report.output, /role\/workers/);
  });

  it("calls the stack unreadable where the passphrase is wrong", async () => {
    const env = { PULUMI_CONFIG_PASSPHRASE: "not-this-one" };
    const { code, stacks, unreadable, output } = await runGate(
      platform,
      ["audit", "--all", "--project", "platform"],
      { env },
    );
    assert.deepEqual(
      [code, stacks.length, unreadable[0].stack],
      [2, 1, "organization/platform/prod"],
      output,
    );
    assert.match(unreadable[0].cause, /is secret.*passphrase/);
  });

  it("finds one state for each stack in the backend's folder", async () => {
    const { code, stacks, unreadable } = await runGate(platform, [
      "audit",
      fileURLToPath(platform.env.PULUMI_BACKEND_URL),
    ]);
    assert.deepEqual(
      [code, stacks.map(({ input }) => input.stack), unreadable.map(({ stack }) => stack)],
      [2, ["platform/prod", "pools/prod"], ["platform/prod"]],
    );
  });
});
