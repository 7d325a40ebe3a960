// What more evidence a verdict depends on. The pipeline fetches it, and builds the Change again.
import { accessEntryOf } from "../access/access";
import { awaitsDeclaration, type Change, switchesToApi } from "../change/change";
import { unlinkedRoles } from "../change/iam";
import type { AccountQuery } from "../cluster/account";
import { gapsIn } from "../effects/coverage";
import { lostDeployers, needsCaller } from "../effects/deployer";
import { everyoneOn } from "../effects/everyone";
import { lastAdministrators } from "../effects/principals";
import { leansOnMap, needsNodeClasses, refreshesMap, rolesAtRisk } from "../effects/risks";
import { isAdded, type NodeRole } from "../nodes/nodes";
import type { Role } from "../nodes/role";
import type { Failure } from "../pulumi/run";
import type { Fields } from "../pulumi/value";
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

function dependsOnLiveMap(change: Change): boolean {
  const { map, before, roles } = change;
  if (before.mode === "API") return false;
  if (
    map.steps.some(({ action, after, before: old }) =>
      after ? action !== "same" : action === "delete" && old.isPatch,
    )
  )
    return true;
  if (switchesToApi(change) || (refreshesMap(change) && !change.cluster.isNew)) return true;
  if (before.isMapElsewhere && unlinkedRoles(change.plan, change.cluster).length > 0) return true;
  const isMoved = roles.some(({ nodes }) => nodes.some(({ movedBy }) => movedBy));
  if ((awaitsDeclaration(change) && !isMoved) || (change.cluster.isNew && !map.declaration)) return false;
  return roles.some((role) => addsNodes(role) && !accessEntryOf(change.after, role)) || leansOnMap(change);
}

function settingsFor(change: Change): Fields | undefined {
  const { evidence } = change;
  const provider = providerOf(change);
  if (provider?.hasUnknownTarget) return undefined;
  return (
    provider?.inputs ??
    (evidence.account.state === "read" ? { kubeconfig: evidence.account.kubeconfig } : undefined)
  );
}

function liveQueryOf(change: Change): LiveQuery | undefined {
  const { plan, map } = change;
  // Once an update has written, the cluster no longer shows what was there before.
  const isLate =
    plan.scope.of === "finished-update" && map.steps.some(({ action, after }) => after && action !== "same");
  if (isLate || !dependsOnLiveMap(change)) return undefined;
  const settings = settingsFor(change);
  const asksRights = map.steps.some(
    ({ before, after }) => before && after && returnsInputs(before, after) && hidesReplacements(after),
  );
  return settings && { settings, asksRights };
}

/** The node roles whose fate the stack alone cannot tell. */
function rolesInDoubt(change: Change): Role[] {
  const { roles, before, after } = change;
  const dependsOnEntry = gapsIn(change).filter(
    ({ standing, nodeRole }) =>
      nodeRole.kind !== "fargate" &&
      (["cut-off", "not-live", "access-entry-only", "undecided"].includes(standing) ||
        (standing === "unmapped" && addsNodes(nodeRole))),
  );
  // Without a provider, it takes a kubeconfig from AWS to read the map.
  const isMapUnseen = after.isMapElsewhere && !providerOf(change) && dependsOnLiveMap(change);
  const dependsOnMap = (nodeRole: NodeRole) =>
    addsNodes(nodeRole) || !accessEntryOf(after, nodeRole) !== !accessEntryOf(before, nodeRole);
  return [
    ...rolesAtRisk(change),
    ...(mayHaveEntries(change) ? dependsOnEntry.map(({ nodeRole }) => nodeRole) : []),
    ...(isMapUnseen ? roles.filter(dependsOnMap) : []),
  ].map(({ role }) => role);
}

const mayHaveEntries = ({ after, cluster }: Change) => after.mode !== "CONFIG_MAP" || !cluster.resource;

const mayAsk = ({ cluster, plan }: Change) =>
  !cluster.isNew && !!plan.run.deployed && plan.scope.of !== "audit";

/** What a verdict cannot do without. */
export function questionFor(change: Change): { roles: Role[]; isOfEveryone: boolean } | undefined {
  if (!mayAsk(change)) return undefined;
  const roles = rolesInDoubt(change);
  const losesKeyPeople = () => lastAdministrators(change).length + lostDeployers(change).length > 0;
  const isOfEveryone = switchesToApi(change) || (mayHaveEntries(change) && losesKeyPeople());
  return isOfEveryone || roles.length > 0 ? { roles, isOfEveryone } : undefined;
}

const NO_NAME: Failure = {
  cause: "nothing in this stack says what EKS calls the cluster",
  cure: "Give the Kubernetes provider a kubeconfig whose `exec` block has `--cluster-name`. If it uses the one that `aws eks update-kubeconfig` writes, set its `context` to the cluster's ARN.",
};

/** It also asks what could show a harm that the stack gives no sign of. A run passes without those answers. */
function accountQueryOf(change: Change): AccountQuery | Failure | undefined {
  const { plan, cluster, entries } = change;
  if (!mayAsk(change)) return undefined;
  const needed = questionFor(change);
  const unlinked = unlinkedRoles(plan, cluster).map(({ role }) => role);
  // An update finds out for itself that an entry exists.
  const created = (plan.scope.of === "preview" ? entries.steps : []).flatMap(({ before, after }) =>
    !before && after?.resource && after.arn ? after : [],
  );
  const wantsCaller = needsCaller(change) && lastAdministrators(change).length === 0;
  if (!needed && !wantsCaller && unlinked.length + created.length === 0) return undefined;
  const isOfEveryone = needed?.isOfEveryone === true || created.some(({ role }) => !role);
  const roles = [...(needed?.roles ?? []), ...unlinked, ...created.flatMap(({ role }) => role ?? [])];
  const query = accountQueryFor(change, roles, {
    accessEntriesOf: isOfEveryone ? "everyone" : "roles",
    wantsNodes: needed !== undefined || unlinked.length > 0,
    // Another administrator counts only if its role is there, and a new entry only with its role's own path.
    ...((created.length > 0 || (isOfEveryone && !switchesToApi(change))) && { wantsRoles: true }),
    ...(wantsCaller && { wantsCaller }),
  });
  return query ?? NO_NAME;
}

export interface Needs {
  readonly live?: LiveQuery;
  /** A failure says why AWS, which is needed, cannot be asked. */
  readonly account?: AccountQuery | Failure;
  /** The settings with which to list the cluster's node classes. */
  readonly nodeClasses?: Fields;
}

export function needsOf(change: Change): Needs {
  const nodeClasses = needsNodeClasses(change) ? settingsFor(change) : undefined;
  return { live: liveQueryOf(change), account: accountQueryOf(change), nodeClasses };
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
