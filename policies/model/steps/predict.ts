// What the engine will do to a declaration. A policy is not told, so the pack works it out.
import { type Declaration, splitPath } from "../aws-auth/declaration";
import type { Live } from "../cluster/live";
import { changesCluster } from "../cluster/provider";
import type { EngineStep } from "../pulumi/run";
import { at, changedKeys, type Fields, mayDiffer, UNKNOWN, type Value } from "../pulumi/value";
import type { Plan } from "../stack/plan";
import { drifts, fromOutputs, isForced } from "./predict-outputs";
import { type Action, deletesFirst, replace, rewriteData, type Step, whyDataReplaces } from "./step";

/** An empty `data` equals none. */
function contentOf({ resource: { inputs } }: Declaration): Fields {
  return { data: inputs.data ?? {}, binaryData: inputs.binaryData ?? {} };
}

function valueAt(fields: Fields, path: string): Value | undefined {
  const parts = splitPath(path);
  return at(fields, ...(parts.includes("*") ? parts.slice(0, parts.indexOf("*")) : parts));
}

function fromInputs(before: Declaration, after: Declaration): Action {
  const [old, planned] = [before.resource, after.resource];
  if (old.tainted) return replace("tainted");
  if (changesCluster(before.provider, after.provider)) return replace("provider");
  if (["name", "namespace"].some((key) => at(planned.inputs, "metadata", key) === UNKNOWN)) {
    return replace("unknown-name");
  }
  const changesData =
    mayDiffer(contentOf(before), contentOf(after)) ||
    (after.provider.diffsOutputs && drifts(old.outputs?.data, after));
  if (changesData && whyDataReplaces(after)) return rewriteData(after);
  if (
    old.replaceOnChanges?.some((path) => mayDiffer(valueAt(old.inputs, path), valueAt(planned.inputs, path)))
  ) {
    return replace("replace-on-changes");
  }
  const changesOther = changedKeys(old.inputs, planned.inputs).some((key) => !(key in contentOf(after)));
  return { action: changesData || changesOther ? "update" : "same" };
}

function predict(before: Declaration, after: Declaration, live: Live): Action {
  const action = fromInputs(before, after);
  if (action.action === "update" && isForced(before, after, live)) return replace("forced");
  const unprompted = action.action === "same" && fromOutputs(before, after, live);
  return unprompted ? { ...unprompted, isUnprompted: true } : action;
}

/** The engine says what happens; prediction only explains it. */
function explain(step: EngineStep, before: Declaration | undefined, after: Declaration): Action {
  if (step.action === "import") return { action: "same" };
  if (step.action !== "replace") return { action: step.action };
  // The old version is on a cluster that goes away.
  if (!before) return { action: "create" };
  const predicted = fromInputs(before, after);
  if (predicted.action === "replace") return predicted;
  const blamesData = step.reasons.some((reason) => /^(data|binaryData)\b/.test(reason));
  const cause = (blamesData && whyDataReplaces(after)) || "forced";
  const hasOption =
    cause === "forced" && step.reasons.length > 0 && !!after.resource.replaceOnChanges?.length;
  return { ...replace(hasOption ? "replace-on-changes" : cause), isUnprompted: predicted.action === "same" };
}

/** An aliased provider is the same one, and so is a default provider of another version. */
function switchesProvider(
  plan: Plan,
  { provider: from }: Declaration,
  { provider: to }: Declaration,
): boolean {
  const registered = to.resource && plan.after.inventory.withUrn(to.resource.urn);
  return (
    !(from.isDefault && to.isDefault) && from.resource?.urn !== (registered?.formerUrn ?? to.resource?.urn)
  );
}

function actionOf(before: Declaration | undefined, after: Declaration, plan: Plan, live: Live): Action {
  const { run } = plan;
  if (plan.scope.of === "audit") return { action: "same" };
  if (before?.resource.pendingReplacement) return { action: "create" };
  const engineStep = run.engineSteps?.get(after.resource.urn);
  if (engineStep) return explain(engineStep, before, after);
  if (!run.deployed) {
    const isAsLive = live.state === "present" && !mayDiffer(after.resource.inputs.data, live.data);
    return isAsLive ? { action: "same" } : rewriteData(after);
  }
  if (!before) return { action: "create" };
  if (run.replacesOnProviderSwitch && switchesProvider(plan, before, after))
    return replace("provider-switch");
  return predict(before, after, live);
}

export function stepOf(before: Declaration | undefined, after: Declaration, plan: Plan, live: Live): Step {
  const action = actionOf(before, after, plan, live);
  // Without its delete, or with nothing to delete, a replacement is a create.
  const onlyCreates =
    action.action === "replace" &&
    (before?.resource.retainOnDelete === true ||
      (live.state === "absent" && deletesFirst(action.cause, after)));
  return { before, after, ...(onlyCreates ? { action: "create" } : action) };
}
