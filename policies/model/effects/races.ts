// Steps that are harmless only in one order, which nothing in the program fixes. An update stops if it
// meets them in the other, so a preview has to say so.
import { accessEntryOf, accessOf, isAdministrator } from "../access/access";
import type { Principal } from "../access/access-entries";
import { isAdminPolicy } from "../access/access-entry";
import { assess } from "../access/assess";
import { MASTERS } from "../aws-auth/auth-map";
import { type Change, overwrites } from "../change/change";
import { keyOf, type Resource } from "../pulumi/resource";
import { administrators } from "./principals";

export interface Race {
  readonly first: Resource;
  readonly second: Resource;
  /** The second step moves nodes to another role. */
  readonly movesNodes?: boolean;
}

/** Deployed nodes move to a role that the same run admits. */
function ofMovedNodes(change: Change): Race[] {
  const { before, after, map, roles } = change;
  return roles.flatMap((nodeRole) => {
    const second = nodeRole.nodes.find(({ movedBy }) => movedBy)?.movedBy;
    const first =
      accessEntryOf(after, nodeRole)?.resource ??
      (overwrites(change, "mapRoles") ? map.declaration?.resource : undefined);
    const [old, next] = [before, after].map(
      (rules) => assess(rules, nodeRole, { kinds: [nodeRole.kind] }).is,
    );
    return first && second && old !== "works" && next !== "broken" ? { first, second, movesNodes: true } : [];
  });
}

/** The resource whose write takes an administrator's rights. There is none where a deletion does, which comes last. */
function takerOf({ before, after, map, plan }: Change, principal: Principal): Resource | undefined {
  const old = accessOf(before, principal);
  if (old.through === "aws-auth") {
    const isKept = after.map.entryFor(old.mapping.arn)?.groups.includes(MASTERS);
    return isKept || map.sent.size === 0 ? undefined : map.declaration?.resource;
  }
  if (old.through !== "access-entry" || isAdministrator(accessOf(after, principal))) return undefined;
  const holder = old.entry.policies.find(isAdminPolicy)?.resource;
  return holder && plan.after.inventory.withKey(keyOf(holder));
}

/** Writes take the rights of every administrator, and another arrives through another resource. */
function ofAdministrators(change: Change): Race[] {
  const { before, after, map, plan } = change;
  const takers = administrators(before).map((principal) => takerOf(change, principal));
  const [second] = takers;
  if (!second || takers.includes(undefined)) return [];
  const arrivals = administrators(after).flatMap((principal) => {
    const policies = accessEntryOf(after, principal)?.policies.filter(isAdminPolicy);
    return policies?.flatMap(({ resource }) => resource ?? []) ?? map.declaration?.resource ?? [];
  });
  const isOrdered = arrivals.some(
    (first) => first.urn === second.urn || plan.after.inventory.precedes(first, second),
  );
  return isOrdered ? [] : arrivals.slice(0, 1).map((first) => ({ first, second }));
}

export function racesIn(change: Change): Race[] {
  const { plan, cluster } = change;
  if (plan.scope.of !== "preview" || cluster.isNew) return [];
  const unordered = ofMovedNodes(change).filter(
    ({ first, second }) => !plan.after.inventory.precedes(first, second),
  );
  return [...unordered, ...ofAdministrators(change)];
}
