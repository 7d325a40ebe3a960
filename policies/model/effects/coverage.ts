// Whether each node role can authenticate once the run is over. The blocking rules and the
// warnings each take their own standings from here, so that no case falls between them.
import { isDeepStrictEqual } from "node:util";
import { accessEntryOf, accessOf, type AccessRules } from "../access/access";
import { assess, type Defect, defectOfAssessment, neededBy } from "../access/assess";
import { type Change, isAudit, keepsMap, onlyUsesCluster, overwrites } from "../change/change";
import { wasAskedOf } from "../change/entries";
import { precedesMap } from "../change/writes";
import { isAdded, isRunning, type NodeRole, type Nodes, remains } from "../nodes/nodes";
import { isPartial } from "../stack/scope";
import {
  afterRenaming,
  byAccessEntry,
  defectIn,
  type Gap,
  hasAccessEntry,
  mayYetBeGranted,
  NO_ACCESS_ENTRY,
  type Verdict,
} from "./gap";
import { afterWrite, withoutWrite } from "./map-coverage";

/** In API mode the entries of nodes are often in another stack, or in none, so only AWS can show that one lacks. */
function inApiMode(change: Change, nodeRole: NodeRole, isRevoked: boolean): Verdict {
  if (isRevoked) return { standing: "revoked", defect: NO_ACCESS_ENTRY };
  const isSeen = wasAskedOf(change.evidence, nodeRole);
  const isNeeded = nodeRole.nodes.some(isAdded) || (isAudit(change) && isSeen);
  if (!isNeeded || mayYetBeGranted(change, nodeRole) || change.after.fromEks.has(nodeRole.role.key))
    return undefined;
  if (!isSeen) return { standing: "undecided", defect: NO_ACCESS_ENTRY };
  const isOthersToMend =
    onlyUsesCluster(change) && !change.plan.after.clustersWithEntries.has(change.cluster.key);
  return {
    standing: isOthersToMend && !nodeRole.nodes.some(({ movedBy }) => movedBy) ? "unmapped" : "cut-off",
    defect: NO_ACCESS_ENTRY,
  };
}

function withoutAccessEntry(change: Change, nodeRole: NodeRole): Verdict {
  const { before, after, map } = change;
  const old = byAccessEntry(before, nodeRole);
  // Its policy may be attached where this stack does not see it.
  const hadEntry = old.is === "works" || defectOfAssessment(old)?.is === "lacks-policy";
  const isRevoked = hadEntry && nodeRole.nodes.some(isRunning) && !accessEntryOf(after, nodeRole);
  if (
    nodeRole.kind === "auto" ||
    before.mode === "API" ||
    (after.mode === "API" && !nodeRole.nodes.some(isRunning))
  ) {
    return inApiMode(change, nodeRole, isRevoked);
  }
  // An unknown map has a warning of its own.
  if (!keepsMap(change) || !after.map.mapRoles.isKnown) return undefined;
  if (overwrites(change, "mapRoles")) return afterWrite(change, nodeRole);
  return map.declared.mapRoles.isKnown ? withoutWrite(change, nodeRole, isRevoked) : undefined;
}

function withFlawedEntry(change: Change, nodeRole: NodeRole, defect: Defect): Verdict {
  const { plan, before } = change;
  const isNewNeed = nodeRole.nodes.some(isAdded) && !nodeRole.isMappedByEks;
  // A policy is attached only after its entry is made.
  const isNewEntry = change.entries.steps.some(
    ({ after, action }) =>
      after?.resource && after.role?.key === nodeRole.role.key && action.action !== "same",
  );
  if (defect.is === "lacks-policy" && isPartial(plan.scope) && (isNewEntry || isNewNeed)) return undefined;
  const old = defectOfAssessment(byAccessEntry({ ...before, mode: "API" }, nodeRole));
  const hadNoPolicy =
    defect.is === "lacks-policy" && old !== undefined && !before.fromEks.has(nodeRole.role.key);
  const wasSo = hadNoPolicy || isDeepStrictEqual(old, defect);
  const isBlocked = (plan.run.deployed && !wasSo) || nodeRole.nodes.some(isAdded);
  // Without AWS, the policy may be in another stack.
  const mayBeElsewhere = defect.is === "lacks-policy" && wasSo && !wasAskedOf(change.evidence, nodeRole);
  if (mayBeElsewhere) return isNewNeed || isAudit(change) ? { standing: "undecided", defect } : undefined;
  return { standing: isBlocked ? "overridden" : "unmapped", defect };
}

/** Only the whole stack shows dependencies. Until then, an entry that has been registered counts as made. */
function afterNewEntry(change: Change, nodeRole: NodeRole): Verdict {
  const { plan, before, after, map } = change;
  const { resource } = accessEntryOf(after, nodeRole) ?? {};
  const isNew =
    resource && plan.run.deployed && !accessEntryOf(before, nodeRole) && plan.scope.of === "preview";
  if (!isNew || precedesMap(plan, resource, map.declaration)) return undefined;
  const isDropped =
    overwrites(change, "mapRoles") && after.map.mapRoles.isKnown && nodeRole.nodes.some(isRunning);
  const defect =
    isDropped && accessOf(before, nodeRole).through === "aws-auth" && defectIn(after.map, change, nodeRole);
  return defect ? { standing: plan.run.hidesOrder ? "undecided" : "out-of-order", defect } : undefined;
}

function verdictOn(change: Change, nodeRole: NodeRole): Verdict {
  const isGranted = hasAccessEntry(change.after, nodeRole);
  const flaw =
    accessEntryOf(change.after, nodeRole) && defectOfAssessment(byAccessEntry(change.after, nodeRole));
  if (flaw) return withFlawedEntry(change, nodeRole, flaw);
  if (isGranted && (nodeRole.kind !== "fargate" || change.after.mode === "API")) {
    return afterRenaming(change, nodeRole) ?? afterNewEntry(change, nodeRole);
  }
  const verdict = withoutAccessEntry(change, nodeRole);
  if (!verdict || isGranted !== undefined || nodeRole.kind === "fargate") return verdict;
  return { ...verdict, standing: "undecided" };
}

/** Nodes lose their role or profile at once if it is deleted first, and otherwise only if they outlast it. */
function unlinkedIn(change: Change, all: NodeRole, allowsRetirement: boolean): Gap | undefined {
  const lossFor = (rules: AccessRules, nodes: readonly Nodes[]) => {
    const defect = defectOfAssessment(assess(rules, all, neededBy({ ...all, nodes })));
    const loss = rules.iam.lossOfRole(all);
    if (loss?.deletesFirst) return { is: "role-gone", loss } as const;
    return defect && "loss" in defect ? defect : undefined;
  };
  const running = all.nodes.filter(isRunning);
  const early = allowsRetirement || running.length === 0 ? undefined : lossFor(change.after, running);
  const nodes = early?.loss?.deletesFirst ? running : all.nodes.filter(remains);
  const defect = nodes.length > 0 ? lossFor(change.after, nodes) : undefined;
  if (!defect) return undefined;
  const wasBroken = assess(change.before, all, neededBy({ ...all, nodes })).is === "broken";
  const isOld =
    wasBroken && (!defect.loss?.resource || !defect.loss.deletesFirst || lossFor(change.before, nodes));
  return {
    nodeRole: { ...all, nodes },
    standing: isOld ? "unmapped" : "unlinked",
    defect,
  };
}

/** Whether the role that these nodes are moved from, or its access entry, has gone in this run or a failed one. */
function isCutOffAlready({ plan, after, cluster }: Change, { formerRole: role }: Nodes): boolean {
  if (!role) return false;
  const halfReplaced = plan.before.memberKeys(cluster.key, role.key).some((key) => {
    const { accessEntry, resource } = plan.before.member(key) ?? {};
    return accessEntry?.resource !== undefined && resource?.pendingReplacement === true;
  });
  // A role that the stack no longer holds under that name has been replaced since the profile was last written.
  const isReplaced =
    !role.resource &&
    !!role.profile &&
    plan.before.inventory.sourcesOf("role", role.profile, "role").length > 0;
  return halfReplaced || isReplaced || after.iam.lossOfRole({ role }) !== undefined;
}

function losesEntryFirst({ entries }: Change, { role }: NodeRole): boolean {
  return entries.steps.some(
    ({ before, action }) =>
      before?.role?.key === role.key && action.action === "replace" && action.deletesFirst,
  );
}

/** With same-run retirement allowed, nodes that are on their way out no longer count. */
function stillCounts(change: Change, nodeRole: NodeRole, nodes: Nodes, allowsRetirement: boolean): boolean {
  // An access entry, unlike a mapping, is deleted as late as its nodes are.
  const goesWithEntry =
    nodeRole.kind !== "fargate" &&
    accessEntryOf(change.before, nodeRole) &&
    !accessEntryOf(change.after, nodeRole);
  if (goesWithEntry && nodes.isUnseen && !losesEntryFirst(change, nodeRole)) return false;
  if (!allowsRetirement) return remains(nodes) || (overwrites(change, "mapRoles") && !goesWithEntry);
  // Before the whole stack is seen, dropping a declared entry is all that shows of a retirement.
  const { declared, deployed } = change.map;
  const isDropped =
    defectIn(declared, change, nodeRole)?.is === "no-mapping" && !defectIn(deployed, change, nodeRole);
  return remains(nodes) && !(nodes.isUnseen && isDropped);
}

/** A run only warns of what was broken before it. An audit is there to report just that. */
export function gapsIn(change: Change, allowsRetirement = false): Gap[] {
  return gapsOfRoles(change, allowsRetirement).map((gap) =>
    gap.standing === "unmapped" && isAudit(change) ? { ...gap, standing: "cut-off" } : gap,
  );
}

function gapsOfRoles(change: Change, allowsRetirement: boolean): Gap[] {
  return change.roles.flatMap((all) => {
    const nodeRole = {
      ...all,
      nodes: all.nodes.filter((nodes) => stillCounts(change, all, nodes, allowsRetirement)),
    };
    const unlinked = unlinkedIn(change, all, allowsRetirement);
    if (unlinked) return unlinked;
    const verdict = nodeRole.nodes.length > 0 ? verdictOn(change, nodeRole) : undefined;
    if (!verdict) return [];
    // An update that has cut them off already must be able to go on, and let them in again.
    const isPastHarm =
      isPartial(change.plan.scope) && nodeRole.nodes.every((nodes) => isCutOffAlready(change, nodes));
    const refusal = defectOfAssessment(byAccessEntry(change.after, nodeRole));
    return isPastHarm
      ? []
      : { nodeRole, ...verdict, ...(refusal?.is === "entry-refused" && { defect: refusal }) };
  });
}
