// The code in fixes, against the real packages.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { renderEdit } = require("../../dist/cli/migrate/render");
const { temporaryFolder } = require("../rig/cleanup");
const { run, runOrThrow } = require("../rig/processes");
const { codeIn } = require("../rig/scenarios/support/pasting");
const { runGoWith } = require("../rig/tools/go");
const { programPackages } = require("../rig/tools/packages");
const { pythonWithPulumi } = require("../rig/tools/python");
const { DECLARED, SNIPPETS } = require("./fixes/snippets");

const TIMEOUT_MS = 20 * 60_000;

const programOf = ({ fix, paste }, language) =>
  `${DECLARED[language]}\n${paste[language](codeIn(renderEdit(fix, language)))}\n`;

describe("the TypeScript in fixes", function () {
  this.timeout(TIMEOUT_MS);

  it("compiles strictly against @pulumi/eks and @pulumi/aws", async () => {
    const folder = temporaryFolder(path.join(os.tmpdir(), "snippets-"));
    fs.symlinkSync(await programPackages(), path.join(folder.dir, "node_modules"));
    const imports = ["aws", "eks", "pulumi"].map((name) => `import * as ${name} from "@pulumi/${name}";\n`);
    const files = SNIPPETS.filter(({ paste }) => paste.typescript).map((snippet) => {
      const file = `${snippet.name.replace(/\W+/g, "-")}.ts`;
      fs.writeFileSync(path.join(folder.dir, file), imports.join("") + programOf(snippet, "typescript"));
      return file;
    });
    const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "node16", "--target", "es2022"];
    const args = [require.resolve("typescript/bin/tsc"), ...flags, ...files];
    const { code, output } = await run(process.execPath, args, { cwd: folder.dir, timeoutMs: TIMEOUT_MS });
    folder.remove();
    assert.equal(code, 0, output);
  });
});

/** `runAll` gives, for each of some programs, the resources that it registers. */
function describeUnderMocks(title, language, runAll) {
  describe(`the ${title} in fixes, under Pulumi's mocks`, function () {
    this.timeout(TIMEOUT_MS);
    const snippets = SNIPPETS.filter(({ paste }) => paste[language]);
    let registered;

    before(async () => {
      registered = JSON.parse(await runAll(snippets.map((snippet) => programOf(snippet, language))));
    });

    for (const [i, { name, inputs }] of snippets.entries()) {
      it(`registers ${name}`, () => {
        const added = registered[i].filter((each) => !["batch-nodes", "prod", "us-east"].includes(each.name));
        assert.deepEqual(
          added.map((each) => each.inputs),
          inputs,
        );
      });
    }
  });
}

describeUnderMocks("Python", "python", async (programs) => {
  const { python, packages } = await pythonWithPulumi();
  const { stdout } = await runOrThrow(python, [path.join(__dirname, "fixes/mocks.py")], {
    env: { PYTHONPATH: packages },
    input: JSON.stringify(programs),
    timeoutMs: TIMEOUT_MS,
  });
  return stdout;
});

const GO_START = `package main

import (
  "context"
  "regexp"
  "strings"

  "github.com/pulumi/pulumi-aws/sdk/v7/go/aws"
  awseks "github.com/pulumi/pulumi-aws/sdk/v7/go/aws/eks"
  "github.com/pulumi/pulumi-aws/sdk/v7/go/aws/iam"
  "github.com/pulumi/pulumi-eks/sdk/v4/go/eks"
  "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)
`;

describeUnderMocks("Go", "go", (programs) => {
  const functions = programs.map((code) => `func(ctx *pulumi.Context) error {\n${code}return nil\n},\n`);
  return runGoWith(
    "snippets",
    `${GO_START}func init() { programs = []pulumi.RunFunc{\n${functions.join("")}} }\n`,
  );
});
