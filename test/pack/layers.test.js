const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { ESLint } = require("eslint");
const ts = require("typescript");
const { configs } = require("typescript-eslint");
const { REPOSITORY } = require("../support/repository");

// The rule under test needs no types, which are slow to load.
const eslint = new ESLint({ cwd: REPOSITORY, overrideConfig: configs.disableTypeChecked });

async function isForbidden(filePath, source) {
  const [{ messages }] = await eslint.lintText(`import "${source}";\n`, { filePath });
  return messages.some(({ ruleId }) => ruleId === "no-restricted-imports");
}

describe("the direction of imports", function () {
  this.timeout(120_000);

  for (const [file, allowed, ...forbidden] of [
    [
      "policies/model/cluster/arn.ts",
      "../pulumi/value",
      "../change/change",
      "../../findings/text",
      "node:fs",
    ],
    ["policies/model/aws-auth/document/tree.ts", "./types", "../../../library", "../../../pack/guard"],
    ["policies/findings/names.ts", "../model/change/change", "../rules/rule", "fs/promises"],
    [
      "policies/rules/index.ts",
      "../findings/text",
      "../evidence/state/decode",
      "../pipeline/pipeline",
      "@pulumi/policy",
    ],
    [
      "policies/pipeline/pipeline.ts",
      "../rules/index",
      "../evidence/account",
      "child_process",
      "../pack/guard",
    ],
    [
      "policies/evidence/state/decode.ts",
      "node:fs",
      "../../rules/index",
      "../../pack/start",
      "@pulumi/kubernetes",
    ],
    ["policies/pack/guard.ts", "../pipeline/pipeline", "../../cli/tool", "@pulumi/aws"],
    ["cli/tool.ts", "../policies/pipeline/pipeline", "../policies/index", "@pulumi/policy"],
  ]) {
    it(`holds for ${file}`, async () => {
      assert.equal(await isForbidden(file, allowed), false, allowed);
      for (const source of forbidden) assert.equal(await isForbidden(file, source), true, source);
    });
  }

  it("makes no circle, types included", () => {
    const importsOf = (file) =>
      ts
        .preProcessFile(fs.readFileSync(file, "utf8"))
        .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
        .map(({ fileName }) => path.resolve(path.dirname(file), fileName.replace(/\.js$/, "")))
        .map((base) => [`${base}.ts`, `${base}/index.ts`].find(fs.existsSync));
    const cleared = new Set();
    function visit(file, trail) {
      assert.ok(!trail.includes(file), [...trail.slice(trail.indexOf(file)), file].join(" -> "));
      if (!cleared.has(file)) for (const next of importsOf(file)) visit(next, [...trail, file]);
      cleared.add(file);
    }
    for (const folder of ["policies", "cli", "automation"].map((name) => path.join(REPOSITORY, name))) {
      const files = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ts"));
      for (const name of files) visit(path.join(folder, name), []);
    }
    assert.ok(cleared.size > 100);
  });
});
