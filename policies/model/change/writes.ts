// What a cluster's steps, taken together, do to the one object that they share.
import { AuthMap, EMPTY_MAP, MAP_KEYS, type MapKey } from "../aws-auth/auth-map";
import { type Declaration, keepsLiveValue } from "../aws-auth/declaration";
import { isAbsorbed, managersOf, writesAs } from "../aws-auth/field-managers";
import type { Live } from "../cluster/live";
import { readProvider } from "../cluster/provider";
import { isRunning, type Nodes, resourceOf } from "../nodes/nodes";
import type { Resource } from "../pulumi/resource";
import { at, type Fields, mayDiffer } from "../pulumi/value";
import type { Plan } from "../stack/plan";
import type { MapStep } from "../steps/step";

const metadataOf = (live: Live): Fields | undefined => (live.state === "present" ? live.metadata : undefined);

/** Letting go of a key removes it only where no other manager owns it. */
function isOwnedByOthers(declaration: Declaration, key: MapKey, live: Live): boolean {
  const managers = managersOf(metadataOf(live), key);
  return (
    declaration.provider.appliesServerSide && managers.some((manager) => !writesAs(declaration, manager))
  );
}

/** An update deletes the keys that the program lacks, if only kubectl or the program has written them. */
function isSweptUp(declaration: Declaration, key: MapKey, live: Live): boolean {
  const managers = managersOf(metadataOf(live), key);
  return (
    !declaration.isPatch &&
    declaration.provider.appliesServerSide &&
    managers.some(isAbsorbed) &&
    managers.every((manager) => isAbsorbed(manager) || manager.name === declaration.fieldManager)
  );
}

/** The keys whose live value a step sets or removes. */
export function keysSentBy(step: MapStep, live: Live): MapKey[] {
  const had = (key: MapKey) => step.before?.map[key].isPresent === true;
  const has = (key: MapKey) => step.after?.map[key].isPresent === true;
  const startsAfresh = step.action === "replace" || step.before?.resource.pendingReplacement;
  if (step.after && startsAfresh && !step.after.isPatch && step.action !== "same") return [...MAP_KEYS];
  switch (step.action) {
    case "create":
      return MAP_KEYS.filter(has);
    case "update":
      return MAP_KEYS.filter(
        (key) =>
          (!has(key) && had(key)) ||
          ((has(key) || isSweptUp(step.after, key, live)) && !keepsLiveValue(step.after, key)),
      );
    case "replace":
      return MAP_KEYS.filter((key) => had(key) || has(key));
    case "delete":
      return MAP_KEYS.filter(
        (key) => had(key) && !(step.before.isPatch && isOwnedByOthers(step.before, key, live)),
      );
    default:
      return [];
  }
}

/** Where several resources declare a key, the one written in this run wins, and then a patch. */
export function declarerOf(
  key: MapKey,
  steps: readonly MapStep[],
  side: "before" | "after",
): Declaration | undefined {
  const isWritten = (step: MapStep) =>
    side === "after" && keysSentBy(step, { state: "unread" }).includes(key);
  const rank = (step: MapStep) => 2 * Number(isWritten(step)) + Number(step[side]?.isPatch);
  const declaring = steps.filter(
    (step) => step[side]?.map[key].isPresent && !step[side].resource.awaitingDeletion,
  );
  return declaring.sort((a, b) => rank(b) - rank(a))[0]?.[side];
}

export function declaredMap(steps: readonly MapStep[], side: "before" | "after"): AuthMap {
  return AuthMap.merge((key) => declarerOf(key, steps, side)?.map ?? EMPTY_MAP);
}

/** A step that deletes a resource, and with it the whole ConfigMap or only its mapRoles. */
export interface Deletion {
  readonly declaration: Declaration;
  readonly takes: "the map" | "mapRoles";
}

export function deletionBy(plan: Plan, step: MapStep, steps: readonly MapStep[], live: Live): Deletion[] {
  if (step.action !== "delete") return [];
  const declaration = step.before;
  const { isPatch, resource } = declaration;
  const provider =
    resource.provider && (plan.after.inventory.withUrn(resource.provider.urn) ?? resource.provider);
  // Without server-side apply, the provider deletes a patch by deleting the whole object.
  if (!isPatch || !readProvider(provider, plan.run.environment).appliesServerSide) {
    return [{ declaration, takes: "the map" }];
  }
  const mapRolesOf = (other: Declaration) => at(other.resource.inputs, "data", "mapRoles");
  const takesOver = (other: MapStep) =>
    other.after?.map.mapRoles.isPresent &&
    (keysSentBy(other, live).includes("mapRoles") ||
      !mayDiffer(mapRolesOf(declaration), mapRolesOf(other.after)));
  const isLost = keysSentBy(step, live).includes("mapRoles") && !steps.some(takesOver);
  return isLost ? [{ declaration, takes: "mapRoles" }] : [];
}

/** Whether a resource exists before the map is written. */
export function precedesMap(
  plan: Plan,
  first: Resource | undefined,
  declaration: Declaration | undefined,
): boolean {
  return !!first && !!declaration && plan.after.inventory.precedes(first, declaration.resource);
}

export function createFails(
  plan: Plan,
  steps: readonly MapStep[],
  all: readonly Nodes[],
  live: Live,
): boolean {
  const [{ action, after } = {}] = steps;
  if (action !== "create" || !after || steps.length > 1 || steps[0]?.before) return false;
  const isMadeByEks = all.some(
    (nodes) => nodes.isMappedByEks && (isRunning(nodes) || precedesMap(plan, resourceOf(nodes), after)),
  );
  if (live.state === "absent" || (live.state !== "present" && !isMadeByEks)) return false;
  // Force settles a conflict between managers. It does not turn a plain create into an apply.
  if (!after.provider.appliesServerSide || (!after.isPatch && !after.provider.upserts)) return true;
  if (after.isForced) return false;
  const conflicts = (key: MapKey) =>
    live.state === "present"
      ? live.data[key] !== undefined && mayDiffer(live.data[key], at(after.resource.inputs, "data", key))
      : key === "mapRoles";
  return MAP_KEYS.some((key) => after.map[key].isPresent && conflicts(key));
}
