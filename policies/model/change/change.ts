import { type Access, accessOf, type AccessRules } from "../access/access";
import type { Principal } from "../access/access-entries";
import { type AuthMap, MAP_KEYS, type MapKey } from "../aws-auth/auth-map";
import type { Cluster } from "../cluster/cluster";
import { isNamed } from "../cluster/cluster-ref";
import type { NodeRole, Nodes } from "../nodes/nodes";
import type { Plan } from "../stack/plan";
import type { EntryChange } from "./entries";
import type { Evidence } from "./evidence";
import type { MapChange } from "./map-change";

/** Everything that one run does to the access of one cluster. Rules see nothing else. */
export interface Change {
  readonly plan: Plan;
  readonly cluster: Cluster;
  readonly evidence: Evidence;
  readonly map: MapChange;
  readonly entries: EntryChange;
  /** The best account of who gets in before the run: the cluster and AWS, where read, outrank the state. */
  readonly before: AccessRules;
  /** The same once the run's writes have landed. `atEnd` adds what a deleted map or node group then takes away. */
  readonly after: AccessRules;
  readonly roles: readonly NodeRole[];
  /** Nodes that may be this cluster's, but whose role or cluster cannot be traced. */
  readonly untraced: readonly Nodes[];
}

export function accessAround({ before, after }: Change, principal: Principal): [Access, Access] {
  return [accessOf(before, principal), accessOf(after, principal)];
}

/** Whether the run really changes what a key holds, on a map that the cluster goes on reading. */
export function overwrites(change: Change, key: MapKey): boolean {
  return change.map.sent.has(key) && !change.map.createFails && keepsMap(change);
}

/** False once the map is deleted or ignored; each of those has one finding of its own. */
export function keepsMap({ after, map }: Change): boolean {
  return after.mode !== "API" && !map.deletion;
}

export function switchesToApi({ before, after }: Change): boolean {
  return after.mode === "API" && before.mode !== "API";
}

export function isAudit({ plan }: Change): boolean {
  return plan.scope.of === "audit";
}

/** A deployed declaration has yet to be registered, so the map may still change. */
export function awaitsDeclaration({ map }: Change): boolean {
  return map.steps.some(({ isUnseen }) => isUnseen);
}

/** The stack neither holds the cluster nor declares its map, so it sees only a part of who gets in. */
export function onlyUsesCluster({ cluster, map }: Change): boolean {
  return !cluster.resource && !map.declaration;
}

/** The stack has nodes on clusters that it names, and the map is tied to none of them. */
export function hasUntracedCluster({ cluster, plan }: Change): boolean {
  return !isNamed(cluster) && [...plan.after.clusters.values()].some(isNamed);
}

/** The text for which a run answers, which is what it writes. An audit answers for all that is there. */
export function judgedText(change: Change): { map: AuthMap; keys: readonly MapKey[] } {
  const { declared, sent } = change.map;
  if (isAudit(change)) return { map: change.after.map, keys: MAP_KEYS };
  return { map: declared, keys: MAP_KEYS.filter((key) => sent.has(key)) };
}

/** A saved state shows a replacement that deleted the map and got no further. */
export function isLeftDeleted(change: Change): boolean {
  const { map, evidence } = change;
  return (
    isAudit(change) &&
    evidence.live.state !== "present" &&
    map.declaration?.resource.pendingReplacement === true
  );
}
