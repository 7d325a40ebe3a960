// Holds what the guard did with an edit against what the edit does without it.
const { truthOf } = require("./oracle/truth");

const KINDS = {
  harmful: "harmful",
  harmless: "harmless",
  doubtful: "may be blocked or passed",
  failing: "fail half-way by themselves, and cut no one off",
  invalid: "are refused before any step, and need no guard",
};
const FAULTS = {
  harmPassed: "harm passed",
  tooLate: "a preview blocked harm that an update without one did not stop in time",
  harmlessBlocked: "harmless, but blocked",
  stranded: "a run stranded",
  disagreement: "the pack and the gate disagree",
  unpredicted: "the update blocked what the preview passed in silence",
};

const truthFor = (edit, update) =>
  truthOf(update, { isDeletion: edit.changes.some(({ op }) => op === "delete") });

function kindOf({ harms, doubts }, { code, steps }) {
  if (harms.length > 0) return "harmful";
  if (code !== 0) return steps.length > 0 ? "failing" : "invalid";
  return doubts.length > 0 ? "doubtful" : "harmless";
}

/** Whether a run under the pack did harm that a policy could have stopped. */
function doesHarm(edit, plain, run, isPreviewStopped) {
  // A block that comes once every step is done has stopped nothing.
  const isTooLate = run.isBlocked && plain.code === 0 && run.steps.length === plain.steps.length;
  const { harms, firstHarm } = truthFor(edit, isTooLate ? { ...run, code: 0 } : run);
  // The engine tells a pack nothing of a resource that has left the program, so only the preview can stop that.
  const isDropped =
    firstHarm?.op === "delete" &&
    !plain.steps.some(({ op, urn }) => op === "create" && urn === firstHarm.urn);
  return harms.length > 0 && !(isDropped && isPreviewStopped);
}

function faultsOf(edit, plain, { kind, truth }, { preview, gate, update, retry }) {
  const isPreviewStopped = preview.code !== 0;
  const isStopped = isPreviewStopped || update?.isBlocked;
  const both = retry && { ...retry, steps: [...update.steps, ...retry.steps] };
  const isHarmDone =
    kind === "harmful" &&
    (!isStopped || [update, both].some((run) => run && doesHarm(edit, plain, run, isPreviewStopped)));
  const found = {
    harmPassed: isHarmDone && !isPreviewStopped,
    tooLate: isHarmDone && isPreviewStopped,
    harmlessBlocked: kind === "harmless" && [preview, gate, update].some((run) => run && run.code !== 0),
    stranded:
      Boolean(retry) && retry.code !== 0 && truthFor(edit, retry).leftCutOff.length > truth.leftCutOff.length,
    disagreement: isPreviewStopped !== (gate.code !== 0),
    unpredicted: !isPreviewStopped && update?.isBlocked && !preview.isUndecided,
  };
  return Object.keys(FAULTS).filter((fault) => found[fault]);
}

/** Gives `{ kind, faults, truth }`. `plain` is the update without the guard, and `guarded` the runs with it. */
function outcomeOf(edit, plain, guarded) {
  const truth = truthFor(edit, plain);
  const judged = { kind: kindOf(truth, plain), truth };
  return { ...judged, faults: guarded ? faultsOf(edit, plain, judged, guarded) : [] };
}

module.exports = { FAULTS, KINDS, outcomeOf, truthFor };
