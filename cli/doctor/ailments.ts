// What keeps one principal out of a cluster at this moment.
import {
  type Access,
  type AccessRules,
  groupsOf,
  isAdministrator,
  isBare,
  mappingOf,
} from "../../policies/model/access/access";
import type { Principal } from "../../policies/model/access/access-entries";
import type { AccessEntry } from "../../policies/model/access/access-entry";
import { serves } from "../../policies/model/access/shortfall";
import { type Entry, MASTERS } from "../../policies/model/aws-auth/auth-map";
import { isEc2, kindOfEntry, namesBySession, type NodeKind } from "../../policies/model/aws-auth/node-entry";
import type { NodeRole } from "../../policies/model/nodes/nodes";

export type Ailment =
  /** Neither a mapping nor an access entry, or only a mapping for Auto Mode nodes, which cannot use one. */
  | "no-entry"
  /** A mapping that its nodes cannot use. */
  | "broken-mapping"
  /** A mapping that lacks groups which the program gives it. */
  | "reduced-mapping"
  /** An access entry that gives less than the principal needs, and hides any mapping. */
  | "wrong-access-entry"
  /** Fargate and EC2 nodes need different usernames, so no entry suits both. */
  | "shared-with-fargate";

export interface Standing {
  readonly principal: Principal;
  readonly nodeRoles: readonly NodeRole[];
  /** What the program means it to have. An ARN that it wrote with a path is given without. */
  readonly declared?: Entry;
  readonly declaredEntry?: AccessEntry;
  readonly access: Access;
  readonly ailment?: Ailment;
}

export const hasNodes = ({ nodeRoles }: Standing, wanted: NodeKind) =>
  nodeRoles.some(({ kind }) => kind === wanted);

/** Whether nodes depend on the mapping. Fargate has been seen to, for as long as the cluster reads the map. */
export function needsMapping(standing: Standing): boolean {
  const { access } = standing;
  if (hasNodes(standing, "auto")) return false;
  const hasEntry = access.through === "access-entry" && !access.isAssumed;
  return !hasEntry || hasNodes(standing, "fargate");
}

/** This holds for a role with no entry too, which no repair can then make whole. */
export function isSharedWithFargate(standing: Standing): boolean {
  return hasNodes(standing, "fargate") && standing.nodeRoles.some(({ kind }) => isEc2(kind));
}

/** Whether what is missing is an access entry, so that the map is not to blame. */
export function lacksAccessEntry(standing: Standing, { mode }: AccessRules): boolean {
  const { access, declared, declaredEntry } = standing;
  if (access.through === "access-entry") return false;
  return (
    mode === "API" ||
    hasNodes(standing, "auto") ||
    (declaredEntry !== undefined && !declared && access.through === "nothing")
  );
}

function nodeAilment(standing: Standing, now: AccessRules): Ailment | undefined {
  const { principal, nodeRoles, declared, access } = standing;
  // An entry that names nodes by session does not show whether they are hybrid ones or in EC2.
  const meant = declared && kindOfEntry(declared);
  const kinds = nodeRoles.length > 0 ? nodeRoles.map(({ kind }) => kind) : meant ? [meant] : [];
  const fails = kinds.some(
    (kind) =>
      serves(access, kind) === false && !(kind === "hybrid" && !nodeRoles.length && serves(access, "linux")),
  );
  if (isSharedWithFargate(standing)) return "shared-with-fargate";
  if (access.through === "aws-auth") {
    if (hasNodes(standing, "auto")) return "no-entry";
    const isRenamed = kinds.some(isEc2) && meant && isEc2(meant) && namesBySession(access.mapping);
    return fails || isRenamed ? "broken-mapping" : undefined;
  }
  if (fails) return "wrong-access-entry";
  if (!hasNodes(standing, "fargate") || now.mode === "API") return undefined;
  const mapping = mappingOf(now.map, principal, now.account);
  if (!mapping) return "no-entry";
  return serves({ through: "aws-auth", mapping }, "fargate") ? undefined : "broken-mapping";
}

function personAilment({ declared, declaredEntry, access }: Standing): Ailment | undefined {
  const lacksGroup = (groups: readonly string[]) => groups.some((group) => !groupsOf(access).includes(group));
  if (access.through !== "access-entry")
    return declared && lacksGroup(declared.groups) ? "reduced-mapping" : undefined;
  const { policies } = access.entry;
  // A policy whose ARN is secret or unknown cannot be compared.
  const lacksPolicy = declaredEntry?.policies.some(
    ({ arn }) => arn && !policies.some((own) => own.arn === arn),
  );
  const isLess = declaredEntry
    ? lacksPolicy === true || lacksGroup(declaredEntry.groups)
    : declared?.groups.includes(MASTERS) && !isAdministrator(access) && access.entry.groups.length === 0;
  return isLess || (isBare(access) && declared?.groups.length) ? "wrong-access-entry" : undefined;
}

export function ailmentOf(standing: Standing, now: AccessRules, isRequired: boolean): Ailment | undefined {
  const { nodeRoles, declared, declaredEntry, access } = standing;
  const isNodes = nodeRoles.length > 0 || (declared !== undefined && kindOfEntry(declared) !== undefined);
  if (access.through === "unknown") return undefined;
  if (access.through === "nothing")
    return isNodes || declared || declaredEntry || isRequired ? "no-entry" : undefined;
  return isNodes ? nodeAilment(standing, now) : personAilment(standing);
}
