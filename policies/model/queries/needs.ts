// What more evidence a verdict depends on. The pipeline fetches it, and builds the Change again.
import { accessEntryOf } from "../access/access";
import { rolesThatEksUnmaps } from "../change/access-rules";
import { awaitsDeclaration, type Change, switchesToApi } from "../change/change";
import { lostRoles, rolesLostToEks, spoiltUsernames } from "../change/lost-roles";
import type { AccountQuery } from "../cluster/account";
import { gapsIn } from "../effects/coverage";
import { everyoneOn } from "../effects/everyone";
import { lastAdministrators } from "../effects/principals";
import { isAdded, isGuess, isRunning, type NodeRole, remains } from "../nodes/nodes";
import type { Role } from "../nodes/role";
import type { Failure } from "../pulumi/run";
import type { Fields } from "../pulumi/value";
import { isPartial } from "../stack/scope";
import { hidesReplacements, returnsInputs } from "../steps/predict-outputs";
import { accountQueryFor, providerOf } from "./addresses";

export interface LiveQuery {
  /** A Kubernetes provider's inputs: the running program's own, or a kubeconfig from AWS. */
  readonly settings: Fields;
  /** Whether to ask, too, if the identity may write the map. */
  readonly asksRights: boolean;
}

const addsNodes = ({ isMappedByEks, kind, nodes }: NodeRole) =>
  !isMappedByEks && kind !== "auto" && nodes.some(isAdded);

/** Whether the run takes away an access entry, or an administrator's policy, that the map might back. */
function leansOnMap(change: Change): boolean {
  const { before, after } = change;
  if (after.mode !== "API_AND_CONFIG_MAP") return false;
  const losesEntry = before.entries.all.some(
    (entry) => entry.type !== "STANDARD" && !accessEntryOf(after, entry),
  );
  return losesEntry || lastAdministrators(change).length > 0;
}

function dependsOnLiveMap(change: Change): boolean {
  const { map, before, roles } = change;
  if (before.mode === "API") return false;
  if (
    map.steps.some(({ action, after, before: old }) =>
      after ? action !== "same" : action === "delete" && old.isPatch,
    )
  )
    return true;
  if (switchesToApi(change)) return true;
  const isMoved = roles.some(({ nodes }) => nodes.some(({ movedBy }) => movedBy));
  if ((awaitsDeclaration(change) && !isMoved) || (change.cluster.isNew && !map.declaration)) return false;
  return roles.some((role) => addsNodes(role) && !accessEntryOf(change.after, role)) || leansOnMap(change);
}

function settingsFor(change: Change): Fields | undefined {
  const { evidence } = change;
  const provider = providerOf(change);
  if (provider?.hasUnknownTarget) return undefined;
  const settings =
    provider?.inputs ??
    (evidence.account.state === "read" ? { kubeconfig: evidence.account.kubeconfig } : undefined);
  return settings;
}

function liveQueryOf(change: Change): LiveQuery | undefined {
  const { plan, map } = change;
  // Once an update has written, the cluster no longer shows what was there before.
  const isLate =
    plan.run.isUpdate &&
    !isPartial(plan.scope) &&
    map.steps.some(({ action, after }) => after && action !== "same");
  if (isLate || !dependsOnLiveMap(change)) return undefined;
  const settings = settingsFor(change);
  const asksRights = map.steps.some(
    ({ before, after }) => before && after && returnsInputs(before, after) && hidesReplacements(after),
  );
  return settings && { settings, asksRights };
}

/** The roles whose fate the stack alone cannot tell. */
function rolesInDoubt(change: Change): Role[] {
  const { roles, after, cluster } = change;
  const hasNodes = (key: string, test: (nodeRole: NodeRole) => boolean) =>
    roles.some((nodeRole) => nodeRole.role.key === key && test(nodeRole));
  const isCertain = ({ nodes }: NodeRole) =>
    nodes.some((some) => !isGuess(some) && isRunning(some) && remains(some));
  const mayHaveEntries = after.mode !== "CONFIG_MAP" || !cluster.resource;
  const unseenEntryDecides = gapsIn(change).filter(
    ({ standing, nodeRole }) =>
      ["cut-off", "not-live", "access-entry-only", "undecided"].includes(standing) ||
      (standing === "unmapped" && addsNodes(nodeRole)),
  );
  const spoilt = new Set(spoiltUsernames(change).map(({ role }) => role.key));
  const isMapUnseen = after.isMapElsewhere && !providerOf(change) && dependsOnLiveMap(change);
  return [
    ...lostRoles(change).filter(({ role }) => !spoilt.has(role.key) && !hasNodes(role.key, isCertain)),
    ...[...rolesThatEksUnmaps(change), ...rolesLostToEks(change)].filter(
      ({ role }) => !hasNodes(role.key, isCertain),
    ),
    ...(mayHaveEntries
      ? unseenEntryDecides.map(({ nodeRole }) => nodeRole).filter(({ kind }) => kind !== "fargate")
      : []),
    ...(isMapUnseen
      ? roles.filter(
          (nodeRole) =>
            addsNodes(nodeRole) ||
            !accessEntryOf(after, nodeRole) !== !accessEntryOf(change.before, nodeRole),
        )
      : []),
  ].map(({ role }) => role);
}

export function accountQueryOf(change: Change): AccountQuery | undefined {
  const { cluster, after, plan } = change;
  if (cluster.isNew || !plan.run.deployed || plan.scope.of === "audit") return undefined;
  const mayHaveEntries = after.mode !== "CONFIG_MAP" || !cluster.resource;
  if (switchesToApi(change)) return accountQueryFor(change, [], { accessEntriesOf: "everyone" });
  const roles = rolesInDoubt(change);
  const query = roles.length > 0 ? accountQueryFor(change, roles) : undefined;
  if (!mayHaveEntries || lastAdministrators(change).length === 0) return query;
  return query
    ? { ...query, accessEntriesOf: "everyone" }
    : accountQueryFor(change, [], { accessEntriesOf: "everyone" });
}

export interface Needs {
  readonly live?: LiveQuery;
  /** A failure says why AWS, which is needed, cannot be asked. */
  readonly account?: AccountQuery | Failure;
  /** The settings with which to list the cluster's node classes. */
  readonly nodeClasses?: Fields;
}

export function needsOf(change: Change): Needs {
  return { live: liveQueryOf(change), account: accountQueryOf(change) };
}

/** For a command that shows a cluster as it is, rather than judging a run. */
export function everythingAbout(change: Change): Needs {
  const settings = settingsFor(change);
  const roles = everyoneOn(change).flatMap(({ principal }) => principal.role ?? []);
  return {
    live: settings && change.after.mode !== "API" ? { settings, asksRights: false } : undefined,
    account: accountQueryFor(change, roles, { accessEntriesOf: "everyone", wantsRoles: true }),
    nodeClasses: settings,
  };
}
