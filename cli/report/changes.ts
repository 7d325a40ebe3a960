// What a run changes about access, as against what it leaves alone.
import type { AccessTable, Row, ShownAccess } from "./access-table";
import { distinct, joined, quoted, say, type Text } from "../../policies/findings/text";
import { MASTERS } from "../../policies/model/aws-auth/auth-map";
import { isAuditReport, type Report } from "./report";

const MAX_NAMED = 3;

function isLeftAlone({ action = "same", mode, replacedBy, mayBeReplaced }: AccessTable): boolean {
  return action === "same" && mode?.before === mode?.after && !replacedBy && !mayBeReplaced;
}

/** Access that was absent or unknown before the run is no news, unless the run bears on it. */
export function changedRows(cluster: AccessTable): Row[] {
  return cluster.principals.filter(({ outcome, before, after, nodes }) => {
    if (outcome !== "none" && outcome !== "unknown") return outcome !== "keeps";
    if (nodes.some(({ fate }) => fate === "added")) return true;
    return outcome === "unknown" && (!isLeftAlone(cluster) || (before ?? after) !== undefined);
  });
}

/** An audit shows every cluster, and a run only those that it touches. */
export function shownClusters(report: Report): readonly AccessTable[] {
  if (isAuditReport(report)) return report.clusters;
  return report.clusters.filter((cluster) => !isLeftAlone(cluster) || changedRows(cluster).length > 0);
}

const isAdministrator = (access: ShownAccess | undefined) =>
  access?.administrator === true || access?.groups?.includes(MASTERS) === true;

/** Each with its verb for one principal and for several, in the order of the headline. */
const NEWS = {
  loses: ["loses access", "lose access"],
  demoted: ["loses administrator access", "lose administrator access"],
  none: ["has new nodes but no access", "have new nodes but no access"],
  promoted: ["gains administrator access", "gain administrator access"],
  gains: ["gains access", "gain access"],
  changes: ["has its access changed", "have their access changed"],
  unknown: ["has access that is unknown", "have access that is unknown"],
} as const;

function newsOf({ outcome, before, after }: Row): string {
  if (outcome !== "gains" && outcome !== "changes") return outcome;
  if (isAdministrator(before) === isAdministrator(after)) return outcome;
  return isAdministrator(after) ? "promoted" : "demoted";
}

/** No one gains by that, whatever the new cluster's table says. */
function replacementNews({ name, replacedBy, mayBeReplaced }: AccessTable): Text[] {
  const cluster = name === undefined ? "a cluster" : say`cluster ${quoted(name)}`;
  if (replacedBy) return [say`${cluster} is replaced, and all that runs on it is lost`];
  return mayBeReplaced ? [say`the update may replace ${cluster}`] : [];
}

/** "10 principals lose access; 1 principal gains administrator access (arn:…)". Undefined where nothing changes. */
export function accessNews({ clusters }: Report): Text | undefined {
  const rows = clusters.filter(({ replacedBy }) => !replacedBy).flatMap(changedRows);
  const clauses = Object.entries(NEWS).flatMap(([news, [one, several]]) => {
    const names = rows.filter((row) => newsOf(row) === news).map(({ name }) => name);
    // An ARN is one principal on any number of clusters, while placeholders all look alike.
    const arns = names.filter((name) => name.toString().startsWith("arn:"));
    const count = distinct(arns).length + names.length - arns.length;
    const who =
      count <= MAX_NAMED && arns.length === names.length ? say` (${joined(distinct(names), ", ")})` : "";
    return count > 0 ? say`${count} ${count === 1 ? `principal ${one}` : `principals ${several}`}${who}` : [];
  });
  const all = [...clusters.flatMap(replacementNews), ...clauses];
  return all.length > 0 ? joined(all, "; ") : undefined;
}
