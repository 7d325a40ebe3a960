// Roles that a run brings in, and the nodes that it moves to them.
import { isNodeEntry } from "../aws-auth/node-entry";
import type { Change } from "../change/change";
import { isAdded, type NodeRole, remains, resourceOf } from "../nodes/nodes";
import type { Role } from "../nodes/role";
import { hasGivenName, physicalNameOf } from "../pulumi/inventory";
import { keyOf, type Resource } from "../pulumi/resource";

/** A role that has only just been registered has no ARN to be found by. */
export function roleResourceOf({ plan }: Change, role: Role | undefined): Resource | undefined {
  const [named] = plan.after.inventory.named("role", role?.name);
  return named ?? (role?.name === undefined ? role?.resource : undefined);
}

/** Created or replaced by this run. Without the state, any role whose name Pulumi makes up may be. */
export function isNewRole({ plan }: Change, resource: Resource): boolean {
  if (!plan.run.deployed) return !hasGivenName(resource) && physicalNameOf(resource) !== undefined;
  const old = plan.before.inventory.withKey(keyOf(resource));
  return !old || physicalNameOf(old) !== physicalNameOf(resource);
}

/** Pulumi makes up another name for a new role in each preview, and again in the update. */
export function hasUnsettledName(change: Change, resource: Resource): boolean {
  return isNewRole(change, resource) && !hasGivenName(resource);
}

/** A move of deployed nodes from one role to another. */
export interface Rotation {
  /** The resource whose change makes the move, where it has been seen. */
  readonly through?: Resource;
}

export function rotationTo({ nodes }: NodeRole): Rotation | undefined {
  const through = nodes.find(({ movedBy }) => movedBy)?.movedBy;
  return through && { through };
}

/** Before the nodes have been registered, all that shows is a node entry that takes the place of theirs. */
export function rotationFrom({ roles, map }: Change, { role, kind, nodes }: NodeRole): Rotation | undefined {
  const leaving = nodes.filter((some) => !remains(some)).flatMap((some) => resourceOf(some) ?? []);
  const moved = roles
    .filter((other) => other.role.key !== role.key && other.kind === kind)
    .flatMap((other) => other.nodes.filter(isAdded))
    .find((some) => leaving.some(({ urn }) => urn === resourceOf(some)?.urn));
  if (moved) return { through: moved.movedBy ?? resourceOf(moved) };
  const isSwapped =
    map.deployed.spellingsOf(role.key).length > 0 &&
    map.declared.usable.some((entry) => isNodeEntry(entry) && !map.deployed.entryFor(entry.arn));
  return isSwapped && nodes.some(({ isUnseen }) => isUnseen) ? {} : undefined;
}
