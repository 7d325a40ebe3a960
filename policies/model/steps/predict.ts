// What the engine will do to a declaration. A policy is not told, so the pack works it out.
import type { Declaration } from "../aws-auth/declaration";
import type { Live } from "../cluster/live";
import { changesCluster } from "../cluster/provider";
import { at, changedKeys, type Fields, mayDiffer, UNKNOWN } from "../pulumi/value";
import { drifts, fromOutputs, isForced } from "./predict-outputs";
import { type Action, replace, rewriteData, type Versions, whyDataReplaces } from "./step";

/** An empty `data` equals none. */
function contentOf({ resource: { inputs } }: Declaration): Fields {
  return { data: inputs.data ?? {}, binaryData: inputs.binaryData ?? {} };
}

function fromInputs(before: Declaration, after: Declaration, staysOnCluster: boolean): Action {
  const [old, planned] = [before.resource, after.resource];
  if (!staysOnCluster && changesCluster(before.provider, after.provider)) return replace("provider", planned);
  if (["name", "namespace"].some((key) => at(planned.inputs, "metadata", key) === UNKNOWN)) {
    return replace("unknown-name", planned);
  }
  const changesData =
    mayDiffer(contentOf(before), contentOf(after)) ||
    (after.provider.diffsOutputs && drifts(old.outputs?.data, after));
  if (changesData && whyDataReplaces(after)) return rewriteData(after);
  const changesOther = changedKeys(old.inputs, planned.inputs).some((key) => !(key in contentOf(after)));
  return { action: changesData || changesOther ? "update" : "same" };
}

/** A refresh puts the live map in the place of the stored one, so the program's text is a change again. */
function afterRefresh(after: Declaration, live: Live): Action | undefined {
  if (live.state === "absent") return { action: "create" };
  return live.state === "present" && drifts(live.data, after) ? rewriteData(after) : undefined;
}

/** An aliased provider is the same one, and so is a default provider of another version. */
function switchesProvider(
  { after }: Versions,
  { provider: from }: Declaration,
  { provider: to }: Declaration,
): boolean {
  const registered = to.resource && after.inventory.withUrn(to.resource.urn);
  return (
    !(from.isDefault && to.isDefault) && from.resource?.urn !== (registered?.formerUrn ?? to.resource?.urn)
  );
}

/** `staysOnCluster` says that an unknown kubeconfig will turn out to reach the same cluster. */
export function predictMap(
  versions: Versions,
  before: Declaration | undefined,
  after: Declaration,
  live: Live,
  staysOnCluster: boolean,
): Action {
  const { run } = versions;
  if (!run.deployed) {
    const isAsLive = live.state === "present" && !mayDiffer(after.resource.inputs.data, live.data);
    return isAsLive ? { action: "same" } : rewriteData(after);
  }
  if (!before) return { action: "create" };
  if (run.replacesOnProviderSwitch && switchesProvider(versions, before, after))
    return replace("provider-switch", after.resource);
  const action = fromInputs(before, after, staysOnCluster);
  if (action.action === "replace") return action;
  if (staysOnCluster) return { ...action, isUncertain: true };
  const refreshed =
    run.refreshes && !run.spares?.(after.resource.urn) ? afterRefresh(after, live) : undefined;
  if (action.action === "update") {
    if (refreshed && refreshed.action !== "update") return { ...refreshed, isUnprompted: true };
    return isForced(before, after, live) ? replace("forced", after.resource) : action;
  }
  const unprompted = fromOutputs(before, after, live) ?? refreshed;
  return unprompted ? { ...unprompted, isUnprompted: true } : action;
}
