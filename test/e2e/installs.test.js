// The three ways of docs/install.md, each in an empty folder outside the checkout.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { POLICIES } = require("../../dist/policies/rules");
const { version } = require("../../package.json");
const { runOrThrow } = require("../rig/processes");
const { assertBlocked, assertPassed, deployedFacts } = require("../rig/scenarios/support/assertions");
const { commitWorkingTree, exampleFrom } = require("./distribution/checkout");
const { watchNpm } = require("./distribution/npm");
const { shop, startRigWithNewestCli } = require("./distribution/shop");

const NODE_ROLES = "aws-auth-node-roles-mapped";
const TIME_LIMIT_MS = 10 * 60_000;
const DEPLOYED = { fargate: true };
const LOSES_FARGATE_ROLE = { ...DEPLOYED, admins: ["support"] };

describe("installing the package", function () {
  this.timeout(TIME_LIMIT_MS);
  let rig, stack, takeScripts, facts, repository, tarball, scriptsOfBuild;

  const emptyFolder = () => fs.mkdtempSync(path.join(stack.env.TMPDIR, "user-"));
  const npm = (cwd, ...args) => runOrThrow("npm", args, { cwd, env: stack.env, timeoutMs: TIME_LIMIT_MS });
  const runInstalled = (cwd, command, ...args) =>
    stack.run(path.join(cwd, "node_modules/.bin", command), args, { cwd });

  async function install(...specs) {
    const dir = emptyFolder();
    await npm(dir, "init", "--yes");
    await npm(dir, "install", ...specs);
    return dir;
  }

  async function assertGuards(pack) {
    stack.write(shop, LOSES_FARGATE_ROLE);
    assertBlocked(await stack.preview({ pack }), { [NODE_ROLES]: [facts.cluster(), facts.role("pods")] });
    // This passes only if the pack can read the deployed state.
    stack.write(shop, DEPLOYED);
    const unchanged = await stack.preview({ pack });
    assert.equal(unchanged.code, 0, unchanged.output);
    return unchanged;
  }

  before(async function () {
    rig = await startRigWithNewestCli(this);
    stack = await rig.newStack();
    takeScripts = watchNpm(rig, stack);
    await stack.deploy(shop, DEPLOYED);
    facts = await deployedFacts(stack);

    repository = emptyFolder();
    await commitWorkingTree(repository);
    await npm(repository, "ci");
    await npm(repository, "run", "build");
    tarball = path.join(repository, (await npm(repository, "pack")).stdout.trim());
    scriptsOfBuild = takeScripts();
  });

  after(() => rig?.stop());

  it("builds a tarball from a fresh clone, with no dependency's install script", () => {
    assert.equal(path.basename(tarball), `aws-auth-guard-${version}.tgz`);
    const packages = scriptsOfBuild.map((script) => script.split(" ")[0]);
    assert.deepEqual(new Set(packages), new Set(["aws-auth-guard"]));
  });

  const SOURCES = { "a tarball": () => tarball, "a git URL": () => `git+${pathToFileURL(repository)}` };

  for (const [source, spec] of Object.entries(SOURCES)) {
    describe(`from ${source}`, () => {
      let dir, scripts;

      before(async () => {
        takeScripts();
        dir = await install(spec());
        scripts = takeScripts();
      });

      it("brings the pages that its README links to", () => {
        const installed = path.join(dir, "node_modules/aws-auth-guard");
        const links = fs
          .readFileSync(path.join(installed, "README.md"), "utf8")
          .match(/(?<=\]\()(?!https?:)[^)#]+/g);
        assert.deepEqual(
          links.filter((link) => !fs.existsSync(path.join(installed, link))),
          [],
        );
      });

      it("downloads no provider, and brings no compiler or provider SDK", () => {
        const harmless = ["aws-auth-guard prepare", "protobufjs postinstall"];
        assert.deepEqual(
          scripts.filter((script) => !harmless.includes(script)),
          [],
        );
        assert.deepEqual(fs.readdirSync(path.join(dir, "node_modules/@pulumi")), ["policy", "pulumi"]);
        assert.ok(!fs.existsSync(path.join(dir, "node_modules/typescript")));
      });

      it("gives a pack that blocks", async () => {
        assertPassed(await assertGuards(path.join(dir, "node_modules/aws-auth-guard")));
      });

      it("gives the command", async () => {
        assert.equal((await runInstalled(dir, "aws-auth-guard", "--version")).stdout.trim(), version);

        const metadata = { name: "aws-auth", namespace: "kube-system" };
        const manifest = { apiVersion: "v1", kind: "ConfigMap", metadata, data: { mapRoles: "- [" } };
        fs.writeFileSync(path.join(dir, "aws-auth.json"), JSON.stringify(manifest));
        const result = await runInstalled(dir, "aws-auth-guard", "check", "aws-auth.json");
        assert.equal(result.code, 1, result.output);
        assert.match(result.stdout, /aws-auth-valid/);
      });
    });
  }

  describe("into a team's own pack", () => {
    let dir;

    function typeCheck(file) {
      const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "node16", "--target", "es2022"];
      return runInstalled(dir, "tsc", ...options, file);
    }

    before(async () => {
      dir = await install(tarball, "@pulumi/policy@1", "typescript@5");
      fs.writeFileSync(path.join(dir, "PulumiPolicy.yaml"), "runtime: nodejs\n");
      fs.writeFileSync(path.join(dir, "index.ts"), exampleFrom("install.md", 'from "aws-auth-guard"'));
    });

    it("type-checks the manual's example, and not a misuse", async () => {
      const example = await typeCheck("index.ts");
      assert.equal(example.code, 0, example.output);

      const misuse = 'import { policies } from "aws-auth-guard";\nexport const name: string = policies;\n';
      fs.writeFileSync(path.join(dir, "misuse.ts"), misuse);
      assert.match((await typeCheck("misuse.ts")).stdout, /'Policies' is not assignable to type 'string'/);
    });

    it("starts and prints nothing on import, even inside a run", async () => {
      const probe = path.join(__dirname, "distribution/import-probe.js");
      const env = { PULUMI_NODEJS_PROJECT: "infra", PULUMI_NODEJS_STACK: "prod" };
      const result = await stack.run("node", [probe], { cwd: dir, env });
      assert.deepEqual([result.code, result.stderr], [0, ""]);
      assert.deepEqual(JSON.parse(result.stdout), {
        policies: POLICIES.map(({ name }) => name),
        started: [],
        listeners: [],
        sdkModules: [],
      });
    });

    it("blocks, in a preview and before an update writes", async () => {
      await assertGuards(dir);
      const before = await stack.liveMap();
      stack.write(shop, LOSES_FARGATE_ROLE);
      assertBlocked(await stack.up({ pack: dir }), { [NODE_ROLES]: [facts.role("pods")] });
      assert.deepEqual(await stack.liveMap(), before);
    });
  });
});
