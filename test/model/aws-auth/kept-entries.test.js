const assert = require("node:assert/strict");
const yaml = require("js-yaml");
const { AuthMap } = require("../../../dist/policies/model/aws-auth/auth-map");
const { keptIn, withKept } = require("../../../dist/policies/model/aws-auth/kept-entries");
const { EC2, FG } = require("../../support/resources");

const { rolearn, ...rest } = FG("pods");
const KEPT = [{ arn: rolearn, ...rest, isForeign: false }];
const NODES = [EC2("nodes")];
const BLOCK = yaml.dump(NODES);

describe("adding kept entries to mapRoles", () => {
  for (const [shape, source, own = NODES] of [
    ["a YAML list", BLOCK],
    ["a YAML list with no last newline", BLOCK.trimEnd()],
    ["an indented YAML list", BLOCK.replace(/^(?=.)/gm, "    ")],
    ["a YAML list with a comment and a document start", `---\n# ours [1]\n${BLOCK}`],
    ["JSON", JSON.stringify(NODES)],
    ["indented JSON", `${JSON.stringify(NODES, null, 2)}\n`],
    ["an empty list", "[]\n", []],
    ["an empty list with spaces", " [ ]", []],
    ["JSON with a last comma", JSON.stringify(NODES).replace(/]$/, ",]")],
    ["a YAML list under a comment with a dash", `# nodes  - ours\n${BLOCK}`],
    [
      "a YAML list that ends in an empty list",
      "- rolearn: a\n  groups: []\n",
      [{ rolearn: "a", groups: [] }],
    ],
    ["an empty text", "", []],
  ]) {
    it(`puts them after the entries of ${shape}`, () => {
      assert.deepEqual(yaml.load(withKept(source, KEPT)), [...own, FG("pods")]);
    });
  }

  it("refuses a text that the authenticator cannot read", () => {
    assert.equal(withKept("rolearn: nobody", KEPT), undefined);
  });

  it("refuses a text whose end the authenticator would not reach", () => {
    assert.equal(withKept(`${BLOCK}---\n`, KEPT), undefined);
  });
});

describe("reading kept entries back from mapRoles", () => {
  const keptOf = (mapRoles) =>
    keptIn({ resource: { inputs: { data: { mapRoles } } }, map: AuthMap.parse({ mapRoles }) });

  it("gives those that were added, and which of them are for nodes elsewhere", () => {
    const kept = [...KEPT, { ...KEPT[0], arn: `${rolearn}-2`, isForeign: true }];
    for (const source of [BLOCK.replace(/^(?=.)/gm, "  "), JSON.stringify(NODES)])
      assert.deepEqual(keptOf(withKept(source, kept)), kept);
  });

  it("gives none where the entry under a mark is gone, or there is no map", () => {
    assert.deepEqual(keptOf(`${BLOCK}# Kept by aws-auth-guard: ${rolearn}\n`), []);
    assert.deepEqual(keptIn(undefined), []);
  });
});
