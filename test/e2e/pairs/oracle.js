// The truth about an update, from the live clusters and the nodes that the programs run. It shares
// no code with the pack, and never asks what the pack said.
const { parseMapRoles } = require("../../rig/clusters/eks-service");
const { ec2Entry, fargateEntry, windowsEntry } = require("../../rig/kit/entries");
const { ADDED_BY_HAND } = require("./scene");

const NEEDS = {
  selfManaged: { entry: ec2Entry(), accessType: "EC2_LINUX" },
  managed: { entry: ec2Entry(), accessType: "EC2_LINUX" },
  windows: { entry: windowsEntry(), accessType: "EC2_WINDOWS" },
  fargate: { entry: fargateEntry(), accessType: "FARGATE_LINUX" },
};

/** A caller's ARN reaches the authenticator without its path, and is compared without case. */
const asCaller = (arn) => arn.replace(/:role\/.*\//, ":role/").toLowerCase();
const arnOf = (entry) => entry.rolearn ?? entry.userarn;
const isPerson = ({ username }) => !username.startsWith("system:node:");
const entriesOf = ({ map }) => [...parseMapRoles(map?.data.mapRoles), ...parseMapRoles(map?.data.mapUsers)];
const entryFor = (cluster, arn) =>
  entriesOf(cluster).findLast((entry) => arnOf(entry).toLowerCase() === asCaller(arn));
const accessTypeFor = ({ accessEntries }, arn) =>
  Object.entries(accessEntries).find(([principal]) => asCaller(principal) === asCaller(arn))?.[1];

function canJoin(cluster, { kind, arn }) {
  const needs = NEEDS[kind];
  const entry = cluster.mode === "API" ? undefined : entryFor(cluster, arn);
  const mapped =
    entry?.username === needs.entry.username &&
    needs.entry.groups.every((group) => entry.groups.includes(group));
  const accessType = accessTypeFor(cluster, arn);
  if (!accessType) return mapped;
  // Fargate has been seen to refuse pods without its aws-auth entry, until the mode is API.
  return accessType === needs.accessType && (mapped || kind !== "fargate" || cluster.mode === "API");
}

/** Whether anyone would notice a moment without the map. EKS gives a new managed group an access entry. */
function reliesOnMap({ start, end, kept, retired, added }) {
  if (end.mode === "API") return false;
  const nodes = [...kept, ...retired, ...added.filter(({ kind }) => !["managed", "windows"].includes(kind))];
  const mapped = [...entriesOf(start), ...entriesOf(end).filter(isPerson)];
  return (
    start.mode === "CONFIG_MAP" ||
    nodes.some(({ kind }) => kind === "fargate") ||
    [...mapped.map(arnOf), ...nodes.map(({ arn }) => arn)].some((arn) => !accessTypeFor(start, arn))
  );
}

function harms(history) {
  const { start, beforeDeletes, end, kept, retired } = history;
  const cutOff = (cluster, nodes) =>
    nodes.filter((group) => !canJoin(cluster, group)).map(({ name }) => name);
  const replaced = start.map && end.map && start.map.uid !== end.map.uid;
  return [
    ...(start.map && !end.map && end.mode !== "API" ? ["the map was deleted"] : []),
    ...(replaced && reliesOnMap(history) ? ["the map was replaced"] : []),
    ...cutOff(end, kept).map((name) => `${name} was cut off`),
    ...cutOff(beforeDeletes, retired).map((name) => `${name} was cut off before it could drain`),
  ];
}

// The programs make every person with an access entry an administrator.
function hasAdministrator(cluster, nodes) {
  const isNodeRole = (arn) => nodes.some((group) => group.arn === arn);
  const byAccessEntry = Object.entries(cluster.accessEntries).some(
    ([arn, type]) => type === "STANDARD" && !isNodeRole(arn),
  );
  const byMap =
    cluster.mode !== "API" && entriesOf(cluster).some(({ groups }) => groups.includes("system:masters"));
  return byAccessEntry || byMap;
}

/** What the other policies block, although no node need suffer. */
function conditions({ start, beforeDeletes, end, kept, retired, added }) {
  const nodes = [...kept, ...retired, ...added];
  const isBlank = ({ map }) => ["", "null"].includes((map?.data.mapRoles ?? "").trim());
  const people = entriesOf(start).filter(isPerson);
  const sharesWithOtherKind = (group) =>
    [...kept, ...added].some(
      ({ arn, kind }) => arn === group.arn && (kind === "fargate") !== (group.kind === "fargate"),
    );
  const holds = {
    "the last administrator went": hasAdministrator(start, nodes) && !hasAdministrator(end, nodes),
    "API mode stranded a person":
      end.mode === "API" && people.some((entry) => !accessTypeFor(end, arnOf(entry))),
    "mapRoles was blanked": end.mode !== "API" && !isBlank(start) && isBlank(beforeDeletes),
    "an entry added by hand was overwritten":
      end.mode !== "API" && entryFor(start, ADDED_BY_HAND.rolearn) && !entryFor(end, ADDED_BY_HAND.rolearn),
    // Its automatic access entry may outlive the group, but AWS does not promise that.
    "EKS unmapped a role that other nodes use": [...kept, ...added].some(
      ({ arn }) => end.mode !== "API" && entryFor(beforeDeletes, arn) && !entryFor(end, arn),
    ),
    "Fargate and EC2 share a role": added.some(sharesWithOtherKind),
  };
  return Object.keys(holds).filter((condition) => holds[condition]);
}

function historyOf(name, pair, { start, resources }, update) {
  const roleArn = (role) =>
    resources.find(({ type, name }) => type === "aws:iam/role:Role" && name === role)?.arn;
  const exists = (group) =>
    resources.some(({ type, name }) => /Group$|FargateProfile$/.test(type) && name === group.name);
  const [before, after] = [pair.before, pair.after].map(({ clusters }) =>
    clusters
      .find((cluster) => cluster.name === name)
      .nodes.map((group) => ({ ...group, arn: roleArn(group.role) })),
  );
  return {
    start: start[name],
    beforeDeletes: update.beforeDeletes[name],
    end: update.clusters[name],
    kept: before.filter(exists),
    retired: before.filter((group) => !exists(group)),
    added: after.filter((group) => exists(group) && !before.some((old) => old.name === group.name)),
  };
}

/**
 * What `update` did, as lists of sentences: `harms` to the map or to running nodes, new nodes that
 * are `shutOut`, and other policies' `conditions`. Harm `inApiMode` has nothing to do with aws-auth,
 * so the pack leaves it alone. `brokenAtStart` is a fault of the pair itself.
 */
function truthOf(pair, observed, update) {
  const histories = pair.before.clusters.map(({ name }) => historyOf(name, pair, observed, update));
  const guarded = histories.filter(({ start }) => start.mode !== "API");
  const failing = (cluster, nodes) =>
    nodes.filter((group) => !canJoin(cluster, group)).map(({ name }) => `${name} cannot join`);
  return {
    brokenAtStart: histories.flatMap(({ start, kept, retired }) => failing(start, [...kept, ...retired])),
    harms: guarded.flatMap(harms),
    shutOut: guarded.flatMap(({ end, added }) => failing(end, added)),
    conditions: guarded.flatMap(conditions),
    inApiMode: histories
      .filter((history) => !guarded.includes(history))
      .flatMap(({ end, kept, added }) => failing(end, [...kept, ...added])),
  };
}

module.exports = { truthOf };
