// What an audit says of a manifest, of a saved state, and of a state beside its live map.
const assert = require("node:assert/strict");
const path = require("node:path");
const { judge } = require("../../dist/cli/judge");
const { readSettings } = require("../../dist/cli/input/config");
const { readResources } = require("../../dist/policies/evidence/state/state");
const { exportOf, judged, labelsOf, manifestOf } = require("../cli/support");
const r = require("../support/resources");
const { transcriptIn } = require("../support/transcript");

const { EC2, stack } = r;
const HEALTHY = r.dataOf({ mapRoles: [EC2("nodes")] });
const HALFWAY = stack({ nodes: [], map: { pendingReplacement: true } });
const storing = (mapRoles, roles = [EC2("nodes")]) =>
  exportOf(stack({ roles, map: { outputs: { data: r.dataOf({ mapRoles }) } } }));

describe("an audit", () => {
  const assertWording = transcriptIn(path.join(__dirname, "messages/audits.txt"));
  for (const [name, document, ...expected] of [
    ["fails a manifest whose mapRoles is null", manifestOf({ mapRoles: "null" }), "map-roles-not-null"],
    ["warns of a manifest with no node entry", manifestOf({ mapRoles: "[]" }), "warning no-node-entry"],
    [
      "warns of a manifest whose data is capitalised",
      { ...manifestOf(undefined), Data: HEALTHY },
      "warning key-ignored",
      "warning no-node-entry",
    ],
    ["fails a state whose replacement of the map stopped halfway", exportOf(HALFWAY), "no-delete"],
    [
      "gives the program's own entry where the stored map lacks it",
      storing([EC2("other")], [r.BY_ID("nodes")]),
      "node-roles-mapped",
    ],
    [
      "fails a state whose stored map spoils a declared role",
      storing([EC2("other"), { ...EC2("nodes"), groups: [] }]),
      "node-roles-mapped",
    ],
    ["fails a state whose stored map is empty", storing([]), "node-roles-mapped", "map-roles-not-null"],
    [
      "keeps secret the entry that the stored map lacks",
      storing([EC2("other")], r.secret(JSON.stringify([EC2("nodes")]))),
      "node-roles-mapped",
    ],
  ]) {
    it(name, async () => {
      const report = await judged(document);
      assert.deepEqual(labelsOf(report), expected);
      assertWording(name, report.findings.map(({ message }) => message).join("\n"));
    });
  }
});

describe("an audit beside the live map", () => {
  async function reportOn(resources, data) {
    const live = { state: "present", data };
    const subject = { audited: readResources(resources) };
    const input = { kind: "state", stack: ["prod"], subject, states: resources, missing: [] };
    return judge({ ...input, sources: { given: () => ({ live }) } }, await readSettings(), false);
  }

  it("says that a null mapRoles is the cluster's, not the state's", async () => {
    const report = await reportOn(stack({ nodes: [] }), { mapRoles: "null" });
    assert.deepEqual(labelsOf(report), ["map-roles-not-null"]);
    assert.match(
      String(report.findings[0].message),
      /^The cluster holds aws-auth on cluster "shop" with mapRoles null/,
    );
  });

  it("passes a replacement that stopped halfway, once the map is back", async () => {
    assert.deepEqual(labelsOf(await reportOn(HALFWAY, HEALTHY)), []);
  });
});
