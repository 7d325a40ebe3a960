const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { recognise } = require("../../../dist/cli/input/recognise");
const { languageOfProject } = require("../../../dist/policies/evidence/state/language");
const { ADMIN, LIBRARY, resource } = require("../../support/resources");
const { runPolicies } = require("../../support/run-policies");
const { edit } = require("../../support/verdicts");

describe("the language of a project", () => {
  let directory;
  beforeEach(() => (directory = fs.mkdtempSync(path.join(os.tmpdir(), "language-"))));
  afterEach(() => fs.rmSync(directory, { recursive: true }));

  for (const [text, language] of [
    ["runtime: python", "python"],
    ["runtime:\n  name: python\n  options:\n    virtualenv: venv", "python"],
    ["runtime: nodejs", "typescript"],
    ["runtime: go", "go"],
    ["runtime: dotnet", "other"],
    ["name: infra", undefined],
    ["runtime: [", undefined],
  ]) {
    it(`is ${language ?? "unknown"} for ${JSON.stringify(text)}`, () => {
      fs.writeFileSync(path.join(directory, "Pulumi.yaml"), text);
      assert.equal(languageOfProject(directory), language);
    });
  }

  it("is unknown where the folder holds another project than the one asked for", () => {
    fs.writeFileSync(path.join(directory, "Pulumi.yaml"), "name: infra\nruntime: python");
    assert.deepEqual(
      [languageOfProject(directory, "infra"), languageOfProject(directory, "web")],
      ["python", undefined],
    );
  });

  it("is the language of the pack's messages", async () => {
    fs.writeFileSync(path.join(directory, "Pulumi.yaml"), "runtime: python");
    const run = edit({ library: true }, { roles: [ADMIN("ops")] }, { projectDirectory: directory });
    const [{ message }] = (await runPolicies(run)).violations;
    assert.match(message, /role_mappings:\n +eks\.RoleMappingArgs\(role_arn=/);
  });
});

describe("the language of a saved state", () => {
  const at = (file, within) =>
    resource("aws:iam/role:Role", file, {}, { sourcePosition: `project:///${file}#1`, within });
  const languageOf = (resources, manifest) =>
    recognise(JSON.stringify({ version: 3, deployment: { manifest, resources } })).language;

  it("is that of the program's files, not that of a component's plugin", () => {
    assert.equal(
      languageOf([at("cluster.ts", LIBRARY), at("../snapshot/eks/bin/a.js"), at("main.go")]),
      "go",
    );
  });

  it("is Python where only its installed packages show", () => {
    assert.equal(languageOf([at("venv/lib/python3.12/site-packages/pulumi_aws/iam/role.py")]), "python");
  });

  it("is that of the manifest's language plugin", () => {
    assert.equal(
      languageOf([], {
        plugins: [
          { name: "aws", type: "resource" },
          { name: "python", type: "language" },
        ],
      }),
      "python",
    );
  });

  it("is unknown without either", () => {
    assert.equal(languageOf([resource("aws:iam/role:Role", "ops")]), undefined);
  });
});
