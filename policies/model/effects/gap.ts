// The ways in which a node role can fall short, and the tests that they rest on.
import { type AccessRules, INTACT, mappingOf, usernameOf } from "../access/access";
import { AccessEntries } from "../access/access-entries";
import {
  assess,
  type Assessment,
  type Defect,
  defectOfAssessment,
  neededBy,
  withOnly,
} from "../access/assess";
import type { AuthMap, Entry } from "../aws-auth/auth-map";
import { isEc2 } from "../aws-auth/node-entry";
import { type Change, isAudit } from "../change/change";
import { isGuess, isRunning, type NodeRole } from "../nodes/nodes";
import { isPartial } from "../stack/scope";

export type Standing =
  /** This run leaves the nodes without a working entry. */
  | "cut-off"
  /** This run changes the name under which running nodes authenticate. */
  | "renamed"
  /** This run gives the role an access entry that its nodes cannot use. */
  | "overridden"
  /** This run deletes the access entry that the nodes depend on. */
  | "revoked"
  /** This run deletes the role or the instance profile, or leaves the access entry dead. */
  | "unlinked"
  /** This run may drop the mapping before it has made the access entry. */
  | "out-of-order"
  /** This run adds nodes whose declared entry has gone from the cluster. */
  | "not-live"
  /** Broken already and made no worse, or for another stack to mend. */
  | "unmapped"
  /** Working now, but the next write breaks it. */
  | "undeclared"
  /** It will depend on an access entry that EKS should have made, outside any state. */
  | "access-entry-only"
  | "undecided";

export interface Gap {
  readonly nodeRole: NodeRole;
  readonly standing: Standing;
  readonly defect: Defect;
}

export type Verdict = Omit<Gap, "nodeRole"> | undefined;

export const NO_ACCESS_ENTRY: Defect = { is: "no-access-entry" };

/** What a map, taken alone, lacks for these nodes. */
export function defectIn(map: AuthMap, { after }: Change, nodeRole: NodeRole): Defect | undefined {
  const assessment = assess(withOnly(map, after), nodeRole, { kinds: [nodeRole.kind] });
  return assessment.is === "unknown" ? { is: "no-mapping" } : defectOfAssessment(assessment);
}

/** The program's entry, where an audit finds it sound and the cluster's not. */
export function driftedEntryOf(change: Change, nodeRole: NodeRole): Entry | undefined {
  const { after, map } = change;
  const hasDrifted =
    isAudit(change) &&
    after.mode !== "API" &&
    !defectIn(map.declared, change, nodeRole) &&
    defectIn(after.map, change, nodeRole);
  return hasDrifted ? mappingOf(map.declared, nodeRole, after.account) : undefined;
}

/** What the cluster's own access entries, taken alone, give these nodes. */
export function byAccessEntry(rules: AccessRules, nodeRole: NodeRole): Assessment {
  const entries = rules.mode === "CONFIG_MAP" ? new AccessEntries([]) : rules.entries;
  return assess(
    { ...rules, mode: "API", entries, fromEks: new Map(), iam: INTACT },
    nodeRole,
    neededBy(nodeRole),
  );
}

/** Undefined while that is unknown. */
export function hasAccessEntry(rules: AccessRules, nodeRole: NodeRole): boolean | undefined {
  const { is } = byAccessEntry(rules, nodeRole);
  return is === "unknown" ? undefined : is === "works";
}

/** An update goes on to make the entry that new nodes lack, unless deployed nodes are being moved to the role. */
export function mayYetBeGranted(change: Change, { nodes }: NodeRole): boolean {
  return isPartial(change.plan.scope) && !nodes.some(({ movedBy }) => movedBy);
}

export function afterRenaming(change: Change, nodeRole: NodeRole): Verdict {
  if (!nodeRole.nodes.some(isRunning) || !(isEc2(nodeRole.kind) || nodeRole.nodes.every(isGuess)))
    return undefined;
  const old = assess(change.before, nodeRole, { kinds: [...(neededBy(nodeRole).kinds ?? []), "linux"] });
  const registeredAs = old.is === "works" ? usernameOf(old.access) : undefined;
  const defect = defectOfAssessment(assess(change.after, nodeRole, { registeredAs }));
  return defect?.is === "renamed" ? { standing: "renamed", defect } : undefined;
}
