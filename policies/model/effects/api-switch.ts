// Whom a switch to API mode leaves outside.
import { accessEntryOf, principalWithArn } from "../access/access";
import type { Principal } from "../access/access-entries";
import type { Entry } from "../aws-auth/auth-map";
import { kindOfEntry } from "../aws-auth/node-entry";
import type { Change } from "../change/change";
import { isRunning, type NodeRole } from "../nodes/nodes";
import { hasAccessEntry } from "./gap";
import { entriesBesideNodes } from "./principals";

/** An entry that the same run makes comes too late, unless the cluster waits for it. */
function isInTime({ plan, before, after, cluster }: Change, principal: Principal): boolean {
  const entry = accessEntryOf(after, principal);
  if (!entry?.resource || before.entries.of(principal) || plan.scope.of !== "preview")
    return entry !== undefined;
  return !!cluster.resource && plan.after.inventory.precedes(entry.resource, cluster.resource);
}

/** Running nodes with no access entry. EKS makes one for managed groups and Fargate. */
export function strandedNodes(change: Change): NodeRole[] {
  const { after } = change;
  return change.roles.filter((nodeRole) => {
    const { role, kind, isMappedByEks, nodes } = nodeRole;
    const isLeaving = isMappedByEks && nodes.every(({ fate }) => fate === "removed");
    if (kind === "auto" || isLeaving || after.fromEks.has(role.key) || !nodes.some(isRunning)) return false;
    return hasAccessEntry(after, nodeRole) !== undefined && !isInTime(change, nodeRole);
  });
}

/** Mappings, other than those of known nodes, that no access entry stands behind. */
export function strandedEntries(change: Change): Entry[] {
  if (change.after.entries.hasUnknownPrincipal) return [];
  // A Fargate entry is that of a profile in another stack, which EKS migrates, or of none.
  return entriesBesideNodes(change, change.before.map).filter(
    (entry) => !isInTime(change, principalWithArn(entry.arn)) && kindOfEntry(entry) !== "fargate",
  );
}
