// Where each principal of a deployed cluster stands on the way from aws-auth to access entries.
import { accessEntryOf, mappingOf, principalWithArn } from "../../policies/model/access/access";
import type { Principal } from "../../policies/model/access/access-entries";
import type { AccessEntry } from "../../policies/model/access/access-entry";
import { type Assessment, type Defect, defectOfAssessment } from "../../policies/model/access/assess";
import { type AccessEntrySpec, convert, type Obstacle } from "../../policies/model/access/conversion";
import type { Entry } from "../../policies/model/aws-auth/auth-map";
import { keepsLiveValue } from "../../policies/model/aws-auth/declaration";
import { kindOfEntry, NODE_ENTRIES } from "../../policies/model/aws-auth/node-entry";
import type { Change } from "../../policies/model/change/change";
import { samePrincipal, withoutPath } from "../../policies/model/cluster/arn";
import { assessHolder, everyoneOn, type Holder } from "../../policies/model/effects/everyone";

/** Why a principal cannot move. */
export type Hindrance =
  /** With drift, the cluster gives less than the program declares, and either may be what is wanted. */
  | { readonly by: "defect" | "drift"; readonly defect: Defect; readonly hasEntry: boolean }
  | { readonly by: "conversion"; readonly obstacle: Obstacle }
  | { readonly by: "unknown-entry" };

type Status =
  | { readonly is: "to-move"; readonly spec: AccessEntrySpec }
  | { readonly is: "moved"; readonly entry: AccessEntry }
  /** EKS makes its access entry, and no evidence shows that it has. */
  | { readonly is: "left-to-eks" }
  /** Its role is gone, so its mapping admits no one, and EKS would refuse it an access entry. */
  | { readonly is: "obsolete" }
  | { readonly is: "stuck"; readonly hindrance: Hindrance };

export interface Mover extends Holder {
  /** The one that the cluster has. */
  readonly mapping?: Entry;
}

export type Move = Mover & Status;

const stuck = (hindrance: Hindrance): Status => ({ is: "stuck", hindrance });

/** A map often holds a role's ARN with its path too, which never matches but is what an access entry takes. */
function withPath({ after }: Change, principal: Principal): Principal {
  const { arn, role } = principal;
  if (!arn || !role || withoutPath(arn) !== arn) return principal;
  const spelling = after.map
    .spellingsOf(role.key)
    .find((other) => withoutPath(other.arn) !== other.arn && samePrincipal(other.arn, arn));
  return spelling ? principalWithArn(spelling.arn) : principal;
}

function moverOf(change: Change, holder: Holder): Mover {
  const { after, map } = change;
  const { principal, nodeRoles, declared } = holder;
  const isInForce = ({ arn, key }: Entry) =>
    map.declared.entryFor(arn) && !map.steps.some((step) => step.after && keepsLiveValue(step.after, key));
  return {
    ...holder,
    principal: withPath(change, principal),
    // Auto Mode has never used the map.
    nodeRoles: nodeRoles.filter(({ kind }) => kind !== "auto"),
    declared: declared && isInForce(declared) ? declared : undefined,
    mapping: mappingOf(after.map, principal, after.account),
  };
}

/** For a principal that has no access entry yet. */
function statusWithoutEntry({ after, evidence }: Change, mover: Mover, now: Assessment): Status | undefined {
  const { mapping, nodeRoles } = mover;
  if (!mapping && nodeRoles.length === 0) return undefined;
  const kinds = nodeRoles.map(({ kind }) => kind);
  const spec = mapping && convert(mapping, { account: after.account, kinds });
  if (spec && "obstacle" in spec) return stuck({ by: "conversion", obstacle: spec });

  const isSeen = evidence.account.state === "read";
  const isOfEks =
    nodeRoles.some(({ isMappedByEks }) => isMappedByEks) || (!isSeen && spec?.type === "FARGATE_LINUX");
  if (isOfEks && (!isSeen || after.mode === "CONFIG_MAP")) return { is: "left-to-eks" };
  if (now.is === "broken" && !isOfEks) return stuck({ by: "defect", defect: now.defect, hasEntry: false });
  const kind = kinds.includes("windows") ? "windows" : (kinds[0] ?? "linux");
  return {
    is: "to-move",
    spec: spec && now.is === "works" ? spec : { type: NODE_ENTRIES[kind].accessEntryTypes[0] },
  };
}

function statusOf(change: Change, mover: Mover): Status | undefined {
  const { after } = change;
  const { principal, nodeRoles, declaredEntry } = mover;
  const entry = accessEntryOf(after, principal);
  const hasEntry = entry !== undefined;
  // Fargate may be broken for want of a mapping beside its entry, which the switch itself mends.
  const defectIn = (assessment: Assessment) =>
    hasEntry && assessment.access.through !== "access-entry" ? undefined : defectOfAssessment(assessment);
  const now = assessHolder(after, { principal, nodeRoles });
  const defect = defectIn(now);
  if (defect?.is === "role-gone" && nodeRoles.length === 0) return { is: "obsolete" };
  if (defect && (hasEntry || "loss" in defect)) return stuck({ by: "defect", defect, hasEntry });
  if (declaredEntry && !entry && after.mode !== "CONFIG_MAP")
    return stuck({ by: "drift", defect: { is: "no-access-entry" }, hasEntry });

  const isDeclared = hasEntry || (nodeRoles.length === 0 && mover.declared !== undefined);
  const drift = isDeclared && defectIn(assessHolder(after, mover));
  if (drift) return stuck({ by: "drift", defect: drift, hasEntry });
  if (!entry) return statusWithoutEntry(change, mover, now);
  return now.is === "unknown" ? stuck({ by: "unknown-entry" }) : { is: "moved", entry };
}

/** One move for everyone who gets in or is meant to, in the order of the map. */
export function movesIn(change: Change): Move[] {
  const places = new Map(change.after.map.usable.map(({ arn }, i) => [arn, i]));
  const placeOf = ({ mapping }: Mover) => (mapping && places.get(mapping.arn)) ?? places.size;
  return everyoneOn(change)
    .map((holder) => moverOf(change, holder))
    .sort((a, b) => placeOf(a) - placeOf(b))
    .flatMap((mover) => {
      const status = statusOf(change, mover);
      return status ? { ...mover, ...status } : [];
    });
}

/** Fargate has been seen to refuse pods that have only an access entry, for as long as the cluster reads the map. */
export function isFargate({ mapping, nodeRoles }: Mover): boolean {
  return (
    nodeRoles.some(({ kind }) => kind === "fargate") || (!!mapping && kindOfEntry(mapping) === "fargate")
  );
}
