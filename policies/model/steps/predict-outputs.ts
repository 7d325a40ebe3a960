// `--refresh` and `--replace` write with equal inputs. Only the step's outputs give them away.
import { MAP_KEYS } from "../aws-auth/auth-map";
import { type Declaration, splitPath } from "../aws-auth/declaration";
import type { Live } from "../cluster/live";
import {
  at,
  contains,
  type Fields,
  isFields,
  mayDiffer,
  pick,
  text,
  texts,
  UNKNOWN,
  type Value,
} from "../pulumi/value";
import { type Action, replace, rewriteData, whyDataReplaces } from "./step";

/** Whether an observed copy of some fields differs from the program in one that it declares and does not ignore. */
export function drifts(observed: Value | undefined, { resource }: Declaration, path = ["data"]): boolean {
  const declared = at(resource.inputs, ...path);
  if (!isFields(observed) || !isFields(declared)) return false;
  // The engine matches `ignoreChanges` by prefix, with wildcards.
  const isIgnored = (key: string) =>
    resource.ignoreChanges?.some((ignored) =>
      splitPath(ignored).every((part, i) => part === "*" || part === [...path, key][i]),
    );
  return Object.keys(declared).some(
    (key) => !isIgnored(key) && mayDiffer(observed[key] ?? "", declared[key] ?? ""),
  );
}

/** A replacement is previewed as an apply by a new field manager, which an update never has. */
function gainsFieldManager(stored: Fields, previewed: Fields, after: Declaration): boolean {
  const known = [
    text(stored.__fieldManager),
    after.fieldManager,
    ...texts(stored, "metadata.managedFields.manager"),
  ];
  const isPulumis = (manager: Value | undefined) => text(manager)?.startsWith("pulumi-kubernetes-") === true;
  // Another stack's patch is a Pulumi manager too, but of other keys.
  const ownsOurData = (entry: Value) =>
    at(entry, "fieldsV1") === undefined ||
    MAP_KEYS.some((key) => after.map[key].isPresent && at(entry, "fieldsV1", "f:data", `f:${key}`));
  return (
    known.some(isPulumis) &&
    pick(previewed, "metadata.managedFields").some(
      (entry) =>
        isPulumis(at(entry, "manager")) && !known.includes(text(at(entry, "manager"))) && ownsOurData(entry),
    )
  );
}

const uidIn = (outputs: Fields | undefined) => text(at(outputs, "metadata", "uid"));

/** The provider returns the inputs as outputs where it may not try a write, and where it cannot try a create. */
export function returnsInputs(before: Declaration, { resource, provider }: Declaration): boolean {
  const isTried = resource.outputs && !provider.hasUnknownInput && !contains(resource.inputs, UNKNOWN);
  return !!isTried && uidIn(before.resource.outputs) !== undefined && uidIn(resource.outputs) === undefined;
}

/** Whether a replacement would only return the inputs too, so that only the right to write tells it from an update. */
export function hidesReplacements({ isPatch, provider }: Declaration): boolean {
  return provider.diffsOutputs && (isPatch || !provider.appliesServerSide || !provider.upserts);
}

/** Whether a run that changes the inputs also forces a replacement. */
export function isForced(before: Declaration, after: Declaration, live: Live): boolean {
  if (returnsInputs(before, after))
    return hidesReplacements(after) && live.state === "present" && !live.isReadOnly;
  const [stored = {}, previewed = {}] = [before.resource.outputs, after.resource.outputs];
  return !before.fieldManager && gainsFieldManager(stored, previewed, after);
}

function fromUntriedWrite(after: Declaration, live: Live): Action {
  if (live.state !== "present")
    return hidesReplacements(after) ? replace("forced", after.resource) : rewriteData(after);
  const mayBeUpdate = live.isReadOnly === true || !hidesReplacements(after);
  if (drifts(live.data, after))
    return mayBeUpdate || whyDataReplaces(after) ? rewriteData(after) : replace("forced", after.resource);
  const isRelabelled = ["labels", "annotations"].some(
    (key) => live.metadata && drifts(live.metadata[key] ?? {}, after, ["metadata", key]),
  );
  return mayBeUpdate && isRelabelled ? { action: "update" } : replace("forced", after.resource);
}

/** What a run does to a declaration whose inputs stay the same; undefined for nothing. */
export function fromOutputs(before: Declaration, after: Declaration, live: Live): Action | undefined {
  const [stored, previewed] = [before.resource.outputs, after.resource.outputs];
  if (!stored || !previewed || after.provider.hasUnknownInput) return undefined;
  const moved = (key: string) => {
    const old = text(at(stored, "metadata", key));
    return old !== undefined && old !== at(previewed, "metadata", key);
  };
  const isRecreated = moved("uid") || gainsFieldManager(stored, previewed, after);
  if (!isRecreated && !moved("resourceVersion")) return undefined;
  // A refresh that only reads leaves the cluster's own text in the outputs.
  if (!isRecreated && drifts(previewed.data, after)) return undefined;
  if (live.state === "absent") return { action: "create" };
  if (returnsInputs(before, after)) return fromUntriedWrite(after, live);
  if (moved("uid") && !after.resource.deleteBeforeReplace) {
    // A forced replacement keeps the uid. Another one is that of a map which was deleted by hand.
    if (live.state !== "present") return { action: "create" };
    const isSeenByRefresh = text(live.metadata?.uid) === uidIn(previewed);
    if (isSeenByRefresh && drifts(previewed.data, after)) return undefined;
    if (isSeenByRefresh) return drifts(live.data, after) ? rewriteData(after) : undefined;
  }
  const hasDrifted = live.state === "present" ? drifts(live.data, after) : moved("resourceVersion");
  if (isRecreated) return replace((hasDrifted && whyDataReplaces(after)) || "forced", after.resource);
  // Had the data drifted on a map that is not mutable, the outputs would show a replacement.
  if (live.state !== "present") return { action: "update" };
  return hasDrifted ? rewriteData(after) : undefined;
}
