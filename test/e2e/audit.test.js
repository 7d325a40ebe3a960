// `aws-auth-guard audit` on a backend that the real Pulumi CLI has written.
const assert = require("node:assert/strict");
const { fileURLToPath } = require("node:url");
const { ACCOUNT, program, runGate } = require("../cli/on-rig");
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

function platformInApiMode() {
  const kit = require("./kit");
  const cluster = kit.cluster("blog", { accessConfig: { authenticationMode: "API" } });
  const workers = kit.role("blog-workers");
  const inputs = { clusterName: cluster.name, principalArn: workers.arn, type: "EC2_LINUX" };
  kit.resource("aws:eks/accessEntry:AccessEntry", "workers", inputs);
  kit.selfManagedNodes("blog-workers", cluster, workers);
}

describe("audit --live and doctor, on a backend with one cluster in each mode", function () {
  this.timeout(10 * 60_000);
  let rig;
  let shop;
  let blog;
  before(async () => {
    rig = await startRig("light");
    shop = await rig.newStack({ project: "shop" });
    await shop.deploy(program, { admins: [`${ACCOUNT}:role/ops`] });
    blog = await rig.newStack({ beside: shop, project: "blog" });
    await blog.deploy(platformInApiMode);
  });
  afterEach(() => shop.aws.reset());
  after(() => rig?.stop());

  const auditAll = () => runGate(shop, ["audit", "--all", "--live"]);
  const statusesIn = ({ clusters }) =>
    clusters.map(({ name, status }) => `${name.replace(/-.*/, "")} ${status}`).sort();

  it("passes both while they are sound, and shares the account's lists", async () => {
    const report = await auditAll();
    assert.deepEqual([report.code, statusesIn(report)], [0, ["blog ok", "shop ok"]], report.output);
    assert.ok(shop.aws.calls.filter((call) => call === "iam:ListInstanceProfiles").length <= 1);
  });

  it("passes neither while AWS is throttled, and nor does doctor", async () => {
    shop.aws.fail("*", "throttled");
    const report = await auditAll();
    assert.deepEqual([report.code, statusesIn(report)], [2, ["blog unknown", "shop unknown"]], report.output);
    const { code, clusters, output } = await runGate(shop, ["doctor"]);
    assert.deepEqual([code, clusters[0].health], [2, "unknown"], output);
  });

  it("finds what no state shows, from the backend and from its files, as doctor does", async () => {
    const { name, access } = blog.eks.find("blog");
    const workers = [...access.keys()].find((arn) => arn.includes("workers"));
    blog.eks.deleteAccessEntry(name, workers);
    const guest = { rolearn: `${ACCOUNT}:role/guest`, username: "guest", groups: ["viewers"] };
    const { kubernetes } = shop.eks.find("shop");
    const mapRoles = JSON.stringify([...JSON.parse(kubernetes.read().data.mapRoles), guest]);
    kubernetes.write({ mapRoles }, "kubectl-edit");

    const expected = ["blog node-roles-mapped", "shop warning live-entry-removed"];
    const folder = fileURLToPath(shop.env.PULUMI_BACKEND_URL);
    for (const report of [await auditAll(), await runGate(shop, ["audit", "--live", folder])])
      assert.deepEqual([report.code, findingsOf(report).sort()], [1, expected], report.output);
    const { code, clusters, output } = await runGate(blog, ["doctor"]);
    assert.deepEqual([code, clusters[0].principals[0].name], [1, workers], output);

    assert.match(clusters[0].fix, /`pulumi up --refresh`/);
    const update = await blog.up({ args: ["--refresh"] });
    assert.equal(update.code, 0, update.output);
    assert.equal((await runGate(blog, ["doctor"])).code, 0);
  });

  it("finds an entry whose role has been made again", async () => {
    const { iam } = blog.eks;
    const name = [...iam.roles.keys()].find((role) => role.startsWith("blog-workers"));
    const profile = [...iam.profiles.values()].find(({ role }) => role === name);
    iam.deleteRole(name);
    iam.createRole({ name });
    profile.role = name;
    const { code, clusters, output } = await runGate(blog, ["doctor"]);
    assert.equal(code, 1, output);
    assert.match(clusters[0].faults.join(), /earlier role of that name/);
    assert.ok(statusesIn(await auditAll()).includes("blog fault"));
  });
});
