// The audit as cells and sentences of plain text, worst cluster first.
import {
  capitalise,
  distinct,
  joined,
  list,
  type Part,
  quoted,
  say,
  type Text,
} from "../../../policies/findings/text";
import { groupBy } from "../../../policies/model/pulumi/group-by";
import { type Next, STEPS } from "../../migrate/plan";
import type { Report, ReportedFinding } from "../../report/report";
import { counted, levelCounts, word } from "../../report/wording";
import type { Audit, JudgedCluster, UnreadableState } from "./report";

const STATUSES = ["fault", "at risk", "unknown", "warning", "ok"] as const;
export type Status = (typeof STATUSES)[number];

export const HEADINGS = ["Status", "Cluster", "Mode", "Stacks", "Next step", "What to do"] as const;

/** The warnings that mean that one ordinary edit cuts someone off, the likeliest first. */
const ONE_EDIT_AWAY = new Map([
  ["role-undeclared", "Declare the roles that EKS mapped"],
  ["live-entry-removed", "Declare what was added by hand"],
  ["several-writers", "Write each key from one resource"],
  ["map-not-mutable", "Make aws-auth mutable"],
  ["role-shared", "Give each kind of node its own role"],
]);

const REPAIRS = new Map([
  ["aws-auth-map-roles-not-null", "Give mapRoles its entries"],
  ["aws-auth-valid", "Correct the text of aws-auth"],
  ["aws-auth-no-delete", "Restore aws-auth"],
  ["aws-auth-node-roles-mapped", "Give each node role a working entry"],
  ["aws-auth-shared-node-role", "Give Fargate its own role"],
  ["aws-auth-admin-access", "Restore or remove the broken access"],
  ["aws-auth-live-entries", "Restore the declared accounts"],
]);

const URGENCY = [...REPAIRS.keys(), ...ONE_EDIT_AWAY.keys()];

export interface ClusterRow {
  readonly cluster: JudgedCluster;
  readonly status: Status;
  readonly cells: readonly Part[];
  readonly findings: readonly { readonly finding: ReportedFinding; readonly stack: Text }[];
}

export const stackName = ({ input }: Report): Text => word(input.stack ?? input.file ?? "-", /^[\w./-]+$/);

const nameOf = ({ name }: JudgedCluster): Part => (name === undefined ? "(no name)" : word(name));

const kindOf = ({ policy, warningId }: ReportedFinding) => warningId ?? policy;

function urgencyOf(finding: ReportedFinding): number {
  const place = URGENCY.indexOf(kindOf(finding));
  return place < 0 ? URGENCY.length : place;
}

/** By what was found, so that neither --strict nor an advisory level changes how a cluster stands. */
function statusOf(open: readonly ReportedFinding[], { parts, isAmbiguous }: JudgedCluster): Status {
  if (open.some(({ warningId }) => warningId === undefined)) return "fault";
  if (parts.some(({ report, unread }) => report.missing.length + unread.length > 0)) return "unknown";
  if (open.some((finding) => ONE_EDIT_AWAY.has(kindOf(finding)))) return "at risk";
  if (isAmbiguous) return "unknown";
  return open.length > 0 ? "warning" : "ok";
}

function adviceOf(
  status: Status,
  [first, ...rest]: readonly ReportedFinding[],
  cluster: JudgedCluster,
): string {
  if (status === "unknown") {
    if (cluster.isAmbiguous) return "Audit it with its own stacks only";
    return cluster.parts.some(({ unread }) => unread.length > 0)
      ? "See why it is unreadable"
      : "Decrypt the state";
  }
  if (!first)
    return cluster.isDeclared || cluster.mode === "API" ? "Nothing" : "Nothing; no stack declares aws-auth";
  const kind = kindOf(first);
  const more = rest.length > 0 ? ` (and ${rest.length} more)` : "";
  return `${REPAIRS.get(kind) ?? ONE_EDIT_AWAY.get(kind) ?? `See ${kind}`}${more}`;
}

const unconfirmedStep = (step: Next) => `${step} (unconfirmed)`;

function stepOf({ migration }: JudgedCluster): string {
  return migration?.unconfirmed ? unconfirmedStep(migration.unconfirmed) : (migration?.next ?? "unknown");
}

/** An unconfirmed step has only the unread evidence against it, of which the report tells once. */
const blockersOf = ({ migration }: JudgedCluster) =>
  !migration || migration.unconfirmed ? [] : migration.blockers;

function rowOf(cluster: JudgedCluster): ClusterRow & { readonly weight: number } {
  const findings = cluster.parts
    .flatMap(({ report }) => report.findings.map((finding) => ({ finding, stack: stackName(report) })))
    .sort((a, b) => urgencyOf(a.finding) - urgencyOf(b.finding));
  const open = findings.map(({ finding }) => finding).filter(({ level }) => level !== "excepted");
  const status = statusOf(open, cluster);
  const { mode = "unknown", parts } = cluster;
  const blockers = blockersOf(cluster);
  const stacks = list(parts.map(({ report }) => stackName(report)));
  const step = stepOf(cluster) + (blockers.length > 0 ? ` (${counted(blockers.length, "blocker")})` : "");
  const cells = [status, nameOf(cluster), mode, stacks, step, adviceOf(status, open, cluster)];
  return { cluster, status, cells, findings, weight: open.length };
}

export function rowsOf({ clusters }: Audit): ClusterRow[] {
  const rank = ({ status }: ClusterRow) => STATUSES.indexOf(status);
  return clusters.map(rowOf).sort((a, b) => rank(a) - rank(b) || b.weight - a.weight);
}

/** A row as JSON has it. */
export function dataOf({ cluster, status }: ClusterRow): object {
  const { name = "(no name)", mode = "unknown", migration, parts } = cluster;
  const { next = "unknown", unconfirmed, blockers = [] } = migration ?? {};
  const stacks = parts.map(({ report: { input } }) => input.stack ?? input.file ?? "-");
  return { name, mode, status, stacks, next, unconfirmed, blockers };
}

/** What holds each cluster's migration back. */
export function blockerTexts(rows: readonly ClusterRow[]): Text[] {
  return rows.flatMap(({ cluster }) =>
    blockersOf(cluster).map(({ name, cause }) => say`${nameOf(cluster)}, ${name}: ${cause}`),
  );
}

/** "Next steps to access entries: 2 enable-access-entries, 1 done. Blockers hold back 1 cluster." */
export function stepTotals({ clusters, isLive }: Audit): string[] {
  const bySteps = groupBy(clusters, stepOf);
  const counts = STEPS.flatMap((step) => [unconfirmedStep(step), step]).flatMap((step) => {
    const count = bySteps.get(step)?.length;
    return count ? `${count} ${step}` : [];
  });
  const held = clusters.filter((cluster) => blockersOf(cluster).length > 0).length;
  const sentences = [
    `Next steps to access entries: ${counts.join(", ")}.`,
    held > 0 && `Blockers hold back ${counted(held, "cluster")}.`,
    !isLive && clusters.some(({ migration }) => migration?.unconfirmed) && "`--live` can confirm a step.",
  ];
  return counts.length > 0 ? [sentences.filter(Boolean).join(" ")] : [];
}

export function unreadableText({ file, stack, cause }: UnreadableState): Text {
  const reason = typeof cause === "string" ? say`${cause}.` : cause;
  return say`${quoted(file ?? stack ?? "-")}: ${capitalise(reason)}`;
}

export function auditNotes({ report, notes }: Audit): Part[] {
  const own = report.stacks.flatMap((stack) =>
    stack.notes.filter((note) => !notes.includes(note)).map((note) => say`${stackName(stack)}: ${note}`),
  );
  const leftOut = report.filesLeftOut
    ? `Files left out: ${report.filesLeftOut} (they are no states, or are a backend's history and backups).`
    : [];
  return distinct([...notes, ...own].concat(leftOut));
}

/** What follows the verdict: "1 error in 3 stacks. 2 clusters: 1 with a fault, 1 ok." */
export function totalsOf({ report, isLive }: Audit, rows: readonly ClusterRow[]): Text {
  const findings = levelCounts(report.stacks.flatMap((stack) => stack.findings)) || "no findings";
  const words = { fault: "with a fault", warning: "with warnings" } as Partial<Record<Status, string>>;
  const counts = STATUSES.flatMap((status) => {
    const count = rows.filter((row) => row.status === status).length;
    return count > 0 ? `${count} ${words[status] ?? status}` : [];
  });
  const unreadable = report.unreadable.length > 0 ? `, and ${report.unreadable.length} unreadable` : "";
  const clusters =
    rows.length > 0 ? `${counted(rows.length, "cluster")}: ${counts.join(", ")}` : "No EKS cluster";
  const extent = isLive ? "." : ", as far as the files show.";
  return joined(
    [`${findings} in ${counted(report.stacks.length, "stack")}${unreadable}.`, clusters + extent],
    " ",
  );
}

export function auditVerdict({ report: { verdict } }: Audit): string {
  return { passed: "Passed", blocked: "Failed", incomplete: "Incomplete" }[verdict];
}
