// The ways in which a node role can fall short, and the tests that they rest on.
import {
  type Access,
  accessEntryOf,
  type AccessRules,
  mappingOf,
  serves,
  usernameOf,
} from "../access/access";
import type { AuthMap, Entry } from "../aws-auth/auth-map";
import { defectOf, isEc2 } from "../aws-auth/node-entry";
import { isGuess, isRunning, type NodeRole } from "../nodes/nodes";
import { accessAround, type Change, isAudit } from "../change/change";
import { isRenamed } from "../change/lost-roles";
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
  /** A clause about the role, such as "has no entry in mapRoles". */
  readonly defect: string;
}

export type Verdict = Omit<Gap, "nodeRole"> | undefined;

export const NO_ENTRY = "has no entry in mapRoles";
export const NO_ACCESS_ENTRY = "has no access entry";

export function defectIn(map: AuthMap, { after }: Change, { role, kind }: NodeRole): string | undefined {
  const mapping = mappingOf(map, { role }, after.account);
  if (!mapping) {
    const isMisspelt = map.spellingsOf(role.key).length > 0;
    return isMisspelt
      ? "has an entry only with a path, or in another account, which never matches"
      : NO_ENTRY;
  }
  const defect = defectOf(mapping, kind);
  return defect && `has an entry that ${defect}`;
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

/** An entry that names nodes by session does not show whether they are hybrid ones or in EC2. */
function suits(access: Access, { kind, nodes }: NodeRole): boolean | undefined {
  return (kind === "hybrid" && nodes.every(isGuess) && serves(access, "linux")) || serves(access, kind);
}

/** Whether the role has an access entry that its nodes can use. Undefined while that is unknown. */
export function hasAccessEntry(rules: AccessRules, nodeRole: NodeRole): boolean | undefined {
  const entry = accessEntryOf(rules, nodeRole);
  if (entry) return suits({ through: "access-entry", entry }, nodeRole);
  const mayServe = rules.entries.ofUnknownPrincipals.some(
    (other) => suits({ through: "access-entry", entry: other }, nodeRole) !== false,
  );
  return mayServe && rules.mode !== "CONFIG_MAP" ? undefined : false;
}

/** An update goes on to make the entry that new nodes lack, unless deployed nodes are being moved to the role. */
export function mayYetBeGranted(change: Change, { nodes }: NodeRole): boolean {
  return isPartial(change.plan.scope) && !nodes.some(({ movedBy }) => movedBy);
}

export function afterRenaming(change: Change, nodeRole: NodeRole): Verdict {
  if (!nodeRole.nodes.some(isRunning) || !(isEc2(nodeRole.kind) || nodeRole.nodes.every(isGuess)))
    return undefined;
  const [old, next] = accessAround(change, nodeRole);
  const worked = old.through === "aws-auth" ? serves(old, "linux") : suits(old, nodeRole);
  return worked && isRenamed(old, next)
    ? { standing: "renamed", defect: `gets the username ${String(usernameOf(next))}` }
    : undefined;
}
