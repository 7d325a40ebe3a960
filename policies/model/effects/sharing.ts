import { accessEntryOf } from "../access/access";
import { isEc2 } from "../aws-auth/node-entry";
import { isAdded, type NodeRole, type Nodes, remains } from "../nodes/nodes";
import { groupBy } from "../pulumi/group-by";
import type { Change } from "../change/change";
import { hasAccessEntry } from "./gap";

/** Two sorts of node on one role. */
export interface Sharing {
  /** The role as the `other` sort uses it. */
  readonly nodeRole: NodeRole;
  readonly one: readonly Nodes[];
  readonly other: readonly Nodes[];
}

type Test = (nodes: Nodes, nodeRole: NodeRole) => boolean;

function sharings(change: Change, isOne: Test, isOther: Test): Sharing[] {
  return [...groupBy(change.roles, ({ role }) => role.key).values()].flatMap((same) => {
    const matching = (test: Test) => same.flatMap((r) => r.nodes.filter((nodes) => test(nodes, r)));
    const one = matching(isOne);
    const nodeRole = same.find((r) => r.nodes.some((nodes) => isOther(nodes, r)));
    return nodeRole && one.length > 0 ? { nodeRole, one, other: matching(isOther) } : [];
  });
}

const isManagedGroup: Test = (_, { isMappedByEks, kind }) => isMappedByEks && isEc2(kind);

/** Managed groups, and the remaining nodes that need the entry that EKS keeps for those groups. */
export function managedRoleSharers(change: Change): Sharing[] {
  const { after, evidence } = change;
  if (after.mode === "API") return [];
  // An entry that no stack declares is the group's own, and AWS does not promise that it outlives the group.
  const hasOwnEntry = (nodeRole: NodeRole) =>
    hasAccessEntry(after, nodeRole) && (evidence.fleet ?? accessEntryOf(after, nodeRole)?.resource);
  return sharings(
    change,
    isManagedGroup,
    (nodes, nodeRole) =>
      remains(nodes) &&
      !isManagedGroup(nodes, nodeRole) &&
      nodeRole.kind !== "auto" &&
      !hasOwnEntry(nodeRole),
  );
}

/** Removed nodes count beside added ones, since they run until the end of the update. */
export function fargateClashes(change: Change): Sharing[] {
  const all = sharings(
    change,
    (_, { kind }) => kind === "fargate",
    (_, { kind }) => isEc2(kind),
  );
  return all.filter(({ one, other }) => one.some(isAdded) || (one.some(remains) && other.some(remains)));
}

export function windowsClashes(change: Change): Sharing[] {
  if (change.after.mode === "API") return [];
  return sharings(
    change,
    (nodes, { kind }) => remains(nodes) && kind === "windows",
    (nodes, { kind }) => remains(nodes) && kind === "linux",
  );
}
