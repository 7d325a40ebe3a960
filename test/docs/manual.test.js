const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { POLICIES } = require("../../dist/policies/rules");
const { checkOptions } = require("../../dist/policies/config/options");
const { version } = require("../../package.json");
const { blocksIn, readPage } = require("../support/pages");
const { REPOSITORY } = require("../support/repository");

const docs = fs
  .readdirSync(path.join(REPOSITORY, "docs"), { recursive: true })
  .filter((file) => file.endsWith(".md"));
const pages = ["README.md", "CHANGELOG.md", ...docs.map((file) => path.join("docs", file))];
const anchorsIn = (page) =>
  [...page.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

describe("the manual", () => {
  for (const { name, options } of POLICIES) {
    it(`gives ${name} a source file, a test, a page with its options, and a line in the README`, () => {
      for (const file of [`policies/rules/${name}.ts`, `test/rules/${name}.test.js`])
        assert.ok(readPage(file).includes(name));
      assert.ok(readPage("README.md").includes(`docs/policies/${name}.md`));
      for (const file of [`docs/policies/${name}.md`, "docs/configuration.md"]) {
        for (const option of Object.keys(options))
          assert.ok(readPage(file).includes(`\`${option}\``), `${option} in ${file}`);
      }
    });
  }

  it("lists exactly the warning ids that there are", () => {
    const listed = [...readPage("docs/policies/aws-auth-hazards.md").matchAll(/^\| `(.*?)`/gm)].map(
      ([, id]) => id,
    );
    assert.deepEqual(listed.sort(), POLICIES.at(-1).options.silence.items.enum.toSorted());
  });

  it("shows only configuration that the pack accepts", () => {
    const examples = pages
      .flatMap((file) => blocksIn(readPage(file)))
      .filter(({ language, code }) => language === "json" && /"aws-auth-[\w-]+":/.test(code))
      .map(({ code }) => JSON.parse(code))
      .flatMap((config) => Object.entries(config.policies ?? config))
      .filter(([name]) => name.startsWith("aws-auth-"));
    assert.ok(examples.length > 5);
    for (const [name, given] of examples) {
      const options = typeof given === "string" ? {} : given;
      delete options.enforcementLevel;
      assert.deepEqual(
        checkOptions(
          POLICIES.find((policy) => policy.name === name),
          options,
        ).errors,
        [],
      );
    }
  });

  it("runs the command from the project's own install, never from PATH or a registry", () => {
    const calls = pages
      .flatMap((file) => blocksIn(readPage(file)))
      .filter(({ language }) => language === "sh")
      .flatMap(({ code }) => code.match(/.*aws-auth-guard (preview|check|audit|doctor|migrate)\b/g) ?? []);
    assert.ok(calls.length > 5);
    for (const call of calls) assert.match(call, /npx --no(-install| --) aws-auth-guard \w+$/);
  });

  it("leads to every page from the README", () => {
    for (const file of docs) assert.ok(readPage("README.md").includes(`](docs/${file}`), file);
  });

  it("names the package's version in its commands, and first in the changelog", () => {
    const named = pages.flatMap((file) => [
      ...readPage(file).matchAll(/aws-auth-guard(?:-| | --version )(\d+\.\d+\.\d+)/g),
    ]);
    assert.deepEqual(new Set(named.map(([, each]) => each)), new Set([version]));
    assert.equal(/^## (.*)/m.exec(readPage("CHANGELOG.md"))[1], version);
  });

  it("names only source files that exist", () => {
    const named = readPage("docs/contributing.md").match(/(?<=`)[\w/-]+\/[\w.-]+\.[jt]s(?=`)/g);
    const exists = (file) => ["", "policies"].some((dir) => fs.existsSync(path.join(REPOSITORY, dir, file)));
    assert.deepEqual(
      named.filter((file) => !exists(file)),
      [],
    );
  });

  it("has no broken link", () => {
    for (const file of pages) {
      for (const [link, target, anchor] of readPage(file).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
        const linked = target ? path.join(path.dirname(file), target) : file;
        assert.ok(fs.existsSync(path.join(REPOSITORY, linked)), `${link} in ${file}`);
        if (anchor) assert.ok(anchorsIn(readPage(linked)).includes(anchor), `${link} in ${file}`);
      }
    }
  });
});
