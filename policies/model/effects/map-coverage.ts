// Whether the map covers a node role that has no access entry.
import { keepsLiveValue } from "../aws-auth/declaration";
import { awaitsDeclaration, type Change } from "../change/change";
import { precedesMap } from "../change/writes";
import { isAdded, isRunning, type NodeRole, remains, resourceOf } from "../nodes/nodes";
import { afterRenaming, defectIn, mayYetBeGranted, type Verdict } from "./gap";

export function afterWrite(change: Change, nodeRole: NodeRole): Verdict {
  const { nodes, kind, isMappedByEks } = nodeRole;
  const { observed, deployed, declaration } = change.map;
  const defect = defectIn(change.after.map, change, nodeRole);
  if (!defect) return afterRenaming(change, nodeRole);
  const isMixed = change.after.mode !== "CONFIG_MAP";
  if (!isMappedByEks) {
    if (isMixed && !nodes.some(isRunning) && mayYetBeGranted(change, nodeRole)) return undefined;
    return { standing: "cut-off", defect };
  }

  const exists = nodes.some(
    (some) => isRunning(some) || precedesMap(change.plan, resourceOf(some), declaration),
  );
  const isLive = observed ? !defectIn(observed, change, nodeRole) : exists;
  const losesEntry = isLive || (exists && !defectIn(deployed, change, nodeRole));
  if (!exists && !isLive)
    return isMixed && kind !== "fargate" ? undefined : { standing: "undeclared", defect };
  if (!isMixed) return { standing: "cut-off", defect };
  // Fargate has been seen to refuse pods despite its access entry.
  if (kind === "fargate") return { standing: losesEntry ? "cut-off" : "access-entry-only", defect };
  if (!losesEntry) return undefined;
  // Groups that the run removes keep what they had until its end.
  const { mode, fromEks } = nodes.some(remains) ? change.after : change.before;
  const isAssumed = mode === "CONFIG_MAP" || fromEks.get(nodeRole.role.key)?.through === "access-entry";
  return { standing: isAssumed ? "access-entry-only" : "cut-off", defect };
}

export function withoutWrite(change: Change, nodeRole: NodeRole, isRevoked: boolean): Verdict {
  const { observed, declaration, declared } = change.map;
  const { mode, fromEks } = change.after;
  const declaredDefect = defectIn(declared, change, nodeRole);
  const isIgnored = declaration !== undefined && keepsLiveValue(declaration, "mapRoles");
  const isAtRisk = declaredDefect && declared.mapRoles.isPresent && !isIgnored;
  const undeclared: Verdict = isAtRisk ? { standing: "undeclared", defect: declaredDefect } : undefined;
  const isMappedByEks = fromEks.has(nodeRole.role.key);
  if (nodeRole.isMappedByEks && !(isRevoked && observed && defectIn(observed, change, nodeRole))) {
    return mode === "CONFIG_MAP" || nodeRole.kind === "fargate" ? undeclared : undefined;
  }

  // Whoever writes mapRoles, it is not this stack, so only the cluster can tell.
  if (!declared.mapRoles.isPresent && !observed && !(change.cluster.isNew && declaration)) {
    return isRevoked && !isMappedByEks ? { standing: "revoked", defect: { is: "no-mapping" } } : undefined;
  }
  const defect = defectIn(change.after.map, change, nodeRole);
  const isNewNeed = nodeRole.nodes.some(isAdded);
  if (!defect) return afterRenaming(change, nodeRole) ?? undeclared;
  if (!isNewNeed && isMappedByEks) return undeclared;
  if (isRevoked) return { standing: "revoked", defect };
  const isMoved = nodeRole.nodes.some(({ movedBy }) => movedBy);
  if (!isNewNeed || (!declaration && !isMoved)) return { standing: "unmapped", defect };
  if (mayYetBeGranted(change, nodeRole) && (awaitsDeclaration(change) || mode !== "CONFIG_MAP"))
    return undefined;
  return { standing: declaredDefect ? "cut-off" : "not-live", defect };
}
