const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { load } = require("js-yaml");
const { MAIN, folder, previewOf, save } = require("../cli/support");
const { run } = require("../rig/processes");
const { condaTool } = require("../rig/tools/conda");
const { stack } = require("../support/resources");

const example = (name) => path.resolve(__dirname, "../../examples", name);
const parsed = (name) => load(fs.readFileSync(example(name), "utf8"));
const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");

/** Runs an example's command through the real npx, on a stand-in for Pulumi whose preview deletes the map. */
async function assertBlocks(command) {
  const preview = path.join(folder, save("preview.json", previewOf(stack(), stack({ map: false }))));
  save("package.json", {});
  save("node_modules/.bin/aws-auth-guard", `#!/bin/sh\nexec node "${MAIN}" "$@"\n`, 0o755);
  save(
    "bin/pulumi",
    `#!/bin/sh\ncase "$*" in preview*"--stack acme/prod") cat "${preview}" ;; *) exit 1 ;; esac\n`,
    0o755,
  );
  save("bin/kubectl", "#!/bin/sh\nexit 1\n", 0o755);
  const env = {
    PATH: [path.join(folder, "bin"), process.env.PATH].join(path.delimiter),
    HOME: folder,
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
    STACK: "acme/prod",
    GITHUB_STEP_SUMMARY: save("summary.md", ""),
  };
  const { code, stdout, output } = await run("sh", ["-c", command], { cwd: folder, env });
  assert.equal(code, 1, output);
  assert.match(stdout, /error {2}aws-auth-no-delete/);
}

describe("the examples", function () {
  this.timeout(15 * 60_000);

  it("has a GitHub workflow that passes actionlint", async () => {
    const { code, output } = await run(await condaTool("actionlint"), [example("github-actions.yml")]);
    assert.deepEqual([code, output], [0, ""]);
  });

  it("writes the job summary, and the SARIF file that the workflow uploads", async () => {
    const { steps } = parsed("github-actions.yml").jobs.gate;
    await assertBlocks(steps.find(({ name }) => name === "Judge the preview").run);
    assert.match(read("summary.md"), /\*\*Blocked:\*\*/);
    assert.equal(
      JSON.parse(read(steps.at(-1).with.sarif_file)).runs[0].results[0].ruleId,
      "aws-auth-no-delete",
    );
  });

  it("writes the artifacts that the GitLab job keeps", async () => {
    const { script, artifacts } = parsed("gitlab-ci.yml")["aws-auth-guard"];
    await assertBlocks(script.at(-1));
    assert.match(read(artifacts.reports.junit), /<failure type="aws-auth-no-delete"/);
    assert.match(read(artifacts.paths[0]), /\*\*Blocked:\*\*/);
  });
});
