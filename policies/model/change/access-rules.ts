// Who gets into a cluster before a run, after its writes, and at its very end.
import type { Access, AccessRules, Iam } from "../access/access";
import { EMPTY_MAP } from "../aws-auth/auth-map";
import { isEc2, NODE_ENTRIES, requiredEntry } from "../aws-auth/node-entry";
import { type Cluster, furthestMode, type Mode, modeOf } from "../cluster/cluster";
import { isAdded, isRunning, type NodeRole, type Nodes, remains } from "../nodes/nodes";
import { arnOf } from "../nodes/role";
import { groupBy } from "../pulumi/group-by";
import type { Resource } from "../pulumi/resource";
import type { Plan } from "../stack/plan";
import { type Change, isAudit, isLeftDeleted } from "./change";
import { type EntryChange, wasAskedOf } from "./entries";
import type { Evidence } from "./evidence";
import { type MapChange, writtenMap } from "./map-change";

/** `deployed` is absent for a new cluster, and for another stack's. */
export function modesOf(
  plan: Plan,
  cluster: Cluster,
  deployed: Resource | undefined,
  evidence: Evidence,
): [Mode, Mode] {
  const elsewhere = [evidence.account.state === "read" && evidence.account.mode, evidence.fleet?.mode];
  if (!cluster.resource) {
    // Access entries cannot exist in CONFIG_MAP mode, which tells the mode of another stack's cluster.
    const hasEntries = [plan.before, plan.after].some((stack) => stack.clustersWithEntries.has(cluster.key));
    const mode = furthestMode([...elsewhere, hasEntries && "API_AND_CONFIG_MAP"]);
    return [mode, mode];
  }
  const own = furthestMode([modeOf(deployed), modeOf(cluster.resource)]);
  const actual = furthestMode([own, ...elsewhere]);
  return [deployed && actual === own ? modeOf(deployed) : actual, actual];
}

export function rulesAround(
  cluster: Cluster,
  map: MapChange,
  modes: [Mode, Mode],
  entries: EntryChange,
  iam: [Iam, Iam],
): [AccessRules, AccessRules] {
  const { observed, deployed, declared, steps } = map;
  const isMapElsewhere = !observed && !deployed.mapRoles.isPresent && !declared.mapRoles.isPresent;
  const isHalfReplaced = steps.some(({ before }) => before?.resource.pendingReplacement && !before.isPatch);
  const common = { isMapElsewhere, fromEks: new Map<string, Access>(), account: cluster.identity.account };
  return [
    {
      ...common,
      mode: modes[0],
      entries: entries.before,
      refused: [],
      iam: iam[0],
      map: observed ?? (isHalfReplaced ? EMPTY_MAP : deployed),
    },
    {
      ...common,
      mode: modes[1],
      entries: entries.after,
      refused: entries.refused,
      iam: iam[1],
      map: writtenMap(map),
    },
  ];
}

/** What EKS has given the roles of these nodes, where no evidence shows whether it has. */
function madeByEks(
  change: Change,
  rules: AccessRules,
  exists: (nodes: Nodes) => boolean,
  isMapped: (nodes: Nodes) => boolean,
): Map<string, Access> {
  const { account } = change.evidence;
  const accessFor = ({ role, kind, isMappedByEks, nodes }: NodeRole): Access | undefined => {
    const wasChecked =
      account.state === "read" && account.mode !== "CONFIG_MAP" && wasAskedOf(change.evidence, { role });
    // A principal has one entry at most, so EKS has none of its own behind the stack's.
    const isOwn = change.before.entries.of({ role }) !== undefined;
    // Fargate has been seen to need its mapping for as long as the cluster reads the map.
    const usesEntry = rules.mode === "API" || (rules.mode !== "CONFIG_MAP" && kind !== "fargate");
    const hasEntry = nodes.some(
      (some) => (isMappedByEks || some.isBuiltInPool) && exists(some) && (isAdded(some) || !wasChecked),
    );
    if (usesEntry && hasEntry && !isOwn) {
      const entry = {
        key: role.key,
        role,
        type: NODE_ENTRIES[kind].accessEntryTypes[0],
        groups: [],
        policies: [],
      };
      return { through: "access-entry", entry, isAssumed: true };
    }
    if (!isMappedByEks || rules.mode === "API" || !nodes.some(isMapped)) return undefined;
    const mapping = { ...requiredEntry(kind, arnOf(role, rules.account) ?? ""), key: "mapRoles" } as const;
    return { through: "aws-auth", mapping, isAssumed: true };
  };
  return new Map(
    change.roles.flatMap((nodeRole) => {
      const access = accessFor(nodeRole);
      return access ? [[nodeRole.role.key, access]] : [];
    }),
  );
}

export function withEksOwn(change: Change): Change {
  const { before, after, map } = change;
  // The outputs in a state are as old as the last write, so they lack what EKS has added since.
  const wasMapped = (nodes: Nodes) =>
    isRunning(nodes) && (!map.observed || (isAudit(change) && change.evidence.live.state === "unread"));
  const isWiped = map.sent.has("mapRoles") && !map.createFails;
  const isMapped = (nodes: Nodes) => isAdded(nodes) || (!isWiped && remains(nodes) && wasMapped(nodes));
  return {
    ...change,
    before: { ...before, fromEks: madeByEks(change, before, isRunning, wasMapped) },
    after: { ...after, fromEks: madeByEks(change, after, remains, isMapped) },
  };
}

/** A replacement that creates first ends by deleting the one object that both resources share. */
function leavesNoMap(change: Change): boolean {
  const { steps, deletion, releases } = change.map;
  return (
    deletion?.takes === "the map" ||
    releases.some(({ fate }) => fate === "deleted") ||
    isLeftDeleted(change) ||
    steps.some((step) => step.action === "replace" && !step.after.isPatch && !step.deletesFirst)
  );
}

/** The roles whose last managed node group goes, so that EKS unmaps them. */
export function rolesThatEksUnmaps({ roles, after }: Change): NodeRole[] {
  const managed = roles.filter(
    ({ isMappedByEks, kind }) => isMappedByEks && isEc2(kind) && after.mode !== "API",
  );
  return [...groupBy(managed, ({ role }) => role.key).values()]
    .filter((same) => !same.some(({ nodes }) => nodes.some(remains)))
    .map(([first]) => first);
}

/** Who gets in once the run's last steps, its deletions, are done too. */
export function atEnd(change: Change): AccessRules {
  const { after } = change;
  if (!leavesNoMap(change)) {
    return { ...after, map: after.map.without(rolesThatEksUnmaps(change).map(({ role }) => role.key)) };
  }
  const fromEks = new Map([...after.fromEks].filter(([, { through }]) => through !== "aws-auth"));
  return { ...after, map: EMPTY_MAP, isMapElsewhere: false, fromEks };
}
