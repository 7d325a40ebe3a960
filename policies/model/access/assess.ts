// The one answer to "is this access enough?". The rules, the access table, doctor, migrate and audit all ask here.
import { type AuthMap } from "../aws-auth/auth-map";
import {
  defectOf,
  type MappingDefect,
  namesBySession,
  NODE_ENTRIES,
  type NodeKind,
} from "../aws-auth/node-entry";
import { isGuess, type NodeRole } from "../nodes/nodes";
import {
  type Access,
  accessOf,
  type AccessRules,
  groupsOf,
  INTACT,
  isAdministrator,
  type Loss,
  nodeKindOf,
  usernameOf,
} from "./access";
import { AccessEntries, type Principal } from "./access-entries";
import { type AccessEntry, type AccessPolicy, AUTO_NODE_POLICY, grants } from "./access-entry";
import { convert, type Obstacle } from "./conversion";

/** What a principal has to be able to do. An empty one asks only that it can sign in. */
export interface Requirement {
  /** Run nodes of one of these kinds. */
  readonly kinds?: readonly NodeKind[];
  /** The instance profiles through which its machines get the role. */
  readonly profiles?: readonly string[];
  /** The username under which its nodes have registered. */
  readonly registeredAs?: string;
  readonly isAdministrator?: boolean;
  readonly groups?: readonly string[];
  readonly policies?: readonly AccessPolicy[];
}

export type Defect =
  | { readonly is: "role-gone" | "role-remade"; readonly loss?: Loss }
  | { readonly is: "not-trusted"; readonly service: string; readonly loss: Loss }
  | { readonly is: "profile-gone"; readonly profile: string; readonly loss: Loss }
  /** A misspelt mapping has the role's path, or another account. */
  | { readonly is: "no-mapping" | "misspelt-mapping" | "no-access-entry" | "not-administrator" }
  | { readonly is: "entry-refused"; readonly entry: AccessEntry; readonly refusal: Obstacle }
  | { readonly is: "wrong-type"; readonly type: string }
  | { readonly is: "lacks-policy"; readonly policy: string }
  | { readonly is: "renamed"; readonly username: string }
  | MappingDefect;

/** `access` is the link that was judged, which for Fargate may be the mapping beside its access entry. */
export type Assessment = { readonly access: Access } & (
  | { readonly is: "works" }
  | { readonly is: "broken"; readonly defect: Defect }
  /** A value is one that is secret, or that only the update knows. */
  | { readonly is: "unknown"; readonly missing: "live-map" | "value" }
);

export const ADMINISTRATOR: Requirement = { isAdministrator: true };

const policyName = (arn: string) => arn.slice(arn.lastIndexOf("/") + 1);

function covers(held: AccessPolicy, wanted: AccessPolicy): boolean {
  const inScope =
    !wanted.isClusterWide && wanted.namespaces?.every((name) => held.namespaces?.includes(name));
  return held.arn === wanted.arn && (held.isClusterWide || (inScope ?? !wanted.isClusterWide));
}

const mayHoldPolicy = (access: Access) =>
  access.through === "access-entry" &&
  access.entry.policies.some(({ arn, isClusterWide }) => isClusterWide && !arn);

function forNodes(access: Access, kind: NodeKind): Defect | "unknown" | undefined {
  if (access.through === "aws-auth")
    return kind === "auto" ? { is: "no-access-entry" } : defectOf(access.mapping, kind);
  if (access.through !== "access-entry" || access.entry.type === undefined) return "unknown";
  const { type, policies } = access.entry;
  if (!NODE_ENTRIES[kind].accessEntryTypes.includes(type)) return { is: "wrong-type", type };
  if (kind !== "auto" || access.isAssumed || policies.some((policy) => grants(policy, AUTO_NODE_POLICY)))
    return undefined;
  return mayHoldPolicy(access) ? "unknown" : { is: "lacks-policy", policy: AUTO_NODE_POLICY };
}

function forPerson(access: Access, requirement: Requirement): Defect | "unknown" | undefined {
  if (isAdministrator(access)) return undefined;
  const entry = access.through === "access-entry" ? access.entry : undefined;
  const lacking = requirement.policies?.find(
    (wanted) => wanted.arn && !entry?.policies.some((held) => covers(held, wanted)),
  );
  if (mayHoldPolicy(access) && (requirement.isAdministrator ?? lacking)) return "unknown";
  if (requirement.isAdministrator) return { is: "not-administrator" };
  if (lacking?.arn) return { is: "lacks-policy", policy: policyName(lacking.arn) };
  const groups = requirement.groups?.filter((group) => !groupsOf(access).includes(group)) ?? [];
  if (groups.length === 0) return undefined;
  return entry?.hasUnknownGroups ? "unknown" : { is: "lacks-groups", groups };
}

/** What a mapping or an access entry lacks, taken alone. */
function defectOfAccess(access: Access, requirement: Requirement): Defect | "unknown" | undefined {
  if (access.through === "access-entry" && access.entry.isDead) return { is: "role-remade" };
  const { kinds = [], registeredAs } = requirement;
  const defects = kinds.map((kind) => forNodes(access, kind));
  if (defects.length > 0 && defects.every(Boolean)) return defects[0];
  // A kubelet is authorised by its name, so running nodes cannot take another.
  const username = usernameOf(access);
  if (registeredAs && username && namesBySession({ username: registeredAs }) !== namesBySession({ username }))
    return { is: "renamed", username };
  return forPerson(access, requirement);
}

/** Why a principal that has neither a mapping nor an access entry has none. */
function absence(rules: AccessRules, principal: Principal, { kinds }: Requirement): Defect {
  const refused = rules.refused.find(({ entry }) => new AccessEntries([entry]).of(principal));
  if (refused) return { is: "entry-refused", ...refused };
  if (rules.mode === "API" || kinds?.[0] === "auto") return { is: "no-access-entry" };
  const isMisspelt = principal.role && rules.map.spellingsOf(principal.role.key).length > 0;
  return { is: isMisspelt ? "misspelt-mapping" : "no-mapping" };
}

/** Follows the chain: the instance profile, the role, the mapping or access entry, and its policies. */
export function assess(rules: AccessRules, principal: Principal, requirement: Requirement = {}): Assessment {
  const access = accessOf(rules, principal);
  const broken = (defect: Defect): Assessment => ({ is: "broken", access, defect });
  const loss = rules.iam.lossOfRole(principal);
  // A mapping goes by the ARN, and an access entry by the ID.
  if (loss?.is === "gone" || (loss?.is === "renamed" && access.through === "aws-auth"))
    return broken({ is: "role-gone", loss });
  const service = loss?.services?.find((name) =>
    requirement.kinds?.some((kind) => NODE_ENTRIES[kind].services.includes(name)),
  );
  if (loss && service) return broken({ is: "not-trusted", service, loss });
  for (const profile of requirement.profiles ?? []) {
    const lost = rules.iam.lossOfProfile(profile);
    if (lost) return broken({ is: "profile-gone", profile, loss: lost });
  }
  const isAuto = requirement.kinds?.[0] === "auto";
  if (access.through === "unknown" && !isAuto)
    return { is: "unknown", access, missing: rules.isMapElsewhere ? "live-map" : "value" };
  const isAbsent = access.through === "nothing" || access.through === "unknown";
  const defect = isAbsent ? absence(rules, principal, requirement) : defectOfAccess(access, requirement);
  const mayGetEntry = () =>
    rules.mode !== "CONFIG_MAP" &&
    access.through !== "access-entry" &&
    rules.entries.ofUnknownPrincipals.some((entry) => {
      const other = defectOfAccess({ through: "access-entry", entry }, { kinds: requirement.kinds });
      return other === undefined || other === "unknown";
    });
  if (defect === "unknown" || (defect && mayGetEntry())) return { is: "unknown", access, missing: "value" };
  if (defect) return broken(defect.is === "role-remade" ? { ...defect, loss } : defect);
  // Fargate has been seen to refuse pods that have only an access entry, for as long as the cluster reads the map.
  const needsMapping =
    requirement.kinds?.[0] === "fargate" && access.through === "access-entry" && rules.mode !== "API";
  const mapped = needsMapping && assess({ ...rules, mode: "CONFIG_MAP" }, principal, requirement);
  return mapped && mapped.is === "broken" ? mapped : { is: "works", access };
}

export function defectOfAssessment(assessment: Assessment): Defect | undefined {
  return assessment.is === "broken" ? assessment.defect : undefined;
}

/** A cluster that has nothing but one map, to ask what that map would give. */
export function withOnly(map: AuthMap, rules: AccessRules): AccessRules {
  return {
    ...rules,
    mode: "CONFIG_MAP",
    map,
    isMapElsewhere: false,
    fromEks: new Map(),
    iam: INTACT,
    refused: [],
  };
}

/** A mapping that names nodes by session does not show whether they are hybrid ones or in EC2. */
const kindsLike = (kind: NodeKind): NodeKind[] => (kind === "hybrid" ? [kind, "linux"] : [kind]);

export function neededBy({ kind, nodes }: Pick<NodeRole, "kind" | "nodes">): Requirement {
  return {
    kinds: nodes.length > 0 && nodes.every(isGuess) ? kindsLike(kind) : [kind],
    profiles: [...new Set(nodes.flatMap(({ profile }) => profile ?? []))],
  };
}

/** What it takes to lose nothing of an access. */
export function givenBy(access: Access): Requirement {
  const kind = nodeKindOf(access);
  const policies = access.through === "access-entry" ? access.entry.policies : [];
  // Without its policy, an entry of type EC2 is for nodes that are named by instance ID.
  const isPlainEc2 = kind === "auto" && !policies.some((policy) => grants(policy, AUTO_NODE_POLICY));
  if (kind) {
    const kinds: NodeKind[] = access.through === "aws-auth" ? kindsLike(kind) : [isPlainEc2 ? "linux" : kind];
    return { kinds, registeredAs: usernameOf(access) };
  }
  if (isAdministrator(access)) return ADMINISTRATOR;
  const conversion = access.through === "aws-auth" ? convert(access.mapping) : undefined;
  return {
    groups: conversion && "type" in conversion ? conversion.kubernetesGroups : groupsOf(access),
    policies,
  };
}
