// The rollout of docs/rollout.md, with the real CLI against a stand-in for Pulumi Cloud.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { POLICIES } = require("../../dist/policies/rules");
const { packages: LOCKED } = require("../../package-lock.json");
const { dependencies, version } = require("../../package.json");
const { startCloud } = require("../rig/cloud");
const { start } = require("../rig/processes");
const {
  assertBlocked,
  assertMentions,
  assertPassed,
  assertWarned,
  deployedFacts,
} = require("../rig/scenarios/support/assertions");
const { REPOSITORY } = require("../support/repository");
const { exampleFrom } = require("./distribution/checkout");
const { watchNpm } = require("./distribution/npm");
const { shop, startRigWithNewestCli } = require("./distribution/shop");

const PUBLISH_SCRIPT = path.join(REPOSITORY, "scripts/publish/index.js");
const NODE_ROLES = "aws-auth-node-roles-mapped";
const DEPLOYED = { fargate: true };
const LOSES_FARGATE_ROLE = { ...DEPLOYED, admins: ["support"] };

const readJson = (...parts) => JSON.parse(fs.readFileSync(path.join(...parts), "utf8"));
const filesIn = (dir) =>
  fs.readdirSync(dir, { recursive: true }).filter((file) => fs.statSync(path.join(dir, file)).isFile());
const nameAndVersion = ([location, entry]) => `${location.split("node_modules/").at(-1)}@${entry.version}`;

describe("an organisation on Pulumi Cloud", function () {
  this.timeout(10 * 60_000);
  let rig, cloud, stack, takeScripts, facts, pack, unpacked;

  const publish = (args, options) =>
    stack.run("npm", ["run", "publish:pack", "--", ...args], { cwd: REPOSITORY, ...options });
  const stagingFolders = () =>
    fs.readdirSync(stack.env.TMPDIR).filter((name) => name.startsWith("aws-auth-guard-publish-"));

  function withConfig(command, config) {
    fs.writeFileSync(path.join(stack.dir, "guard.json"), JSON.stringify(config));
    return stack.pulumi(["policy", command, "acme/aws-auth-guard", version, "--config", "guard.json"]);
  }

  async function enable(config) {
    const result = await withConfig("enable", config);
    assert.equal(result.code, 0, result.output);
  }

  function preview(parameters) {
    stack.write(shop, parameters);
    return stack.preview();
  }

  async function unpack(tarball) {
    const dir = fs.mkdtempSync(path.join(stack.env.TMPDIR, "unpacked-"));
    const result = await stack.run("tar", ["-xzf", "-", "--strip-components=1"], {
      cwd: dir,
      input: tarball,
    });
    assert.equal(result.code, 0, result.output);
    return dir;
  }

  async function publishOnce() {
    if (pack) return;
    const result = await publish([cloud.organization]);
    assert.equal(result.code, 0, result.output);
    [pack] = cloud.packs;
    unpacked = await unpack(pack.tarball);
  }

  before(async function () {
    rig = await startRigWithNewestCli(this);
    cloud = await startCloud();
    stack = await rig.newStack();
    takeScripts = watchNpm(rig, stack);
    await cloud.adopt(stack);
    await stack.deploy(shop, DEPLOYED);
    facts = await deployedFacts(stack);
  });

  after(async () => {
    cloud?.stop();
    await rig?.stop();
  });

  describe("a publish that cannot finish", () => {
    it("stops before building when it cannot reach the organisation", async () => {
      const localBackend = { PULUMI_BACKEND_URL: `file://${stack.dir}` };
      for (const result of [await publish(["unknown"]), await publish(["acme"], { env: localBackend })]) {
        assert.equal(result.code, 1, result.output);
        assert.match(result.stderr, /Run `pulumi login` for Pulumi Cloud/);
        assert.doesNotMatch(result.stderr, /Compiling/);
      }
    });

    it("names a missing CLI", async () => {
      const result = await stack.run(process.execPath, [PUBLISH_SCRIPT, "acme"], {
        env: { PATH: stack.dir },
      });
      assert.equal(result.code, 1, result.output);
      assert.match(result.stderr, /error: `pulumi` is not on PATH/);
    });

    it("takes exactly one organisation", async () => {
      for (const args of [[], ["acme", "other"], ["acme/aws-auth-guard"], ["--yes"]]) {
        const result = await stack.run("node", [PUBLISH_SCRIPT, ...args]);
        assert.equal(result.code, 2, result.output);
        assert.match(result.stderr, /^Usage: /);
      }
    });

    it("cleans up when it is interrupted", async () => {
      const { child, finished } = start("node", [PUBLISH_SCRIPT, "acme"], {
        cwd: REPOSITORY,
        env: stack.env,
      });
      child.stderr.on("data", (text) => text.includes("Compiling") && child.kill("SIGINT"));
      const result = await finished;
      assert.equal(result.code, 130, result.output);
      assert.deepEqual([stagingFolders(), cloud.packs], [[], []]);
    });
  });

  describe("publishing", () => {
    before(publishOnce);

    it("completes one version, and leaves no staging folder", () => {
      const { name, versionTag } = pack.metadata;
      assert.deepEqual([name, versionTag, pack.isComplete], ["aws-auth-guard", version, true]);
      assert.deepEqual(stagingFolders(), []);
    });

    it("sends each policy's level, severity, remediation steps, tags and options", () => {
      const sent = new Map(pack.metadata.policies.map((policy) => [policy.name, policy]));
      assert.equal(sent.size, POLICIES.length);
      for (const { name, severity, remediation, options } of POLICIES) {
        const policy = sent.get(name);
        assert.equal(policy.enforcementLevel, name === "aws-auth-hazards" ? "advisory" : "mandatory");
        assert.equal(policy.severity, severity);
        assert.equal(policy.remediationSteps, remediation);
        assert.ok(policy.tags.includes("eks"), name);
        for (const [option, schema] of Object.entries(options))
          assert.deepEqual(policy.configSchema.properties[option], schema);
      }
    });

    it("uploads compiled policies and their manifests, and nothing else", () => {
      const others = filesIn(unpacked).filter((file) => !/^dist\/policies\/.*\.js$/.test(file));
      assert.deepEqual(others.sort(), [
        "LICENSE",
        "PulumiPolicy.yaml",
        "npm-shrinkwrap.json",
        "package.json",
      ]);
      const manifest = readJson(unpacked, "package.json");
      const needed = Object.keys(dependencies).filter(
        (name) => !["commander", "@exodus/bytes"].includes(name),
      );
      assert.deepEqual(
        manifest.dependencies,
        Object.fromEntries(needed.map((name) => [name, dependencies[name]])),
      );
      for (const field of ["scripts", "devDependencies", "bin"]) assert.equal(manifest[field], undefined);
    });

    it("locks the runtime dependencies as the checkout does, and names no registry", () => {
      const locked = Object.entries(readJson(unpacked, "npm-shrinkwrap.json").packages).slice(1);
      const locations = locked.map(([location]) => location);
      assert.ok(locations.includes("node_modules/@pulumi/pulumi"));
      for (const tool of ["typescript", "mocha", "@pulumi/kubernetes", "commander", "@exodus/bytes"])
        assert.ok(!locations.includes(`node_modules/${tool}`), tool);
      for (const [location, entry] of locked) {
        const { version, integrity } = LOCKED[location];
        assert.deepEqual([entry.version, entry.integrity, entry.resolved], [version, integrity, undefined]);
      }
    });

    it("pins the same versions for npm 12, which reads no shrinkwrap", async () => {
      const dir = await unpack(pack.tarball);
      fs.rmSync(path.join(dir, "npm-shrinkwrap.json"));
      const result = await stack.run("npm", ["install", "--package-lock-only"], { cwd: dir });
      assert.equal(result.code, 0, result.output);
      const versionsIn = (...file) => new Set(Object.entries(readJson(...file).packages).map(nameAndVersion));
      assert.deepEqual(versionsIn(dir, "package-lock.json"), versionsIn(unpacked, "npm-shrinkwrap.json"));
    });

    it("says how to go on when the version exists", async () => {
      const result = await publish([cloud.organization]);
      assert.equal(result.code, 1, result.output);
      assert.ok(
        result.stderr.includes(`already has aws-auth-guard ${version}. Raise "version"`),
        result.stderr,
      );
    });
  });

  describe("a run with no flag", () => {
    before(publishOnce);

    it("installs the pack with no script or download, reads the state from the service, and blocks", async () => {
      const home = stack.env.PULUMI_HOME;
      const plugins = filesIn(path.join(home, "plugins"));
      await enable({});
      takeScripts();
      const seen = cloud.requests.length;

      // Only the deployed state shows that the program once declared the map.
      const result = await preview({ ...DEPLOYED, declaresMap: false });
      assertBlocked(result, { "aws-auth-no-delete": [facts.cluster()] });
      const requests = cloud.requests.slice(seen);
      assert.ok(requests.includes(`GET /storage/${pack.version}`), requests.join("\n"));
      const exports = requests.filter((line) => line === "GET /api/stacks/acme/infra/prod/export");
      assert.equal(exports.length, 2, "the engine and the pack each read the state once");

      assert.deepEqual(takeScripts(), []);
      assert.deepEqual(filesIn(path.join(home, "plugins")), plugins);
      const installed = fs.readdirSync(path.join(home, "policies"), { recursive: true });
      const sdks = installed.filter((file) => /node_modules\/(@pulumi\/[^/]+|typescript)$/.test(file));
      assert.deepEqual(sdks.map((file) => path.basename(file)).sort(), ["policy", "pulumi"]);
    });

    it("passes an unchanged stack", async () => {
      await enable({});
      assertPassed(await preview(DEPLOYED));
    });

    it("stays silent in refresh and destroy with --run-program, which load it", async () => {
      await enable({});
      stack.write(shop, LOSES_FARGATE_ROLE);
      for (const command of ["refresh", "destroy"]) {
        const args = [command, "--run-program", "--preview-only"];
        const result = await stack.pulumi(args, { env: stack.envWithoutPulumi() });
        assert.equal(result.code, 0, result.output);
        assert.match(result.output, /policy packs/i);
      }
    });

    it("stops an update before it writes the map", async () => {
      await enable({});
      const before = await stack.liveMap();
      stack.write(shop, LOSES_FARGATE_ROLE);
      assertBlocked(await stack.up(), { [NODE_ROLES]: [facts.cluster(), facts.role("pods")] });
      assert.deepEqual(await stack.liveMap(), before);
    });

    it("only reports in the manual's advisory stage", async () => {
      await enable(JSON.parse(exampleFrom("rollout.md", '"all": "advisory"')));
      const result = await preview(LOSES_FARGATE_ROLE);
      assert.equal(result.code, 0, result.output);
      assertMentions(result, NODE_ROLES, [facts.role("pods")]);
    });

    it("honours the manual's exemption for its own stack, and for no other", async () => {
      const [example] = JSON.parse(exampleFrom("excusing.md", '"exemptions"'))[NODE_ROLES].exemptions;
      const exempt = (name) =>
        enable({ [NODE_ROLES]: { exemptions: [{ ...example, stack: name, expires: "9999-12-31" }] } });

      await exempt("acme/infra/prod");
      assertWarned(await preview(LOSES_FARGATE_ROLE), [example.reason]);
      await exempt("other/infra/prod");
      assertBlocked(await preview(LOSES_FARGATE_ROLE), { [NODE_ROLES]: [facts.role("pods")] });
    });

    it("refuses an option of the wrong type, already in validate-config", async () => {
      const mistyped = { [NODE_ROLES]: { allowSameRunRetirement: "yes" } };
      const valid = await withConfig("validate-config", { [NODE_ROLES]: { allowSameRunRetirement: true } });
      assert.equal(valid.code, 0, valid.output);
      const invalid = await withConfig("validate-config", mistyped);
      assert.notEqual(invalid.code, 0);
      assert.match(invalid.output, /configuration is invalid.*Expected: boolean/);

      await enable(mistyped);
      const result = await preview(DEPLOYED);
      assert.notEqual(result.code, 0);
      assert.match(result.output, /allowSameRunRetirement/);
    });

    it("refuses a misspelled option, which Pulumi lets through", async () => {
      await enable({ [NODE_ROLES]: { exemption: [] } });
      assertBlocked(await preview(DEPLOYED), { [NODE_ROLES]: ['"exemption" is not an option'] });
    });

    it("is no longer guarded once the pack is disabled", async () => {
      await enable({});
      const disabled = await stack.pulumi(["policy", "disable", "acme/aws-auth-guard", "--version", version]);
      assert.equal(disabled.code, 0, disabled.output);
      const result = await preview(LOSES_FARGATE_ROLE);
      assert.deepEqual([result.code, result.violations], [0, []], result.output);
    });
  });
});
