// Holds the pack's verdict on a pair against the oracle's truth.
const assert = require("node:assert/strict");
const { truthOf } = require("./oracle");

const OUTCOMES = {
  harmed: "harmed, and blocked",
  harmless: "harmless, and passed",
  condition: "blocked by another policy's condition",
  undecided: "undecided in the preview, and stopped by the update",
  failed: "the update failed by itself",
  previewFailed: "harmed by --refresh, whose preview failed by itself",
  apiMode: "harmed in a cluster already in API mode, and left alone",
  cautious: "harmless, but blocked: a patch removed after another writer took mapRoles over",
};

const isBlocked = ({ violations }) => violations.some(({ level }) => level === "mandatory");

/** A known false block: only the live field managers show that removing the patch removes nothing. */
function blocksOnlyPatchRemoval({ preview, update }) {
  const blocking = preview.violations.filter(({ level }) => level === "mandatory");
  return (
    blocking.length > 0 &&
    blocking.every(
      ({ policy, message }) => policy === "aws-auth-no-delete" && message.includes("ConfigMapPatch"),
    ) &&
    update.steps.some(({ op, type }) => op === "delete" && type.endsWith(":ConfigMapPatch"))
  );
}

function explain(pair, { start, preview, guardedUpdate, update }, truth) {
  const said = (run) =>
    run.violations.map(({ level, policy, message }) => `  ${level} ${policy}: ${message}`);
  const mapSteps = update.steps.filter(({ type }) => type.includes(":ConfigMap")).map(({ op }) => op);
  return [
    `truth: ${JSON.stringify(truth)}`,
    `the preview ended with ${preview.code}:`,
    ...said(preview),
    ...(guardedUpdate
      ? [`the update with the pack ended with ${guardedUpdate.code}:`, ...said(guardedUpdate)]
      : []),
    `the update ended with ${update.code}, after these steps on aws-auth: ${mapSteps.join(", ")}`,
    ...(update.code === 0 ? [] : [update.output]),
    `pair: ${JSON.stringify(pair)}`,
    `clusters at the start: ${JSON.stringify(start)}`,
    `clusters at the end: ${JSON.stringify(update.clusters)}`,
  ].join("\n");
}

/** Gives the pair's outcome, or throws if the pack and the truth disagree. */
function compare(pair, observed) {
  const { preview, guardedUpdate, update } = observed;
  const truth = truthOf(pair, observed, update);
  const check = (holds, problem) => assert.ok(holds, `${problem}\n${explain(pair, observed, truth)}`);
  check(truth.brokenAtStart.length === 0, "The pair starts from a broken cluster.");
  check(/aws-auth-guard@v/.test(preview.output), `The pack did not run:\n${preview.output}`);
  check(
    preview.violations.every(({ level, policy }) => level === "mandatory" || policy === "aws-auth-hazards"),
    "A blocking policy turned advisory.",
  );

  const harmed = truth.harms.length + truth.shutOut.length > 0;
  if (!harmed && truth.conditions.length === 0) {
    // A write that the API server refuses does no harm, but the pack may judge what was attempted.
    if (update.code !== 0) return OUTCOMES.failed;
    if (blocksOnlyPatchRemoval(observed)) return OUTCOMES.cautious;
    check(preview.code === 0, "A harmless change did not pass the preview.");
    check(!guardedUpdate || guardedUpdate.code === 0, "A harmless change did not pass the update.");
    return truth.inApiMode.length > 0 ? OUTCOMES.apiMode : OUTCOMES.harmless;
  }
  if (isBlocked(preview)) return harmed ? OUTCOMES.harmed : OUTCOMES.condition;
  // A refresh shows only to a stack policy, and a preview that meets a conflict ends before those run.
  if (pair.args.includes("--refresh") && preview.code !== 0 && preview.output.includes("apply conflict")) {
    return OUTCOMES.previewFailed;
  }

  check(guardedUpdate, "The preview neither blocked the change nor said that it was undecided.");
  check(isBlocked(guardedUpdate), "The update did not stop what the preview left undecided.");
  const { harms, conditions } = truthOf(pair, observed, guardedUpdate);
  check(harms.length + conditions.length === 0, `The update stopped too late: ${[...harms, ...conditions]}.`);
  return OUTCOMES.undecided;
}

module.exports = { OUTCOMES, compare };
