const assert = require("node:assert/strict");
const { judge } = require("../../../dist/cli/judge");
const { settingsOf } = require("../../../dist/cli/input/config/settings");
const { readDigest } = require("../../../dist/cli/input/preview/preview");
const { readRun } = require("../../../dist/cli/input/preview/preview-run");
const { labelsOf, previewOf, step } = require("../support");
const { BOTH, EDITED, afterRemediation, library, liveWith } = require("../../support/remediation");
const r = require("../../support/resources");

const levels = (names) => Object.fromEntries(names.map((name) => [name, "remediate"]));
const replaced =
  (...replaceReasons) =>
  (old, next) =>
    ["delete-replaced", "replace", "create-replacement"].map((op, i) =>
      step(op, old, i > 0 ? next : undefined, { replaceReasons }),
    );
const planned = (op) => (old, next) => step(op, old, next);
const mutable = (settings) => library({ provider: { enableConfigMapMutable: "true" }, ...settings });
const STILL_REPLACED = ["no-replace", "node-roles-mapped", "warning remediated"];

async function gated({ before = library(), after = library({ roles: EDITED }), ...run } = {}) {
  const {
    live = liveWith(r.FG("pods")),
    auth = replaced("data"),
    config = levels(BOTH),
    isStrict = false,
  } = run;
  const evidence = {
    kind: "preview",
    stack: ["infra", "prod"],
    subject: readRun(readDigest(previewOf(before, after, { auth }))),
    states: [],
    missing: [],
    sources: { live: async () => ({ state: "present", data: live }) },
  };
  return labelsOf(await judge(evidence, settingsOf(config), isStrict));
}

describe("the gate under a configuration that remediates", () => {
  for (const [name, run, ...expected] of [
    ["passes the edit that the pack would remediate", {}, "warning remediated"],
    ["passes it under all: remediate", { config: levels(["all"]) }, "warning remediated"],
    ["passes it with --strict", { isStrict: true }, "warning remediated"],
    ["blocks it with remediation off", { config: {} }, "no-replace", "node-roles-mapped"],
    [
      "blocks the lost role where only the map is made mutable",
      { config: levels([BOTH[0]]) },
      "node-roles-mapped",
      "warning remediated",
    ],
    [
      "blocks the replacement where only roles are kept",
      { config: levels([BOTH[1]]) },
      "no-replace",
      "node-roles-mapped",
    ],
    [
      "blocks a forced replacement",
      { auth: replaced("id") },
      "no-replace",
      "node-roles-mapped",
      "warning remediated",
    ],
    ["blocks a replacement that names no cause", { auth: replaced() }, ...STILL_REPLACED],
    [
      "blocks a replacement for the data and another cause",
      { auth: replaced("data", "metadata.labels") },
      ...STILL_REPLACED,
    ],
    ["blocks a replacement for the metadata", { auth: replaced("metadata") }, ...STILL_REPLACED],
    [
      "passes a replacement for one key of the data",
      { auth: replaced("data.mapRoles") },
      "warning remediated",
    ],
    [
      "keeps an entry through an update of a map that is mutable already",
      {
        before: mutable(),
        after: mutable({ roles: EDITED }),
        auth: planned("update"),
        config: levels([BOTH[1]]),
      },
      "warning remediated",
    ],
    [
      "keeps an entry in an unchanged map",
      { before: mutable(), after: mutable(), auth: planned("same") },
      "warning remediated",
    ],
    [
      "makes no write to an unchanged map that would drop a hand-made entry",
      { after: library(), auth: planned("same"), live: liveWith(r.FG("pods"), r.VIEWER("by-hand")) },
      "warning role-undeclared",
      "warning remediated",
    ],
    [
      "says nothing of remediation where there is nothing to remediate",
      {
        before: mutable({ late: [] }),
        after: mutable({ late: [], roles: EDITED }),
        auth: planned("update"),
        live: liveWith(),
      },
    ],
    [
      "still blocks the replacement that a provider of the user's own makes",
      {
        before: library({ library: false, late: [] }),
        after: library({ library: false, late: [], roles: EDITED }),
        live: liveWith(),
      },
      "no-replace",
    ],
    [
      "passes a stack with no map",
      {
        before: mutable({ map: false, late: [], nodes: [] }),
        after: mutable({ map: false, late: [], nodes: [] }),
      },
    ],
    [
      "still blocks the deletion of the map",
      {
        before: mutable({ late: [] }),
        after: mutable({ late: [], map: false }),
        auth: planned("delete"),
        live: liveWith(),
      },
      "no-delete",
    ],
    [
      "blocks the loss of a hand-made entry",
      { live: liveWith(r.FG("pods"), r.VIEWER("by-hand")) },
      "live-entries",
      "warning remediated",
    ],
  ]) {
    it(name, async () => assert.deepEqual(await gated(run), expected));
  }

  it("passes the replacement that its own preview plans after a remediated update", async () => {
    assert.deepEqual(await gated(await afterRemediation()), ["warning remediated"]);
  });

  it("sees no write in the run after a remediated one, whatever the cluster has gained", async () => {
    const live = r.dataOf({ mapRoles: [...EDITED, r.FG("pods"), r.VIEWER("by-hand")] });
    assert.deepEqual(await gated({ ...(await afterRemediation()), live }), ["warning remediated"]);
  });

  it("sees no write in the update that its own preview plans for a mutable, remediated map", async () => {
    const after = mutable({ roles: EDITED });
    const { before } = await afterRemediation({ before: mutable(), after });
    const live = r.dataOf({ mapRoles: [...EDITED, r.FG("pods"), r.VIEWER("by-hand")] });
    assert.deepEqual(await gated({ before, after, live, auth: planned("update") }), ["warning remediated"]);
  });

  it("blocks a refresh that would drop a hand-made entry after a remediated update", async () => {
    const left = await afterRemediation();
    const data = r.dataOf({ mapRoles: [...EDITED, r.FG("pods"), r.VIEWER("by-hand")] });
    const auth = (old, next) => [
      step("refresh", old),
      ...replaced("data")({ ...old, outputs: { ...old.outputs, data } }, next),
    ];
    assert.deepEqual(await gated({ ...left, auth }), ["live-entries", "warning remediated"]);
  });

  it("warns of the entries in steps that an enforced pack has remediated already", async () => {
    const { before: after } = await afterRemediation();
    const auth = (old, next) => step("update", old, next);
    assert.deepEqual(await gated({ after, auth }), ["warning remediated"]);
  });
});
