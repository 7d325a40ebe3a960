const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { gzipSync } = require("node:zlib");
const { SaxesParser } = require("saxes");
const { AUDIT_FORMATS } = require("../../../dist/cli/audit/report");
const { assertRefused, folder, gate, manifestOf, previewOf, save } = require("../support");
const { SEALED, audited, checkpointOf, findingsOf, home, pool, saveFolder, stateOf } = require("./fleet");

const platform = stateOf("platform", home());
const [healthy, broken] = ["nodes", "batch"].map((role) => stateOf("pools", pool(role)));
const zipped = (state) => gzipSync(JSON.stringify(state));

function audit(args, options) {
  const { code, stdout, stderr } = gate(["audit", ...args, "--format", "json"], options);
  return { code, stderr, ...JSON.parse(stdout) };
}

const filesOf = ({ stacks }) => stacks.map(({ input }) => input.file.replace(/^[^/]*\//, ""));

describe("audit PATH…", () => {
  it("reads the .json and .json.gz files of a folder and below, each once", () => {
    const files = {
      "a.json": platform,
      "b/c.json.gz": zipped(broken),
      "notes.md": "",
      "node_modules/d.json": {},
    };
    const name = saveFolder(files);
    fs.symlinkSync("..", path.join(folder, name, "b/loop"));
    const { code, stderr, ...report } = audit([name, `./${name}/a.json`]);
    assert.deepEqual(Object.keys(report), [
      "version",
      "tool",
      "verdict",
      "stacks",
      "unreadable",
      "filesLeftOut",
      "clusters",
    ]);
    assert.deepEqual([code, filesOf(report), report.unreadable], [1, ["a.json", "b/c.json.gz"], []]);
    assert.equal(
      stderr,
      "aws-auth-guard: Failed: 1 error in 2 stacks. 1 cluster: 1 with a fault, as far as the files show.\n",
    );
  });

  it("keeps the files' order, and every stack, in a large folder", () => {
    const names = Array.from({ length: 70 }, (_, i) => `${100 + i}.json`);
    const stateAt = (i) => (i % 10 === 3 ? "{" : stateOf(`team-${i}`, home({ name: `cluster-${i}` })));
    const report = audit([saveFolder(Object.fromEntries(names.map((name, i) => [name, stateAt(i)])))]);
    assert.deepEqual(
      report.stacks.map(({ input, clusters }) => [path.basename(input.file), clusters[0].name]),
      names.map((name, i) => [name, `cluster-${i}`]).filter((_, i) => i % 10 !== 3),
    );
    assert.deepEqual(
      report.unreadable.map(({ file }) => path.basename(file)),
      names.filter((_, i) => i % 10 === 3),
    );
  });

  it("reads only the current states of a self-managed backend, in either layout", () => {
    const old = checkpointOf(broken);
    const name = saveFolder({
      "package.json": {},
      ".pulumi/meta.yaml": "version: 1",
      ".pulumi/stacks/legacy.json": checkpointOf(platform),
      ".pulumi/stacks/pools/prod.json": old,
      ".pulumi/stacks/pools/prod.json.gz": zipped(checkpointOf(healthy)),
      ".pulumi/stacks/pools/prod.json.bak": old,
      ".pulumi/stacks/pools/prod.json.attrs": {},
      ".pulumi/history/pools/prod/prod-1.checkpoint.json": old,
      ".pulumi/backups/pools/prod/prod.1.json": old,
      ".pulumi/locks/organization/pools/prod/1.json": {},
    });
    fs.utimesSync(path.join(folder, name, ".pulumi/stacks/pools/prod.json"), 1, 1);
    for (const inner of ["", "/.pulumi", "/.pulumi/stacks"]) {
      const report = audit([name + inner]);
      assert.deepEqual(
        [report.code, ...filesOf(report)],
        [0, ".pulumi/stacks/legacy.json", ".pulumi/stacks/pools/prod.json.gz"],
      );
    }
  });

  const backend = { ".pulumi/meta.yaml": "", ".pulumi/stacks/platform/prod.json": checkpointOf(platform) };
  for (const [place, files, leftOut] of [
    ["in a second backend further down", { ...backend, "team/.pulumi/stacks/pools/prod.json": broken }, 1],
    ["beside a .pulumi folder", { ...backend, "pools.json": broken, "tsconfig.json": "{ // no state\n}" }, 2],
    [
      "beside folders named stacks and history",
      { "stacks/a.json": platform, "history/a.txt": "", "b.json": broken },
      1,
    ],
    ["in a folder of one's own named history", { "stacks/a.json": platform, "history/b.json": broken }],
    ["with a name in capitals", { "a.json": platform, "PROD.JSON": broken }],
    [
      "in a backend that was copied under another name",
      {
        "stacks/platform.json": platform,
        "stacks/pools.json": broken,
        "history/pools/pools-1700000000000000000.checkpoint.json": healthy,
        "history/pools/pools-1700000000000000000.history.json": {},
        "backups/pools/pools.1700000000000000000.json": healthy,
        "locks/pools/0b9f6d3c-7f0e-4c57-9a11-2f6a3d1c8e44.json": {},
      },
      4,
    ],
  ]) {
    it(`finds a faulty state ${place}, and counts the files that it leaves out`, () => {
      const { code, stacks, unreadable, filesLeftOut } = audit([saveFolder(files)]);
      assert.deepEqual([code, stacks.length, unreadable, filesLeftOut], [1, 2, [], leftOut]);
    });
  }

  it("says in text how many files it left out", () => {
    assert.match(gate(["audit", saveFolder(backend)]).stdout, /^Files left out: 1 /m);
  });

  it("names a state that is too large for memory, and judges the others", () => {
    const filler = Array.from({ length: 400_000 }, (_, i) => ({
      urn: `urn:${i}`,
      type: "a:b:C",
      inputs: { a: [{}] },
    }));
    const files = { "a.json": platform, "big.json": stateOf("big", filler), "c.json": broken };
    const env = { NODE_OPTIONS: "--max-old-space-size=48" };
    const { code, stacks, unreadable } = audit([saveFolder(files)], { env });
    assert.deepEqual([code, stacks.length, path.basename(unreadable[0].file)], [1, 2, "big.json"]);
    assert.match(unreadable[0].cause, /that fit in Node's memory .*--max-old-space-size/);
  });

  it("gives a cause for each file that is no state, and exits 2 unless there is a fault", () => {
    const files = {
      ".keep": "",
      "backend/.pulumi/stacks/a.json.zst": "x",
      "cut.json": JSON.stringify(platform).slice(0, 90),
      "cut.json.gz": zipped(platform).subarray(0, 40),
      "manifest.json": manifestOf({}),
      "package.json": { name: "x" },
      "platform.json": platform,
      "preview.json": previewOf([], []),
      "sealed.json": stateOf("sealed", home({ name: "blog", data: { mapRoles: SEALED } })),
    };
    const args = [saveFolder(files), saveFolder({}), "absent.json"];
    const { code, verdict, unreadable } = audit(args);
    const causes = [
      /JSON is cut short/,
      /^its gzip data/,
      /a manifest/,
      /not a Pulumi/,
      /a preview/,
      /zstd/,
      /holds no/,
      /^there is no such file/,
      /encrypted.*--all/,
    ];
    assert.deepEqual([code, verdict, unreadable.length], [2, "incomplete", causes.length]);
    for (const [i, cause] of causes.entries()) assert.match(unreadable[i].cause, cause);
    assert.equal(audit([...args, "-"], { input: JSON.stringify(broken) }).code, 1);
  });

  it("passes over its own earlier report, and does not write over a state", () => {
    const name = saveFolder({ "a.json": platform });
    const run = (file) => gate(["audit", name, "--format", "json", "--output", `${name}/${file}`]);
    assert.deepEqual([run("report.json").code, run("report.json").code], [0, 0]);
    assertRefused(run("a.json"), /this command reads that file/);
  });

  it("refuses to run without one source of stacks", () => {
    assertRefused(gate(["audit"]), /either paths or --all/);
    assertRefused(gate(["audit", "--all", "a.json"]), /either paths or --all/);
    assertRefused(gate(["audit", "--project", "a", "a.json"]), /need --all/);
    assertRefused(gate(["audit", "--all"]), /not on PATH/);
  });
});

describe("audit --all, with a stand-in for Pulumi", () => {
  function withStacks(names) {
    const bin = saveFolder({ list: names.map((name) => ({ name })), platform, pools: broken });
    const script = `#!/bin/sh
      cd "${path.join(folder, bin)}"
      case "$2 $4" in
        ls*) echo "[notice] from a wrapper"; /bin/cat list ;;
        *acme/platform/prod) /bin/cat platform ;;
        *pools*) /bin/cat pools ;;
        *) echo "error: access denied" >&2; exit 255 ;;
      esac`;
    save(`${bin}/pulumi`, script, 0o755);
    return { env: { PATH: path.join(folder, bin) } };
  }

  it("judges the rest where one export fails", () => {
    const report = audit(
      ["--all"],
      withStacks(["acme/locked/prod", "acme/platform/prod", "acme/pools/prod"]),
    );
    assert.deepEqual([report.code, findingsOf(report)], [1, ["platform node-roles-mapped"]]);
    assert.deepEqual(report.unreadable, [
      { stack: "acme/locked/prod", cause: "`pulumi stack export` failed (access denied)" },
    ]);
  });

  it("gives Pulumi's error for a list that fails, also where it starts on the next line", () => {
    const bin = saveFolder({});
    save(
      `${bin}/pulumi`,
      "#!/bin/sh\nprintf 'error: \\n====\\nToo old,\\nupgrade\\n====\\n' >&2; exit 255",
      0o755,
    );
    assertRefused(
      gate(["audit", "--all"], { env: { PATH: path.join(folder, bin) } }),
      /failed \(Too old, upgrade\)/,
    );
  });

  it("narrows the list itself where the backend does not, and never passes an empty one", () => {
    const options = withStacks(["acme/platform/prod", "pools"]);
    const { stacks } = audit(["--all", "--project", "pools"], options);
    assert.deepEqual(
      stacks.map(({ input }) => input.stack),
      ["pools/prod"],
    );
    assertRefused(gate(["audit", "--all"], withStacks([])), /lists no such stack/);
  });
});

describe("the report of an audit", () => {
  const HOSTILE = "a|b <i> @me ##[error]x ::error::y\n# h\x1b[31m";
  const fleet = {
    calm: home({ name: "calm" }),
    frozen: home({ name: HOSTILE, provider: { enableConfigMapMutable: "false" } }),
    platform: home(),
    pools: pool("batch"),
    sealed: home({ name: "blog", data: { mapRoles: SEALED } }),
  };
  const as = async (format) => AUDIT_FORMATS[format](await audited(fleet), {});

  it("has a line for each cluster, worst first, and ends with the totals", async () => {
    const lines = (await as("text")).trimEnd().split("\n");
    assert.deepEqual(
      lines.slice(1, 5).map((line) => line.split("  ")[0]),
      ["fault", "at risk", "unknown", "ok"],
    );
    assert.equal(
      lines.at(-1),
      "Failed: 1 error, 1 warning in 5 stacks, and 1 unreadable. 4 clusters: 1 with a fault, 1 at risk, 1 unknown, 1 ok, as far as the files show.",
    );
  });

  it("is one SARIF run, which is unsuccessful if a stack is unreadable", async () => {
    const { runs } = JSON.parse(await as("sarif"));
    assert.deepEqual(
      runs.map(({ results }) => results.map(({ properties }) => properties.stack)),
      [["frozen/prod", "platform/prod"]],
    );
    assert.equal(runs[0].invocations[0].executionSuccessful, false);
  });

  it("has a JUnit suite for each stack, and one for the unreadable", async () => {
    const suites = [];
    const parser = new SaxesParser();
    parser.on(
      "opentag",
      ({ name, attributes: a }) =>
        name.startsWith("testsuite") && suites.push(`${a.name} ${a.failures} ${a.errors}`),
    );
    parser.write(await as("junit")).close();
    assert.deepEqual(suites, [
      "aws-auth-guard 1 1",
      "calm/prod 0 0",
      "frozen/prod 0 0",
      "platform/prod 1 0",
      "pools/prod 0 0",
      "sealed/prod 0 0",
      "unreadable 0 1",
    ]);
  });

  it("keeps users' text from acting on a terminal or a CI runner", async () => {
    for (const format of Object.keys(AUDIT_FORMATS)) {
      const report = await as(format);
      assert.match(report, /@me/);
      assert.doesNotMatch(report, /##\[|::error|^# h|[^\P{Cc}\n]/mu, format);
    }
  });
});
