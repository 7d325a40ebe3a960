// The sentences that several formats share. They are plain text: each format escapes them.
import type { AccessTable } from "./access-table";
import { visible } from "../../policies/findings/quote";
import { capitalise, literal, quoted, say, type Text } from "../../policies/findings/text";
import type { InputKind } from "../input/input";
import { accessNews } from "./changes";
import { isAuditReport, type Report, type ReportedFinding } from "./report";

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Anything but an ordinary name is quoted, so that it cannot pass for several, or for our own words. */
export function word(name: string, ordinary = /^[\w:-]{1,100}$/): Text {
  return ordinary.test(name) && visible(name) === name ? literal(name) : quoted(name);
}

const INPUTS: Record<InputKind, string> = {
  preview: "the preview",
  events: "the preview",
  export: "the state",
  checkpoint: "the state",
  manifest: "the manifest",
};

export function verdictOf(report: Report): string {
  if (report.verdict === "incomplete") return "Could not judge";
  if (report.verdict === "passed") return "Passed";
  return isAuditReport(report) ? "Failed" : "Blocked";
}

/** "1 error, 2 warnings", or nothing. */
export function levelCounts(findings: readonly ReportedFinding[]): string {
  const nouns = { error: "error", warning: "warning", excepted: "excepted finding" };
  const counts = Object.entries(nouns).flatMap(([level, noun]) => {
    const count = findings.filter((finding) => finding.level === level).length;
    return count > 0 ? counted(count, noun) : [];
  });
  return counts.join(", ");
}

/** Beside an error, or with something unread, that no row has changed proves nothing. */
function leavesAccessAlone({ verdict, missing, findings, clusters }: Report): boolean {
  const isSeen = missing.length === 0 && clusters.every(({ unread }) => !unread);
  return verdict === "passed" && isSeen && findings.every(({ warningId }) => warningId !== undefined);
}

/** What follows the verdict: what was found, and who gains and loses access. */
export function tallyOf(report: Report): Text {
  const { findings, input, verdict, clusters, offline } = report;
  const what = say`${INPUTS[input.kind]}${input.stack ? say` of ${quoted(input.stack)}` : ""}`;
  if (verdict === "incomplete") return say`${what} lacks evidence.`;
  const end = offline ? ", as far as the files show." : ".";
  const counts = levelCounts(findings);
  const found = say`${counts || "no findings"} in ${what}`;
  if (isAuditReport(report) || clusters.length === 0) return say`${found}${end}`;
  const news = accessNews(report);
  if (news) return counts ? say`${found}. ${capitalise(news)}${end}` : say`${news} in ${what}${end}`;
  return say`${found}${leavesAccessAlone(report) ? ". No one gains or loses access" : ""}${end}`;
}

export function notesOf({ notes, clusters, missing }: Report): (Text | string)[] {
  const isIdle = clusters.length === 0 && missing.length === 0;
  return [...notes, ...(isIdle ? ["There is no EKS cluster here."] : [])];
}

export function positionOf({ location }: ReportedFinding): string | undefined {
  return location?.line ? `${location.file}:${location.line}` : undefined;
}

export function fullMessageOf({ message, exception }: ReportedFinding): Text {
  return exception
    ? say`${message}\nThe exception ${quoted(exception.id)} allows this: ${quoted(exception.reason)}.`
    : message;
}

const ACTIONS: Record<NonNullable<AccessTable["action"]>, string> = {
  same: "aws-auth is not written",
  create: "aws-auth is created",
  update: "aws-auth is updated in place",
  replace: "aws-auth is replaced, and maps no one while it is gone",
  delete: "a resource that declares aws-auth is deleted",
  release: "aws-auth leaves the stack, and stays in the cluster",
};

export function titleOf({ name, declaredBy }: AccessTable): Text {
  if (name !== undefined) return say`Cluster ${quoted(name)}`;
  return declaredBy === undefined ? say`A cluster` : say`The cluster of ${declaredBy}`;
}

function replacementOf({ replacedBy, mayBeReplaced }: AccessTable): string | undefined {
  if (!replacedBy) return mayBeReplaced && "A value that only the update knows may replace the cluster.";
  const cause = replacedBy.length > 0 ? `, for a change to ${visible(replacedBy.join(", "))}` : "";
  return `The cluster is replaced${cause}. What follows is of the new one.`;
}

/** What the run does to the cluster, and what the table rests on. */
export function summaryOf(cluster: AccessTable, report: Report): string {
  const { mode, action, observed, secret } = cluster;
  const isAudit = isAuditReport(report);
  const modes = mode && [...new Set([mode.before, mode.after])].join(" to ");
  const deed = action ? ACTIONS[action] : "this stack does not declare aws-auth";
  const sentences = [
    replacementOf(cluster),
    modes && `Mode ${modes}.`,
    !(isAudit && action) && `${deed.replace(/^(?!aws)./, (first) => first.toUpperCase())}.`,
    report.input.kind !== "manifest" &&
      (observed ? "Compared with the live map." : "The live map was not read."),
    secret && "The data is secret, so no values are shown.",
  ];
  return sentences.filter(Boolean).join(" ");
}
