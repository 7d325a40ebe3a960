// Whether each node role can authenticate once the run is over. The blocking rules and the
// warnings each take their own standings from here, so that no case falls between them.
import { accessEntryOf, accessOf } from "../access/access";
import { isAdded, isRunning, type NodeRole, type Nodes, remains } from "../nodes/nodes";
import { type Change, isAudit, isOutpost, keepsMap, overwrites } from "../change/change";
import {
  afterRenaming,
  defectIn,
  type Gap,
  hasAccessEntry,
  mayYetBeGranted,
  NO_ACCESS_ENTRY,
  NO_ENTRY,
  type Verdict,
} from "./gap";
import { afterWrite, withoutWrite } from "./map-coverage";
import { precedesMap } from "../change/writes";

/** In API mode the entries of nodes are often in another stack, or in none, so only AWS can show that one lacks. */
function inApiMode(change: Change, nodeRole: NodeRole, isRevoked: boolean): Verdict {
  if (isRevoked) return { standing: "revoked", defect: "the cluster does not read aws-auth" };
  const isSeen = change.evidence.account.state === "read";
  const isNeeded = nodeRole.nodes.some(isAdded) || (isAudit(change) && isSeen);
  if (!isNeeded || mayYetBeGranted(change, nodeRole) || change.after.fromEks.has(nodeRole.role.key))
    return undefined;
  if (!isSeen) return { standing: "undecided", defect: `${NO_ACCESS_ENTRY} in this stack` };
  const isOthersToMend = isOutpost(change) && !change.plan.after.clustersWithEntries.has(change.cluster.key);
  return {
    standing: isOthersToMend && !nodeRole.nodes.some(({ movedBy }) => movedBy) ? "unmapped" : "cut-off",
    defect: NO_ACCESS_ENTRY,
  };
}

function withoutAccessEntry(change: Change, nodeRole: NodeRole): Verdict {
  const { before, after, map } = change;
  const isRevoked =
    hasAccessEntry(before, nodeRole) === true &&
    nodeRole.nodes.some(isRunning) &&
    !accessEntryOf(after, nodeRole);
  if (nodeRole.kind === "auto")
    return isRevoked ? { standing: "revoked", defect: "cannot use aws-auth" } : undefined;
  if (before.mode === "API" || (after.mode === "API" && !nodeRole.nodes.some(isRunning))) {
    return inApiMode(change, nodeRole, isRevoked);
  }
  // An unknown map has a warning of its own.
  if (!keepsMap(change) || !after.map.mapRoles.isKnown) return undefined;
  if (overwrites(change, "mapRoles")) return afterWrite(change, nodeRole);
  return map.declared.mapRoles.isKnown ? withoutWrite(change, nodeRole, isRevoked) : undefined;
}

function afterOverride(change: Change, nodeRole: NodeRole, type: string): Verdict {
  const isThisRuns = change.plan.run.deployed && change.before.entries.of(nodeRole)?.type !== type;
  const standing = isThisRuns || isAudit(change) || nodeRole.nodes.some(isAdded) ? "overridden" : "unmapped";
  return {
    standing,
    defect: `has an access entry of type ${type}${change.before.mode === "API" ? ", which its nodes cannot use" : ", which overrides aws-auth"}`,
  };
}

/** Only the whole stack shows dependencies. Until then, an entry that has been registered counts as made. */
function afterNewEntry(change: Change, nodeRole: NodeRole): Verdict {
  const { plan, before, after, map } = change;
  const { resource } = accessEntryOf(after, nodeRole) ?? {};
  const isNew =
    resource && plan.run.deployed && !accessEntryOf(before, nodeRole) && plan.scope.of === "stack";
  if (!isNew || plan.run.isUpdate || precedesMap(plan, resource, map.declaration)) return undefined;
  const isDropped =
    overwrites(change, "mapRoles") && after.map.mapRoles.isKnown && nodeRole.nodes.some(isRunning);
  const defect =
    isDropped && accessOf(before, nodeRole).through === "aws-auth" && defectIn(after.map, change, nodeRole);
  return defect ? { standing: plan.run.hidesOrder ? "undecided" : "out-of-order", defect } : undefined;
}

function verdictOn(change: Change, nodeRole: NodeRole): Verdict {
  const isGranted = hasAccessEntry(change.after, nodeRole);
  const type = accessEntryOf(change.after, nodeRole)?.type;
  if (type !== undefined && !isGranted) return afterOverride(change, nodeRole, type);
  if (isGranted && (nodeRole.kind !== "fargate" || change.after.mode === "API")) {
    return afterRenaming(change, nodeRole) ?? afterNewEntry(change, nodeRole);
  }
  const verdict = withoutAccessEntry(change, nodeRole);
  if (!verdict || isGranted !== undefined || nodeRole.kind === "fargate") return verdict;
  const defect = verdict.standing === "revoked" ? "loses its access entry" : verdict.defect;
  return { standing: "undecided", defect };
}

/** With same-run retirement allowed, nodes that are on their way out no longer count. */
function stillCounts(change: Change, nodeRole: NodeRole, nodes: Nodes, allowsRetirement: boolean): boolean {
  // An access entry, unlike a mapping, is deleted as late as its nodes are.
  const goesWithEntry =
    nodeRole.kind !== "fargate" &&
    accessEntryOf(change.before, nodeRole) &&
    !accessEntryOf(change.after, nodeRole);
  if (!allowsRetirement) return remains(nodes) || (overwrites(change, "mapRoles") && !goesWithEntry);
  // Before the whole stack is seen, dropping a declared entry is all that shows of a retirement.
  const { declared, deployed } = change.map;
  const isDropped =
    defectIn(declared, change, nodeRole) === NO_ENTRY && !defectIn(deployed, change, nodeRole);
  return remains(nodes) && !(nodes.isUnseen && isDropped);
}

export function gapsIn(change: Change, allowsRetirement = false): Gap[] {
  return change.roles.flatMap((all) => {
    const nodeRole = {
      ...all,
      nodes: all.nodes.filter((nodes) => stillCounts(change, all, nodes, allowsRetirement)),
    };
    const verdict = nodeRole.nodes.length > 0 ? verdictOn(change, nodeRole) : undefined;
    return verdict ? { nodeRole, ...verdict } : [];
  });
}
