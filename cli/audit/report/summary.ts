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
import type { Report, ReportedFinding } from "../../report/report";
import { counted, levelCounts, word } from "../../report/wording";
import type { Audit, ClusterLine, Unreadable } from "./report";

const STATUSES = ["fault", "at risk", "unknown", "warning", "ok"] as const;
export type Status = (typeof STATUSES)[number];

export const HEADINGS = ["Status", "Cluster", "Mode", "Stacks", "What to do"] as const;

/** The warnings that mean that one ordinary edit cuts nodes off, the likeliest first. */
const ONE_EDIT_AWAY = new Map([
  ["role-undeclared", "Declare the roles that EKS mapped"],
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
  ["aws-auth-admin-access", "Restore the required access"],
]);

const URGENCY = [...REPAIRS.keys(), ...ONE_EDIT_AWAY.keys()];

export interface ClusterRow {
  readonly status: Status;
  readonly cells: readonly Part[];
  readonly findings: readonly { readonly finding: ReportedFinding; readonly stack: Text }[];
}

export const stackName = ({ input }: Report): Text => word(input.stack ?? input.file ?? "-", /^[\w./-]+$/);

const kindOf = ({ policy, warningId }: ReportedFinding) => warningId ?? policy;

function urgencyOf(finding: ReportedFinding): number {
  const place = URGENCY.indexOf(kindOf(finding));
  return place < 0 ? URGENCY.length : place;
}

/** By what was found, so that neither --strict nor an advisory level changes how a cluster stands. */
function statusOf(open: readonly ReportedFinding[], { stacks, isAmbiguous }: ClusterLine): Status {
  if (open.some(({ warningId }) => warningId === undefined)) return "fault";
  if (open.some((finding) => ONE_EDIT_AWAY.has(kindOf(finding)))) return "at risk";
  if (isAmbiguous || stacks.some(({ report }) => report.missing.length > 0)) return "unknown";
  return open.length > 0 ? "warning" : "ok";
}

function adviceOf(
  status: Status,
  [first, ...rest]: readonly ReportedFinding[],
  cluster: ClusterLine,
): string {
  if (status === "unknown")
    return cluster.isAmbiguous ? "Audit it with its own stacks only" : "Decrypt the state";
  if (!first)
    return cluster.isDeclared || cluster.mode === "API" ? "Nothing" : "Nothing; no stack declares aws-auth";
  const kind = kindOf(first);
  const more = rest.length > 0 ? ` (and ${rest.length} more)` : "";
  return `${REPAIRS.get(kind) ?? ONE_EDIT_AWAY.get(kind) ?? `See ${kind}`}${more}`;
}

function rowOf(cluster: ClusterLine): ClusterRow & { readonly weight: number } {
  const findings = cluster.stacks
    .flatMap(({ report, findings: own }) => own.map((finding) => ({ finding, stack: stackName(report) })))
    .sort((a, b) => urgencyOf(a.finding) - urgencyOf(b.finding));
  const open = findings.map(({ finding }) => finding).filter(({ level }) => level !== "excepted");
  const status = statusOf(open, cluster);
  const name = cluster.name === undefined ? "(no name)" : word(cluster.name);
  const stacks = list(cluster.stacks.map(({ report }) => stackName(report)));
  const cells = [status, name, cluster.mode ?? "unknown", stacks, adviceOf(status, open, cluster)];
  return { status, cells, findings, weight: open.length };
}

export function rowsOf({ clusters }: Audit): ClusterRow[] {
  const rank = ({ status }: ClusterRow) => STATUSES.indexOf(status);
  return clusters.map(rowOf).sort((a, b) => rank(a) - rank(b) || b.weight - a.weight);
}

export function unreadableText({ file, stack, cause }: Unreadable): Text {
  const reason = typeof cause === "string" ? say`${cause}.` : cause;
  return say`${quoted(file ?? stack ?? "-")}: ${capitalise(reason)}`;
}

export function auditNotes({ report, notes }: Audit): Part[] {
  const own = report.stacks.flatMap((stack) =>
    stack.notes.filter((note) => !notes.includes(note)).map((note) => say`${stackName(stack)}: ${note}`),
  );
  return distinct([...notes, ...own]);
}

/** What follows the verdict: "1 error in 3 stacks. 2 clusters: 1 with a fault, 1 ok." */
export function totalsOf({ report }: Audit, rows: readonly ClusterRow[]): Text {
  const findings = levelCounts(report.stacks.flatMap((stack) => stack.findings)) || "no findings";
  const words = { fault: "with a fault", warning: "with warnings" } as Partial<Record<Status, string>>;
  const standings = STATUSES.flatMap((status) => {
    const count = rows.filter((row) => row.status === status).length;
    return count > 0 ? `${count} ${words[status] ?? status}` : [];
  });
  const unreadable = report.unreadable.length > 0 ? `, and ${report.unreadable.length} unreadable` : "";
  const clusters =
    rows.length > 0 ? `${counted(rows.length, "cluster")}: ${standings.join(", ")}.` : "No EKS cluster.";
  return joined([`${findings} in ${counted(report.stacks.length, "stack")}${unreadable}.`, clusters], " ");
}

export function auditVerdict({ report: { verdict } }: Audit): string {
  return { passed: "Passed", blocked: "Failed", incomplete: "Incomplete" }[verdict];
}
