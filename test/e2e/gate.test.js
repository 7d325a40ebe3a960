const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const {
  ACCOUNT,
  MAP_URN,
  assertVerdict,
  checkSaved,
  previewGate,
  program,
  runGate,
  useStack,
} = require("../cli/on-rig");
const { MAIN } = require("../cli/support");
const { adminEntry } = require("../rig/kit/entries");
const { start } = require("../rig/processes");

const OPS = `${ACCOUNT}:role/ops`;
const STREAMED = { env: { PULUMI_ENABLE_STREAMING_JSON_PREVIEW: "true" } };

function assertReplaced(result, reason, others = []) {
  assertVerdict(result, 1, ["no-replace", ...others]);
  assert.match(result.findings[0].message, reason);
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe("the gate on the full rig", function () {
  this.timeout(10 * 60_000);

  describe("with a plain map", () => {
    const stack = useStack("full");
    let deployed;
    before(async () => {
      await stack().deploy(program);
      deployed = await stack().exportState();
    });
    beforeEach(() => stack().write(program));

    async function withState(edit, test) {
      const state = structuredClone(deployed);
      const { resources } = state.deployment;
      edit(
        resources.find(({ urn }) => urn === MAP_URN),
        resources,
      );
      await stack().importState(state);
      await test().finally(() => stack().importState(deployed));
    }

    it("passes a safe change, and writes to neither the cluster nor the state", async () => {
      const live = await stack().liveMap();
      stack().write(program, { admins: [OPS] });
      assertVerdict(await previewGate(stack(), ["--refresh"]), 0, []);
      assert.deepEqual(await stack().liveMap(), live);
      assert.deepEqual(await stack().exportState(), deployed);
    });

    it("reads the map once, after the program has ended, and not at all in an unchanged run", async () => {
      const bin = path.join(stack().dir, "noting");
      const calls = path.join(bin, "calls");
      fs.mkdirSync(bin);
      fs.writeFileSync(calls, "");
      const wrapper = `#!/bin/sh\necho "$1" >> '${calls}'\nPATH="\${PATH#*:}" exec kubectl "$@"\n`;
      fs.writeFileSync(path.join(bin, "kubectl"), wrapper, { mode: 0o755 });
      const env = { PATH: `${bin}:${stack().env.PATH}`, PULUMI_DEBUG_COMMANDS: undefined };
      const options = { env, timeoutMs: 60_000 };
      assertVerdict(await previewGate(stack(), [], options), 0, []);
      assert.equal(fs.readFileSync(calls, "utf8"), "");

      stack().write(program, { admins: [OPS] });
      const noteEnd = `process.on("exit", () => require("fs").appendFileSync("noting/calls", "end\\n"));`;
      fs.appendFileSync(path.join(stack().dir, "index.js"), noteEnd);
      const result = await previewGate(stack(), [], options);
      assertVerdict(result, 0, []);
      assert.deepEqual([result.clusters[0].observed, fs.readFileSync(calls, "utf8")], [true, "end\nget\n"]);
    });

    it("audits the export and the checkpoint", async () => {
      const checkpoint = path.join(stack().dir, "../.pulumi/stacks/infra/prod.json");
      const results = [
        await runGate(stack(), ["check", "-"], { input: JSON.stringify(deployed) }),
        await runGate(stack(), ["check", checkpoint]),
      ];
      for (const result of results) assertVerdict(result, 0, []);
      assert.deepEqual(
        results.map(({ input, clusters }) => [input.kind, clusters.length]),
        [
          ["export", 1],
          ["checkpoint", 1],
        ],
      );
    });

    it("stops --replace", async () => {
      assertReplaced(await previewGate(stack(), ["--replace", MAP_URN]), /the run forces that/);
      assertReplaced(await checkSaved(stack(), ["--replace", MAP_URN], STREAMED), /the run forces that/);
    });

    it("stops a replaceOnChanges that is new in this run", async () => {
      stack().write(program, {
        labels: { team: "platform" },
        options: { replaceOnChanges: ["metadata.labels"] },
      });
      assertReplaced(await previewGate(stack()), /replaceOnChanges` changes/);
    });

    it("stops a tainted map", () =>
      withState(
        (map) => (map.taint = true),
        async () => assertReplaced(await previewGate(stack()), /it is tainted/),
      ));

    it("passes the retry of a failed replacement", () =>
      withState(
        (map) => (map.pendingReplacement = true),
        async () => {
          assertVerdict(await previewGate(stack()), 0, []);
          assertVerdict(await checkSaved(stack()), 0, []);
        },
      ));

    it("stops the delete that an unfinished replacement has left", () =>
      withState(
        (map, resources) => resources.push({ ...map, delete: true }),
        async () => assertVerdict(await previewGate(stack()), 1, ["no-delete"]),
      ));

    it("passes a map that turns into .get()", async () => {
      stack().write(program, { isRead: true });
      const result = await previewGate(stack());
      assertVerdict(result, 0, []);
      assert.equal(result.clusters[0].action, "release");
    });

    it("passes on the errors of a failed preview", async () => {
      stack().write(() => void require("@pulumi/pulumi").log.error("the program is broken"));
      const result = await previewGate(stack());
      assert.deepEqual([result.code, result.verdict], [2, "incomplete"]);
      assert.match(result.stderr, /the program is broken[^]*aws-auth-guard: pulumi preview failed/);
      assert.match((await previewGate(stack(), ["--stack", "absent"])).stderr, /no stack named 'absent'/);
    });

    it("stops Pulumi and the program on Ctrl-C", async () => {
      const marker = path.join(stack().dir, "program.pid");
      stack().write(() => {
        require("node:fs").writeFileSync("starting.pid", String(process.pid));
        require("node:fs").renameSync("starting.pid", "program.pid");
        setInterval(() => {}, 1000);
      });
      const { child, finished } = start(process.execPath, [MAIN, "preview"], {
        cwd: stack().dir,
        env: stack().env,
      });
      while (!fs.existsSync(marker) && child.exitCode === null) await sleep(100);
      child.kill("SIGINT");
      const { code, stdout, stderr } = await finished;
      assert.deepEqual([code, stdout], [2, ""]);
      assert.match(stderr, /Interrupted/);
      const pid = Number(fs.readFileSync(marker, "utf8"));
      while (isAlive(pid)) await sleep(100);
    });

    it("stops what --refresh does to an entry that the program never declared", async () => {
      await stack().editLiveMap({
        mapRoles: JSON.stringify([...(await stack().liveRoles()), adminEntry(OPS)]),
      });
      assertVerdict(await previewGate(stack()), 0, []);
      assertVerdict(await checkSaved(stack(), ["--refresh"]), 1, ["live-entries"]);
      assertVerdict(await checkSaved(stack(), ["--refresh"], STREAMED), 1, ["live-entries"]);
      stack().write(program, { isMutable: false });
      assertReplaced(await previewGate(stack(), ["--refresh"]), /`--refresh` finds/, ["live-entries"]);
    });

    it("passes the --refresh that restores a deleted map", async () => {
      await stack().deleteLiveMap();
      const result = await checkSaved(stack(), ["--refresh"]);
      assertVerdict(result, 0, []);
      assert.deepEqual(
        result.clusters[0].principals.map(({ outcome }) => outcome),
        ["gains"],
      );
    });
  });

  describe("with a secret map and kubeconfig", () => {
    const stack = useStack("full");
    const PLANTED = `${ACCOUNT}:role/planted-secret`;
    const settings = { secret: true, admins: [PLANTED] };
    before(() => stack().deploy(program, settings));

    function assertDiscreet(result) {
      assert.doesNotMatch(result.output, /planted-secret|certificate-authority|arn:aws:iam/);
      assert.equal(result.clusters[0].secret, true);
      const leftovers = [stack().env.TMPDIR, "/dev/shm"].flatMap((folder) => fs.readdirSync(folder));
      assert.deepEqual(
        leftovers.filter((name) => name.startsWith("aws-auth-guard")),
        [],
      );
    }

    it("judges an unchanged stack from one preview", async () => {
      const result = await previewGate(stack());
      assertVerdict(result, 0, []);
      assertDiscreet(result);
      assert.doesNotMatch(result.stderr, /Previewing again/);
    });

    it("passes a safe change and blocks a harmful one, showing no value", async () => {
      stack().write(program, { ...settings, admins: [PLANTED, OPS] });
      const safe = await previewGate(stack());
      assertVerdict(safe, 0, []);
      assert.equal(safe.clusters[0].observed, true);
      stack().write(program, { ...settings, mapsNodes: false });
      const harmful = await previewGate(stack());
      assertVerdict(harmful, 1, ["node-roles-mapped"]);
      for (const result of [safe, harmful]) assertDiscreet(result);
    });

    it("does not pass a saved preview or an encrypted export", async () => {
      stack().write(program, { ...settings, mapsNodes: false });
      const input = JSON.stringify(await stack().exportState());
      for (const result of [
        await checkSaved(stack(), ["--show-secrets"]),
        await checkSaved(stack(), ["--show-secrets"], STREAMED),
        await runGate(stack(), ["check", "-"], { input }),
      ]) {
        assertVerdict(result, 2, []);
        assert.match(result.stderr, /The data of ConfigMap "aws-auth" is secret/);
      }
    });

    it("stops what --refresh does to an entry that the program never declared", async () => {
      await stack().editLiveMap({
        mapRoles: JSON.stringify([...(await stack().liveRoles()), adminEntry(OPS)]),
      });
      stack().write(program, settings);
      const result = await previewGate(stack(), ["--refresh"]);
      assertVerdict(result, 1, ["live-entries"]);
      assertDiscreet(result);
    });
  });
});
