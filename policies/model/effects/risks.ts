// What a run takes away, where only evidence from outside the stack can show whether that does harm.
import { accessEntryOf, accessOf, nodeKindOf } from "../access/access";
import type { Principal } from "../access/access-entries";
import { MAP_KEYS } from "../aws-auth/auth-map";
import { type Declaration, keepsLiveValue } from "../aws-auth/declaration";
import { rolesThatEksUnmaps } from "../change/access-rules";
import { type Change, isAudit, keepsMap, overwrites, switchesToApi } from "../change/change";
import { wasAskedOf } from "../change/entries";
import { unlinkedRoles } from "../change/iam";
import { type LostRole, lostRoles, rolesLostToEks, spoiltUsernames } from "../change/lost-roles";
import type { AccountEvidence } from "../cluster/account";
import type { Live, LiveNodeClasses } from "../cluster/live";
import { isGuess, isRunning, type Nodes, remains } from "../nodes/nodes";
import type { Role } from "../nodes/role";
import { groupBy, onceEach } from "../pulumi/group-by";
import type { Failure } from "../pulumi/run";
import type { MapStep } from "../steps/step";
import { gapsIn } from "./coverage";
import { lastAdministrators, seesAllAdministrators } from "./principals";

export type Risk =
  /** `leans-on-map` is the loss of an access entry that a mapping has to make up for. */
  | { readonly is: "overwrite" | "refresh" | "leans-on-map" | "api-switch" }
  | { readonly is: "node-role"; readonly role: Role; readonly mayHaveClasses: boolean }
  | { readonly is: "administrators"; readonly principals: readonly Principal[] };

/** A risk whose evidence is not at hand. There is no failure where no one has tried to read it. */
export interface Doubt {
  readonly risk: Risk;
  /** The warning whose silence accepts it. */
  readonly id: "cluster-unreadable" | "account-unreadable";
  readonly failure?: Failure;
}

/** Whether the run takes away an access entry, or an administrator's policy, that the map might back. */
export function leansOnMap(change: Change): boolean {
  const { before, after } = change;
  if (after.mode !== "API_AND_CONFIG_MAP") return false;
  const losesEntry = before.entries.all.some(
    (entry) => entry.type !== "STANDARD" && !accessEntryOf(after, entry),
  );
  return losesEntry || lastAdministrators(change).length > 0;
}

/** Whether a refresh would have the run write the program's text over any that differs. */
export function refreshesMap({ plan: { run }, map }: Change): boolean {
  const isRewritten = (declaration: Declaration) =>
    !run.spares?.(declaration.resource.urn) &&
    MAP_KEYS.some((key) => declaration.map[key].isPresent && !keepsLiveValue(declaration, key));
  return (
    !!run.refreshes &&
    map.steps.some(({ before, after, isUnseen }) => before && after && !isUnseen && isRewritten(after))
  );
}

/** The API server refuses a create that is not forced, and one after a failed replacement only restores. */
function overwritesOthers(change: Change): boolean {
  const isSafe = ({ action, before, after }: MapStep) =>
    action === "same" ||
    before?.resource.pendingReplacement === true ||
    (action === "create" && !before && !after.isForced);
  return MAP_KEYS.some((key) => overwrites(change, key)) && !change.map.steps.every(isSafe);
}

/** The roles that lose a link of their access, and on which no evidence has shown nodes. */
export function rolesAtRisk(change: Change): Extract<Risk, { is: "node-role" }>[] {
  const { roles, before, plan, cluster, evidence } = change;
  const isCertain = (some: Nodes) => !isGuess(some) && isRunning(some) && remains(some);
  const settled = new Set([
    ...roles.flatMap(({ role, nodes }) => (nodes.some(isCertain) ? role.key : [])),
    ...spoiltUsernames(change).map(({ role }) => role.key),
  ]);
  const unlinked = unlinkedRoles(plan, cluster).flatMap(({ role, hasProfile }): LostRole[] => {
    const access = accessOf(before, { role });
    // What admits it may be in another stack.
    const isHidden =
      access.through === "unknown" ||
      (access.through === "nothing" && before.mode !== "CONFIG_MAP" && !wasAskedOf(evidence, { role }));
    const kind = nodeKindOf(access) ?? (hasProfile && isHidden ? "linux" : undefined);
    return kind ? [{ role, kind }] : [];
  });
  const lost = [...lostRoles(change), ...rolesThatEksUnmaps(change), ...rolesLostToEks(change), ...unlinked];
  return [...groupBy(lost, ({ role }) => role.key).values()]
    .filter(([{ role }]) => !settled.has(role.key))
    .map(([{ role, kind }]) => ({ is: "node-role", role, mayHaveClasses: kind !== "fargate" }));
}

/** Once the mapping is gone, these nodes have only an access entry that EKS should have made. */
function unverifiedRoles(change: Change): Risk[] {
  return gapsIn(change)
    .filter(({ standing, nodeRole }) => standing === "access-entry-only" && nodeRole.kind !== "fargate")
    .map(({ nodeRole: { role } }) => ({ is: "node-role", role, mayHaveClasses: false }));
}

function mapRisk(change: Change): Risk[] {
  if (switchesToApi(change)) return [{ is: "api-switch" }];
  if (!keepsMap(change)) return [];
  if (overwritesOthers(change)) return [{ is: "overwrite" }];
  if (refreshesMap(change)) return [{ is: "refresh" }];
  return leansOnMap(change) ? [{ is: "leans-on-map" }] : [];
}

/** Safe is proved, never presumed: each of these stops the run, unless its warning is silenced. */
export const doubtsIn = onceEach((change: Change): Doubt[] => {
  const { live, account, nodeClasses } = change.evidence;
  if (change.cluster.isNew || isAudit(change)) return [];
  const unless = (
    evidence: Live | AccountEvidence | LiveNodeClasses,
    id: Doubt["id"],
    risks: () => Risk[],
  ) => {
    const failure = evidence.state === "unreadable" ? evidence.failure : undefined;
    return failure || evidence.state === "unread" ? risks().map((risk) => ({ risk, id, failure })) : [];
  };
  const principals = seesAllAdministrators(change) ? [] : lastAdministrators(change);
  const ofAdministrators: Risk[] = principals.length > 0 ? [{ is: "administrators", principals }] : [];
  return [
    ...unless(live, "cluster-unreadable", () =>
      account.state === "read" && principals.length > 0 ? ofAdministrators : mapRisk(change),
    ),
    ...unless(account, "account-unreadable", () => [
      ...(switchesToApi(change) ? [{ is: "api-switch" } as const] : []),
      ...rolesAtRisk(change),
      ...unverifiedRoles(change),
      ...ofAdministrators,
    ]),
    ...unless(nodeClasses, "cluster-unreadable", () =>
      needsNodeClasses(change) ? rolesAtRisk(change).filter((risk) => risk.mayHaveClasses) : [],
    ),
  ];
});

/** A pool at zero shows only in the cluster, which is asked once AWS has shown no nodes. */
export function needsNodeClasses(change: Change): boolean {
  return change.evidence.account.state === "read" && rolesAtRisk(change).some((risk) => risk.mayHaveClasses);
}
