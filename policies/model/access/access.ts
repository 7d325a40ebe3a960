// What a cluster holds for a principal. Whether that is enough is for assess.ts to say.
import { type AuthMap, type Entry, MASTERS } from "../aws-auth/auth-map";
import { kindOfAccessEntry, kindOfEntry, NODE_ENTRIES, type NodeKind } from "../aws-auth/node-entry";
import { type Account, principalKey, whyNeverMatches } from "../cluster/arn";
import type { Mode } from "../cluster/cluster";
import { arnOf, roleWithArn } from "../nodes/role";
import type { Resource } from "../pulumi/resource";
import { type AccessEntries, type Principal } from "./access-entries";
import { type AccessEntry, isAdminPolicy } from "./access-entry";
import type { Obstacle } from "./conversion";

/** How a principal gets in. `isAssumed` marks what EKS makes itself, where the evidence does not show it. */
export type Access =
  | { readonly through: "access-entry"; readonly entry: AccessEntry; readonly isAssumed?: true }
  | { readonly through: "aws-auth"; readonly mapping: Entry; readonly isAssumed?: true }
  | { readonly through: "nothing" | "unknown" };

/** An IAM role, user or instance profile that is gone, is another one of the same name, has another ARN, or can no longer be assumed. */
export interface Loss {
  readonly is: "gone" | "remade" | "renamed" | "distrusts";
  /** The services that its trust policy stops naming. */
  readonly services?: readonly string[];
  /** The deployed resource, where the run does this to it. */
  readonly resource?: Resource;
  /** Where the run replaces it: what takes its place, and whether only after it is deleted. */
  readonly successor?: Resource;
  readonly deletesFirst?: boolean;
}

/** What is known to be amiss in IAM. */
export interface Iam {
  readonly lossOfRole: (principal: Principal) => Loss | undefined;
  readonly lossOfProfile: (name: string) => Loss | undefined;
}

export const INTACT: Iam = { lossOfRole: () => undefined, lossOfProfile: () => undefined };

/** All that decides access to one cluster, at one moment. */
export interface AccessRules {
  readonly mode: Mode;
  readonly map: AuthMap;
  /** The map is not this stack's, and has not been read. */
  readonly isMapElsewhere: boolean;
  readonly entries: AccessEntries;
  /** Those that the run tries to write, and EKS refuses. */
  readonly refused: readonly { readonly entry: AccessEntry; readonly refusal: Obstacle }[];
  readonly iam: Iam;
  /** What EKS is taken to have given the roles of managed groups and Fargate profiles, by role. */
  readonly fromEks: ReadonlyMap<string, Access>;
  readonly account?: Account;
}

/** The entry that a principal has in a map, whether or not the cluster uses it. */
export function mappingOf(map: AuthMap, { arn, role }: Principal, account?: Account): Entry | undefined {
  const known = arn ?? (role && arnOf(role, account));
  if (known) return map.entryFor(known);
  return role && map.spellingsOf(role.key).find((entry) => !whyNeverMatches(entry.arn));
}

export function accessEntryOf({ mode, entries }: AccessRules, principal: Principal): AccessEntry | undefined {
  return mode === "CONFIG_MAP" ? undefined : entries.of(principal);
}

/** Its access entry with its policies if it has one, else its mapping. */
export function accessOf(rules: AccessRules, principal: Principal): Access {
  const entry = accessEntryOf(rules, principal);
  if (entry) return { through: "access-entry", entry };
  const { role } = principal;
  const assumed = role && rules.fromEks.get(role.key);
  if (rules.mode === "API") return assumed ?? { through: "nothing" };
  const mapping = mappingOf(rules.map, principal, rules.account);
  if (mapping) return { through: "aws-auth", mapping };
  if (!(role ? rules.map.mapRoles : rules.map).isKnown) return { through: "unknown" };
  return assumed ?? { through: rules.isMapElsewhere ? "unknown" : "nothing" };
}

export function principalWithArn(arn: string): Principal & { readonly arn: string } {
  return { arn, role: roleWithArn(arn) };
}

/** Everyone that the map or an access entry names. */
export function principalsIn({ mode, map, entries }: AccessRules): Principal[] {
  const mapped = mode === "API" ? [] : map.usable.map(({ arn }) => principalWithArn(arn));
  const granted = mode === "CONFIG_MAP" ? [] : entries.all.map(({ arn, role, key }) => ({ arn, role, key }));
  const keyed = [...mapped, ...granted].map(
    (p: Principal) => [p.arn ? principalKey(p.arn) : p.key, p] as const,
  );
  return [...new Map(keyed).values()];
}

export function isAdministrator(access: Access): boolean {
  if (access.through === "aws-auth") return access.mapping.groups.includes(MASTERS);
  return access.through === "access-entry" && access.entry.policies.some(isAdminPolicy);
}

export function groupsOf(access: Access): readonly string[] {
  if (access.through === "aws-auth") return access.mapping.groups;
  return access.through === "access-entry" ? access.entry.groups : [];
}

/** The nodes that this access is meant for, if it works for any. */
export function nodeKindOf(access: Access): NodeKind | undefined {
  if (access.through === "aws-auth") return kindOfEntry(access.mapping);
  return access.through === "access-entry" ? kindOfAccessEntry(access.entry.type) : undefined;
}

export function usernameOf(access: Access): string | undefined {
  if (access.through === "aws-auth") return access.mapping.username;
  if (access.through !== "access-entry") return undefined;
  const kind = nodeKindOf(access);
  return kind ? NODE_ENTRIES[kind].username : access.entry.username;
}

/** It lets its holder sign in, with no group and no policy. */
export function isBare(access: Access): boolean {
  if (access.through !== "access-entry")
    return access.through === "aws-auth" && access.mapping.groups.length === 0;
  const { type, groups, hasUnknownGroups, policies } = access.entry;
  return type === "STANDARD" && !hasUnknownGroups && groups.length + policies.length === 0;
}
