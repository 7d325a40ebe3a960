import type { AccessTable, Outcome } from "./access-table";
import { visible } from "../../policies/findings/quote";
import { shownClusters } from "./changes";
import type { Display } from "./output";
import { isAuditReport, type Report, type ReportedFinding } from "./report";
import { HEADINGS, tableOf } from "./table";
import { headline, paint, paragraph, type Style, table } from "./terminal";
import { fullMessageOf, notesOf, positionOf, summaryOf, tallyOf, titleOf, verdictOf } from "./wording";

export const COLOURS: Record<Outcome | ReportedFinding["level"] | Report["verdict"], Style> = {
  loses: "red",
  none: "red",
  unknown: "yellow",
  changes: "yellow",
  gains: "green",
  keeps: "dim",
  error: "red",
  warning: "yellow",
  excepted: "dim",
  passed: "green",
  blocked: "red",
  incomplete: "yellow",
};

function clusterLines(display: Display, report: Report, cluster: AccessTable): string[] {
  const { rows, footnote } = tableOf(cluster, isAuditReport(report));
  const styled = rows.map(({ outcome, cells }) => ({ style: COLOURS[outcome], cells }));
  const summary = summaryOf(cluster, report);
  return [
    paint(display, "bold", titleOf(cluster).toString()),
    ...(summary ? paragraph(display, summary) : []),
    ...(rows.length > 0 ? ["", ...table(display, HEADINGS, styled)] : []),
    ...(footnote ? paragraph(display, footnote) : []),
  ];
}

export function findingLines(
  display: Display,
  finding: ReportedFinding,
  place = positionOf(finding),
): string[] {
  const heading = [
    paint(display, COLOURS[finding.level], finding.level),
    paint(display, "bold", finding.policy),
    ...(place ? [paint(display, "dim", visible(place))] : []),
  ];
  return [heading.join("  "), ...paragraph(display, fullMessageOf(finding).toString())];
}

export function verdictLine(report: Report, display: Display): string {
  return headline(display, COLOURS[report.verdict], verdictOf(report), tallyOf(report).toString());
}

/** The verdict comes last, where a terminal or a job's log ends. */
export function text(report: Report, display: Display): string {
  const blocks = [
    ...shownClusters(report).map((cluster) => clusterLines(display, report, cluster)),
    ...report.findings.map((finding) => findingLines(display, finding)),
    ...report.missing.map(({ cause, cure }) => [
      paint(display, "yellow", "missing evidence"),
      ...paragraph(display, `${String(cause)}\nFix: ${cure}`),
    ]),
  ];
  const [notes, verdict] = [notesOf(report).map(String).map(visible), verdictLine(report, display)];
  if (blocks.length === 0) return `${[verdict, ...notes].join(" ")}\n`;
  return `${[...blocks, [...notes, verdict]].map((lines) => lines.join("\n")).join("\n\n")}\n`;
}
