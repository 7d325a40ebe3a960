// Everyone who gets into a cluster or is meant to, and how each stands.
import { accessEntryOf, type AccessRules, mappingOf, principalsIn, principalWithArn } from "../access/access";
import type { Principal } from "../access/access-entries";
import type { AccessEntry } from "../access/access-entry";
import { assess, type Assessment, givenBy, neededBy, type Requirement } from "../access/assess";
import type { Entry } from "../aws-auth/auth-map";
import { isEc2 } from "../aws-auth/node-entry";
import type { Change } from "../change/change";
import { principalKey, whyNeverMatches, withoutPath } from "../cluster/arn";
import { modeOf } from "../cluster/cluster";
import type { NodeRole } from "../nodes/nodes";
import { arnOf } from "../nodes/role";
import { groupBy } from "../pulumi/group-by";

/** One principal, with what the program and its nodes ask of it. */
export interface Holder {
  readonly principal: Principal;
  readonly nodeRoles: readonly NodeRole[];
  /** The program's mapping. An ARN that it wrote with a path is given without. */
  readonly declared?: Entry;
  readonly declaredEntry?: AccessEntry;
}

/** A program in API mode means nothing by its map. */
function declaredMappings({ map, cluster, after }: Change): Map<string, Entry> {
  const isIgnored = after.mode === "API" && (!cluster.resource || modeOf(cluster.resource) === "API");
  const meant = map.declared.entries.map((entry) => ({ ...entry, arn: withoutPath(entry.arn) }));
  const all = isIgnored ? [] : [...meant.filter(({ arn }) => !whyNeverMatches(arn)), ...map.declared.usable];
  return new Map(all.map((entry) => [principalKey(entry.arn), entry]));
}

/** Node roles come first. `others` are the ARNs of further principals, such as required ones. */
export function everyoneOn(change: Change, others: readonly string[] = []): Holder[] {
  const { before, after, map, entries } = change;
  const declared = declaredMappings(change);
  // A role that is known by name alone takes its ARN from a mapping.
  const ofNodes = change.roles.map(({ role }): Principal => {
    const mapped = () =>
      [before.map, after.map, map.declared].flatMap((some) => mappingOf(some, { role }) ?? []);
    return { role, arn: arnOf(role, after.account) ?? mapped()[0]?.arn };
  });
  const all = [
    ...ofNodes,
    ...[before, after].flatMap(principalsIn),
    ...entries.declared.all.map(({ arn, role, key }) => ({ arn, role, key })),
    ...[...[...declared.values()].map(({ arn }) => arn), ...others].map(principalWithArn),
  ];
  // A role that is being made again has no ARN yet.
  const keyOf = ({ role, arn = role && arnOf(role, after.account), key }: Principal) =>
    arn ? principalKey(arn) : String(role?.key ?? key);
  const nodeRoles = groupBy(change.roles.entries(), ([i]) => keyOf(ofNodes[i] ?? {}));
  return [...groupBy(all, keyOf)].map(([key, [principal]]) => ({
    principal,
    nodeRoles: nodeRoles.get(key)?.map(([, nodeRole]) => nodeRole) ?? [],
    declared: declared.get(key),
    declaredEntry: entries.declared.of(principal),
  }));
}

/** What its nodes need, and what the program, or a mapping that an access entry overrides, means it to have. */
function requirementsOf(rules: AccessRules, holder: Holder): Requirement[] {
  const { principal, nodeRoles, declared, declaredEntry } = holder;
  const isOverridden = rules.mode !== "API" && accessEntryOf(rules, principal) !== undefined;
  const mappings = [declared, isOverridden ? mappingOf(rules.map, principal, rules.account) : undefined];
  const meant = [
    ...(declaredEntry && rules.mode !== "CONFIG_MAP"
      ? [givenBy({ through: "access-entry", entry: declaredEntry })]
      : []),
    ...mappings.flatMap((mapping) => (mapping ? givenBy({ through: "aws-auth", mapping }) : [])),
  ];
  if (isOverridden)
    return [...nodeRoles.map(neededBy), ...meant.filter(({ kinds }) => kinds ?? !nodeRoles[0])];
  // Where no nodes are seen, nothing shows under which name they have registered.
  if (nodeRoles.length === 0) return meant.map((one) => ({ ...one, registeredAs: undefined }));
  // The nodes show best what their role needs, but not always that they run Windows, nor what they are called.
  const ofEc2 = nodeRoles.some(({ kind }) => isEc2(kind))
    ? meant.filter(({ kinds }) => kinds?.every(isEc2))
    : [];
  return [...nodeRoles.map(neededBy), ...ofEc2];
}

/** The worst that any of its requirements gives. */
export function assessHolder(rules: AccessRules, holder: Holder): Assessment {
  const all = requirementsOf(rules, holder).map((one) => assess(rules, holder.principal, one));
  const worst = all.find(({ is }) => is === "broken") ?? all.find(({ is }) => is === "unknown");
  return worst ?? assess(rules, holder.principal);
}
