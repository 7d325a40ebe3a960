// The one boundary for steps. The gate has the engine's own, and the pack predicts them. Nothing past here knows which.
import { type Declaration, splitPath } from "../aws-auth/declaration";
import type { Live } from "../cluster/live";
import type { Kind } from "../pulumi/inventory";
import { keyOf, type Resource } from "../pulumi/resource";
import type { Run } from "../pulumi/run";
import { at, type Fields, mayDiffer, type Value } from "../pulumi/value";
import { predictMap } from "./predict";
import { predictAws, replaceAws, replacingInputsOf } from "./predict-aws";
import {
  type Action,
  type MapStep,
  replace,
  type ReplaceCause,
  type Versions,
  whyDataReplaces,
} from "./step";

function valueAt(fields: Fields, path: string): Value | undefined {
  const parts = splitPath(path);
  return at(fields, ...(parts.includes("*") ? parts.slice(0, parts.indexOf("*")) : parts));
}

/** Why the engine would replace a resource of any type, whatever its provider says. */
function engineCause(run: Run, before: Resource, after: Resource): ReplaceCause | undefined {
  if (run.spares?.(after.urn)) return undefined;
  if (before.tainted) return "tainted";
  const differs = (path: string) => mayDiffer(valueAt(before.inputs, path), valueAt(after.inputs, path));
  if (before.replaceOnChanges?.some(differs)) return "replace-on-changes";
  return run.forcesReplacement?.(after.urn) ? "forced" : undefined;
}

/** `replaceFor` makes a replacement that the prediction has not foreseen. The engine's reasons may explain it. */
function settle(
  run: Run,
  before: Resource | undefined,
  after: Resource,
  predicted: Action,
  replaceFor: (cause: ReplaceCause, reasons: readonly string[]) => Action,
): Action {
  // An audit, and a resource that is not registered yet.
  if (before === after) return { action: "same" };
  if (before?.pendingReplacement) return { action: "create" };
  const cause = before && engineCause(run, before, after);
  const isForeseen = predicted.action === "replace" && !predicted.isUncertain;
  const guess = cause && !isForeseen ? replaceFor(cause, []) : predicted;
  const read = run.engineSteps?.get(after.urn);
  if (!read) return guess;
  if (read.action !== "replace") return { action: read.action === "import" ? "same" : read.action };
  // The old version is on a cluster that goes away.
  if (!before) return { action: "create" };
  // Where an input is unknown, the engine's replacement is a guess too.
  if (guess.action === "replace") return read.deletesFirst ? { ...guess, deletesFirst: true } : guess;
  if (guess.isUncertain) return guess;
  const hasOption = read.reasons.length > 0 && !!after.replaceOnChanges?.length;
  const action = replaceFor(hasOption ? "replace-on-changes" : "forced", read.reasons);
  return {
    ...action,
    ...(read.deletesFirst && { deletesFirst: true }),
    isUnprompted: guess.action === "same",
  };
}

/** What happens to a resource other than aws-auth, as far as it alone shows. */
export function ownActionOn(run: Run, before: Resource | undefined, after: Resource): Action {
  return settle(run, before, after, predictAws(run, before, after), (cause) => replaceAws(cause, after));
}

/** The first of some deployed resources that the run deletes in order to replace it. */
function deletedFirstAmong(versions: Versions, urns: readonly string[] = []): Resource | undefined {
  return urns
    .flatMap((urn) => versions.before.inventory.withUrn(urn) ?? [])
    .find((old) => {
      const next = versions.after.inventory.withKey(keyOf(old));
      const action = next && actionOn(versions, old, next);
      return action?.action === "replace" && action.deletesFirst && !action.isUncertain;
    });
}

/** Before it deletes a resource to replace it, the engine deletes those that the change would replace. */
export function actionOn(versions: Versions, before: Resource | undefined, after: Resource): Action {
  const inputs = replacingInputsOf(after.type).filter((key) =>
    deletedFirstAmong(versions, before?.propertyDependencies?.[key]),
  );
  return inputs.length > 0
    ? { action: "replace", cause: "inputs", inputs, deletesFirst: true }
    : ownActionOn(versions.run, before, after);
}

/** The same befalls the map, through its provider or its data, and before a policy hears of either. */
export function deletedWithSource(versions: Versions, before: Declaration | undefined): Action | undefined {
  if (!before || before.resource.retainOnDelete === true || before.resource.pendingReplacement)
    return undefined;
  const { resource, provider } = before;
  const [cause, urns] = [whyDataReplaces(before), provider.resource?.propertyDependencies?.kubeconfig];
  const ofProvider = provider.inputs.clusterIdentifier ? undefined : deletedFirstAmong(versions, urns);
  if (ofProvider) return { action: "replace", cause: "provider", source: ofProvider, deletesFirst: true };
  const source = cause && deletedFirstAmong(versions, resource.propertyDependencies?.data);
  return source && { ...replace(cause, resource), source };
}

/** A kubeconfig is also unknown where a preview loses the endpoint of an updated cluster, or where it names a new role. */
function staysOnCluster(versions: Versions, { provider }: Declaration): boolean {
  const { before, after } = versions;
  const registered = provider.hasUnknownTarget && after.inventory.withUrn(String(provider.resource?.urn));
  const actionsOn = (kind: Kind) =>
    (registered ? after.inventory.among(kind, registered.dependencies) : []).map((source) =>
      actionOn(versions, before.inventory.withKey(keyOf(source)), source),
    );
  const clusters = actionsOn("cluster");
  if (clusters.some(({ action, isUncertain }) => action === "update" || isUncertain)) return true;
  const hasNewRole = actionsOn("role").some(({ action }) => action === "create" || action === "replace");
  return hasNewRole && clusters.length > 0 && clusters.every(({ action }) => action === "same");
}

export function stepOf(
  { before, after, isUnseen }: Pick<MapStep, "before" | "isUnseen"> & { readonly after: Declaration },
  versions: Versions,
  live: Live,
): MapStep {
  const withSource = deletedWithSource(versions, before);
  if (isUnseen) return { ...(withSource ?? { action: "same" }), before, after, isUnseen };
  // An update that gets this far has deleted the map, and must be let create it.
  if (withSource && versions.run.isUpdate) return { before, after, action: "create" };
  const predicted = withSource ?? predictMap(versions, before, after, live, staysOnCluster(versions, after));
  const action = settle(versions.run, before?.resource, after.resource, predicted, (cause, reasons) => {
    const blamesData = reasons.some((reason) => /^(data|binaryData)\b/.test(reason));
    return replace((blamesData && whyDataReplaces(after)) || cause, after.resource);
  });
  // Without its delete, or with nothing to delete, a replacement is a create.
  const onlyCreates =
    action.action === "replace" &&
    (before?.resource.retainOnDelete === true || (live.state === "absent" && action.deletesFirst));
  return { before, after, ...(onlyCreates ? { action: "create" } : action) };
}
