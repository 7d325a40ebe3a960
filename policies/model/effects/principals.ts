// Who, besides known nodes, gets into the cluster.
import {
  accessEntryOf,
  type AccessRules,
  isAdministrator,
  isBare,
  mappingOf,
  principalsIn,
  principalWithArn,
} from "../access/access";
import type { Principal } from "../access/access-entries";
import type { AccessEntry } from "../access/access-entry";
import { ADMINISTRATOR, assess, type Defect, defectOfAssessment, givenBy } from "../access/assess";
import { AuthMap, type Entry } from "../aws-auth/auth-map";
import { isNodeEntry } from "../aws-auth/node-entry";
import { type Change, onlyUsesCluster } from "../change/change";
import type { EntryStep } from "../change/entries";
import { lossOf } from "../change/iam";
import { physicalNameOf } from "../pulumi/inventory";
import type { Resource } from "../pulumi/resource";
import { isPartial } from "../stack/scope";
import { hasAccessEntry } from "./gap";

/** The entries of a map that belong to no known nodes. */
export function entriesBesideNodes({ roles, after }: Change, map: AuthMap): Entry[] {
  const ofNodes = new Set(roles.map((nodeRole) => mappingOf(map, nodeRole, after.account)));
  return map.usable.filter((entry) => !ofNodes.has(entry));
}

export function hasEntryFor(rules: AccessRules, { arn }: Entry): boolean {
  return accessEntryOf(rules, principalWithArn(arn)) !== undefined;
}

/** Whether access entries have taken over from the map, so that a gap in it harms no one. */
export function isMapRedundant(change: Change): boolean {
  const { before, after, roles, untraced } = change;
  const traced = new Set(
    roles.flatMap(({ nodes }) => nodes.map(({ source }) => "resource" in source && source.resource.urn)),
  );
  return (
    before.mode === "API_AND_CONFIG_MAP" &&
    untraced.every(({ source }) => "resource" in source && traced.has(source.resource.urn)) &&
    roles.every(
      (r) =>
        r.kind !== "fargate" &&
        (before.fromEks.has(r.role.key) || r.isMappedByEks || hasAccessEntry(before, r)),
    ) &&
    before.map.isKnown &&
    before.map.mapAccounts.items.length === 0 &&
    entriesBesideNodes(change, before.map).every((entry) => hasEntryFor(before, entry)) &&
    // @pulumi/eks maps a spare node role of its own once instanceRoles is gone.
    after.map.usable.every((entry) => hasEntryFor(before, entry) || isNodeEntry(entry))
  );
}

export function administrators(rules: AccessRules): Principal[] {
  return principalsIn(rules).filter((principal) => assess(rules, principal, ADMINISTRATOR).is === "works");
}

/** Whether a principal may yet be an administrator, through what is unknown, still to come, or bound in the cluster. */
function mayAdminister(change: Change, principal: Principal): boolean {
  const loss = change.after.iam.lossOfRole(principal);
  // Its role gets a new name, and what admits that one is still to come.
  if (loss?.is === "gone") return loss.successor !== undefined && isPartial(change.plan.scope);
  const entry = accessEntryOf(change.after, principal);
  if (!entry) return false;
  const isNew = !accessEntryOf(change.before, principal);
  const hasUnknownPolicy = entry.policies.some(
    ({ arn, isClusterWide }) => isClusterWide && arn === undefined,
  );
  // A policy is associated only after its entry is made.
  const awaitsPolicy = isNew && isPartial(change.plan.scope);
  return (
    !entry.isDead &&
    (hasUnknownPolicy ||
      awaitsPolicy ||
      (isNew && (entry.groups.length > 0 || entry.hasUnknownGroups === true)))
  );
}

/** Its entry is being made for another principal, whose policy is still to come, and the old one goes last. */
function awaitsSuccessor({ plan, before, entries }: Change, principal: Principal): boolean {
  const isHandedOver = ({ before: old, action }: EntryStep) =>
    old?.key === before.entries.of(principal)?.key &&
    !!old?.resource &&
    action.action === "replace" &&
    !action.deletesFirst;
  return isPartial(plan.scope) && entries.steps.some(isHandedOver);
}

/** The cluster's administrators, if the run leaves none of them and brings no other. */
export function lastAdministrators(change: Change): Principal[] {
  const { before, after, map } = change;
  const isDecidable = after.mode === "API" || (after.map.isKnown && !map.deletion && !map.createFails);
  if (!isDecidable || after.entries.hasUnknownPrincipal || change.plan.scope.of === "role") return [];
  const former = administrators(before);
  // Until those roles and all that admits them are made again, there is no one.
  if (former.every((principal) => after.iam.lossOfRole(principal)?.deletesFirst)) return former;
  const mayRemain =
    administrators(after).length > 0 ||
    former.some((principal) => mayAdminister(change, principal) || awaitsSuccessor(change, principal));
  return mayRemain ? [] : former;
}

/** A stack with neither the cluster nor its map needs AWS, and then the live map, to show that no other remains. */
export function seesAllAdministrators(change: Change): boolean {
  const { after, evidence } = change;
  return (
    !onlyUsesCluster(change) ||
    (evidence.account.state === "read" && (after.mode === "API" || !after.isMapElsewhere))
  );
}

/** People's mappings that an access entry takes the place of, and gives less than. */
export function overriddenEntries({
  before,
  after,
}: Change): { mapping: Entry; entry: AccessEntry; defect: Defect }[] {
  const kept = after.mode === "API" ? [] : after.map.usable;
  const dropped =
    before.mode === "API"
      ? []
      : before.map.usable.filter(({ arn }) => !after.map.entryFor(arn) || after.mode === "API");
  const counted = [
    ...kept,
    ...dropped.filter((mapping) => after.mode === "API" || !hasEntryFor(before, mapping)),
  ];
  return counted.flatMap((mapping) => {
    const principal = principalWithArn(mapping.arn);
    const entry = isNodeEntry(mapping) ? undefined : accessEntryOf(after, principal);
    const defect =
      entry && defectOfAssessment(assess(after, principal, givenBy({ through: "aws-auth", mapping })));
    return entry && defect ? { mapping, entry, defect } : [];
  });
}

/** What the run certainly takes from one who gets in: everything, or an administrator's rights. */
export function lossFor(change: Change, principal: Principal): "access" | "administration" | undefined {
  const { before, after, map, plan } = change;
  const isDecidable = after.mode === "API" || (after.map.isKnown && !map.deletion && !map.createFails);
  const [old, next] = [assess(before, principal), assess(after, principal)];
  const hadAccess = old.is === "works" && !("isAssumed" in old.access);
  if (!isDecidable || !hadAccess || plan.scope.of === "role" || after.entries.hasUnknownPrincipal)
    return undefined;
  if (mayAdminister(change, principal)) return undefined;
  if (next.is !== "works" || (isBare(next.access) && !isBare(old.access))) return "access";
  return isAdministrator(old.access) && !isAdministrator(next.access) ? "administration" : undefined;
}

/** The permission sets that the run replaces or deletes, if every administrator's role is made from one of them. */
export function lostPermissionSets({ plan, after }: Change): Resource[] {
  const lost = plan.before.inventory.ofKind("permissionSet").filter((set) => lossOf(plan, set));
  const sets = (lost.length > 0 ? administrators(after) : []).map(({ role }) => {
    const name = /^awsreservedsso_(.+)_[\da-f]+$/.exec(role?.key ?? "")?.[1];
    return lost.find((set) => physicalNameOf(set)?.toLowerCase() === name);
  });
  return sets.every((set) => set !== undefined) ? [...new Set(sets)] : [];
}
