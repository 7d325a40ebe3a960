import { accessOf, nodeKindOf, principalsIn } from "../access/access";
import { assess, givenBy } from "../access/assess";
import { hasNodeUsername, isEc2, isNodeEntry, type NodeKind } from "../aws-auth/node-entry";
import { isAdded, isGuess } from "../nodes/nodes";
import type { Role } from "../nodes/role";
import { rolesThatEksUnmaps } from "./access-rules";
import { accessAround, type Change, keepsMap } from "./change";

/** A role that works for nodes before the run, and not after it, whether or not any are known to use it. */
export interface LostRole {
  readonly role: Role;
  /** The nodes that its entry is written for. */
  readonly kind: NodeKind;
}

/** A switch to API mode, a deleted map, and an entry that the program never declared have findings of their own. */
export function lostRoles(change: Change): LostRole[] {
  const { before, after, map, plan } = change;
  if (before.mode !== "API" && !keepsMap(change)) return [];
  const principals = plan.scope.of === "role" ? [] : principalsIn(before);
  return principals.flatMap(({ role, arn }) => {
    const old = accessOf(before, { arn, role });
    const kind = nodeKindOf(old);
    if (!role || !kind || assess(before, { arn, role }, givenBy(old)).is === "broken") return [];
    const next = assess(after, { arn, role }, givenBy(old));
    const isForeign =
      old.through === "aws-auth" &&
      next.access.through === "nothing" &&
      !map.deployed.entryFor(old.mapping.arn);
    const isGone = old.through === "access-entry" && next.is === "unknown" && next.missing === "live-map";
    return (next.is === "broken" || isGone) && !isForeign ? { role, kind } : [];
  });
}

/** Roles of no other known nodes, whose working entry EKS drops with a managed group or rewrites for Fargate. */
export function rolesLostToEks(change: Change): LostRole[] {
  const { before, roles } = change;
  const ofNewProfiles = roles.filter(({ kind, nodes }) => kind === "fargate" && nodes.every(isAdded));
  return [...rolesThatEksUnmaps(change), ...ofNewProfiles].flatMap(({ role }) => {
    const kind = nodeKindOf(accessOf(before, { role }));
    const hasOthers = roles.some(
      (other) => other.role.key === role.key && !other.isMappedByEks && !other.nodes.every(isGuess),
    );
    return kind && isEc2(kind) && !hasOthers ? { role, kind } : [];
  });
}

/** Node entries that stay, for no known nodes, with a username that has stopped working. */
export function spoiltUsernames(change: Change): (LostRole & { old: string; next: string })[] {
  const known = new Set(change.roles.map(({ role }) => role.key));
  return lostRoles(change).flatMap((lost) => {
    const [old, next] = accessAround(change, lost);
    if (known.has(lost.role.key) || old.through !== "aws-auth" || next.through !== "aws-auth") return [];
    const isSpoilt = isNodeEntry(next.mapping) && !hasNodeUsername(next.mapping);
    return isSpoilt ? { ...lost, old: old.mapping.username, next: next.mapping.username } : [];
  });
}
