const assert = require("node:assert/strict");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { json } = require("node:stream/consumers");
const { load } = require("js-yaml");
const { MAIN, folder, previewOf, save } = require("../cli/support");
const { run } = require("../rig/processes");
const { condaTool } = require("../rig/tools/conda");
const { stack } = require("../support/resources");

const example = (name) => path.resolve(__dirname, "../../examples", name);
const parsed = (name) => load(fs.readFileSync(example(name), "utf8"));
const read = (name) => fs.readFileSync(path.resolve(folder, name), "utf8");
const { jobs } = parsed("github-actions.yml");
const scriptOf = (job, name) => job.steps.find((step) => step.name === name).run;

/** A stand-in for GitHub, which also refuses whatever is meant for AWS. */
let github;

/** Runs a script through the real npx, on a stand-in for Pulumi: acme/prod deletes its map, and acme/lab fails. */
function runScript(script, variables) {
  const previews = Object.entries({ prod: stack({ map: false }), staging: stack() }).map(
    ([name, after]) =>
      `preview*"--stack acme/${name}") cat "${folder}/${save(`${name}.json`, previewOf(stack(), after))}" ;;`,
  );
  save("package.json", {});
  save("node_modules/.bin/aws-auth-guard", `#!/bin/sh\nexec node "${MAIN}" "$@"\n`, 0o755);
  save("bin/pulumi", `#!/bin/sh\ncase "$*" in ${previews.join(" ")} *) exit 1 ;; esac\n`, 0o755);
  save("bin/kubectl", "#!/bin/sh\nexit 1\n", 0o755);
  const env = {
    PATH: [path.join(folder, "bin"), process.env.PATH].join(path.delimiter),
    HOME: folder,
    TMPDIR: folder,
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
    AWS_ENDPOINT_URL: github.url,
    AWS_ACCESS_KEY_ID: "dummy",
    AWS_SECRET_ACCESS_KEY: "dummy",
    AWS_EC2_METADATA_DISABLED: "true",
    ...variables,
  };
  return run("bash", ["-e", "-c", script], { cwd: folder, env });
}

/** The comments of pull request 7, with GitHub's paging and its limit on a body. */
async function startGitHub() {
  const comments = [];
  const add = (login, body) => comments.push({ id: comments.length + 1, user: { login }, body });
  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    const route = `${request.method} ${pathname.replace("/repos/acme/infra/issues/", "")}`;
    if (request.headers.authorization !== "Bearer token") return [401];
    if (route === "GET 7/comments") {
      const [size, page] = ["per_page", "page"].map((key) => Number(searchParams.get(key)));
      return [200, comments.slice(size * (page - 1), size * page)];
    }
    const { body } = await json(request);
    if (body.length > 65_536) return [422];
    if (route === "POST 7/comments") return [201, add("github-actions[bot]", body)];
    const comment = comments.find(({ id }) => route === `PATCH comments/${id}`);
    return comment ? [200, Object.assign(comment, { body })] : [404];
  }
  const server = http.createServer(async (request, response) => {
    const [status, content = {}] = await answer(request);
    response.writeHead(status).end(JSON.stringify(content));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    comments,
    url: `http://127.0.0.1:${server.address().port}`,
    add,
    stop: () => server.close(),
  };
}

function useGitHub() {
  before(async () => (github = await startGitHub()));
  after(() => github.stop());
}

describe("the example GitHub workflow", function () {
  this.timeout(15 * 60_000);
  const STACKS = ["staging", "lab", "prod", "unstarted"].map((name) => ({ stack: `acme/${name}` }));
  useGitHub();

  /** The gate job's own steps for one stack. What it would upload goes into the folder "artifacts". */
  async function gate(index) {
    const RUNNER_TEMP = fs.mkdtempSync(path.join(folder, "runner-"));
    const env = { RUNNER_TEMP, INDEX: String(index), STACK: STACKS[index].stack };
    const script = ["Start with no verdict", "Judge the preview"].map((name) => scriptOf(jobs.gate, name));
    const result = await runScript(script.join("\n"), {
      ...env,
      GITHUB_STEP_SUMMARY: save("summary.md", ""),
    });
    fs.cpSync(path.join(RUNNER_TEMP, "reports"), path.join(folder, "artifacts"), { recursive: true });
    return result;
  }

  function comment(variables) {
    const env = {
      GITHUB_API_URL: github.url,
      GITHUB_SERVER_URL: github.url,
      GITHUB_REPOSITORY: "acme/infra",
      GITHUB_RUN_ID: "1",
      GITHUB_TOKEN: "token",
      STACKS: JSON.stringify(STACKS),
      NUMBER: "7",
      COMMIT: "abc123",
      ...variables,
    };
    const script = path.join(folder, save("script", scriptOf(jobs.comment, "Keep one comment up to date")));
    return run(process.execPath, [script], { cwd: path.join(folder, "artifacts"), env });
  }

  async function ownComment() {
    const { code, output } = await comment();
    assert.equal(code, 0, output);
    const own = github.comments.filter(({ user }) => user.login === "github-actions[bot]");
    assert.equal(own.length, 2, "another workflow's comment, and this one's");
    return own[1].body;
  }

  it("passes actionlint, and puts no expression into a script", async () => {
    const { code, output } = await run(await condaTool("actionlint"), [example("github-actions.yml")]);
    assert.deepEqual([code, output], [0, ""]);
    assert.ok(new Set(JSON.parse(jobs.stacks.outputs.list).map(({ account }) => account)).size > 1);
    for (const step of Object.values(jobs).flatMap(({ steps }) => steps))
      assert.doesNotMatch(step.run ?? "", /\$\{\{/);
  });

  it("exits as the guard does, and writes the job summary and the SARIF file that it uploads", async () => {
    for (const [index, expected] of [0, 2, 1].entries()) {
      const { code, output } = await gate(index);
      assert.equal(code, expected, output);
    }
    assert.match(read("summary.md"), /\*\*Blocked:\*\*/);
    const sarif = JSON.parse(read(jobs.gate.steps.at(-1).with.sarif_file));
    assert.equal(sarif.runs[0].results[0].ruleId, "aws-auth-no-delete");
  });

  it("comments with every stack's verdict, the worst first", async () => {
    github.add("github-actions[bot]", "Coverage is 90%.");
    for (let i = 0; i < 120; i++) github.add("someone", "<!-- aws-auth-guard --> quoted");
    const body = await ownComment();
    assert.deepEqual(body.match(/^\| `acme.*/gm), [
      "| `acme/prod` | **Blocked** |",
      "| `acme/lab` | **Could not be judged** |",
      "| `acme/unstarted` | **Could not be judged** |",
      "| `acme/staging` | Passed |",
    ]);
    assert.match(body, /<details open><summary>acme\/prod<[^]*aws-auth-no-delete/);
    assert.doesNotMatch(body, /did not fit/);
  });

  it("updates that comment, and cuts a report that is too long between its sections", async () => {
    const section = `### Error\n\n\`\`\`\n$(exit 1) ${"é".repeat(900)}\n\`\`\``;
    save(
      "artifacts/2.md",
      ["## aws-auth-guard", "**Blocked:** many", ...Array(99).fill(section)].join("\n\n"),
    );
    const body = await ownComment();
    assert.ok(body.includes(section));
    assert.equal(body.split("### Error").length, body.split(section).length);
    assert.match(body, /acme\/staging` \| Passed[^]*did not fit/);
  });

  it("takes back a verdict when a later attempt fails before the guard runs", async () => {
    fs.rmSync(path.join(folder, "artifacts"), { recursive: true });
    save("artifacts/0.code", "none");
    assert.doesNotMatch(await ownComment(), /Passed|Blocked/);
  });

  it("fails when GitHub refuses the comment", async () => {
    const { code, stderr } = await comment({ GITHUB_TOKEN: "expired" });
    assert.notEqual(code, 0);
    assert.match(stderr, /: 401/);
  });
});

describe("the example GitLab job", function () {
  this.timeout(15 * 60_000);
  useGitHub();

  it("signs in to each stack's account, and writes the artifacts that it keeps", async () => {
    const { script, artifacts, parallel } = parsed("gitlab-ci.yml")["aws-auth-guard"];
    const report = 'trap \'echo "$AWS_ROLE_ARN with $(cat "$AWS_WEB_IDENTITY_TOKEN_FILE")"\' EXIT';
    const lines = [report, ...script.filter((line) => line !== "npm ci")];
    const { code, output } = await runScript(lines.join("\n"), { ...parallel.matrix[1], ID_TOKEN: "dummy" });
    assert.equal(code, 1, output);
    assert.match(output, /:444455556666:role\/pulumi-preview with dummy/);
    assert.match(read(artifacts.reports.junit), /<failure type="aws-auth-no-delete"/);
    assert.match(read(artifacts.paths[0]), /\*\*Blocked:\*\*/);
  });
});
