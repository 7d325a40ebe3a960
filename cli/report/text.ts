import * as util from "node:util";
import type { AccessTable, Outcome } from "./access-table";
import { visible } from "../../policies/findings/quote";
import { shownClusters } from "./changes";
import type { Display } from "./output";
import { isAuditReport, type Report, type ReportedFinding } from "./report";
import { HEADINGS, type Row, tableOf } from "./table";
import { messageOf, notesOf, placeOf, summaryOf, tallyOf, titleOf, verdictOf } from "./wording";

export type Style = "bold" | "dim" | "red" | "green" | "yellow";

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

export function paint({ hasColour }: Display, style: Style, words: string): string {
  // Node has styleText from 20.12; before that the text is plain.
  return hasColour && "styleText" in util ? util.styleText(style, words, { validateStream: false }) : words;
}

/** Breaks prose at spaces to fit a terminal. Indented lines are entries to paste, and stay whole. */
export function paragraph({ columns = Infinity }: Display, prose: string): string[] {
  return prose.split("\n").flatMap((given) => {
    const [first = "", ...words] = given.startsWith(" ") ? [visible(given)] : visible(given).split(" ");
    const lines = [`  ${first}`];
    for (const word of words) {
      const line = String(lines.pop());
      lines.push(...(line.length + word.length < columns ? [`${line} ${word}`] : [line, `  ${word}`]));
    }
    return lines;
  });
}

/** Pads cells to the widest of their column. `width` is that of a whole line. */
export function columnsOf(headings: readonly string[], rows: readonly { cells: readonly string[] }[]) {
  const widths = headings.map((heading, i) =>
    rows.reduce((widest, { cells }) => Math.max(widest, cells[i]?.length ?? 0), heading.length),
  );
  const padded = (cells: readonly string[]) => cells.map((cell, i) => cell.padEnd(widths[i] ?? 0));
  return { widths, padded, width: widths.reduce((sum, each) => sum + each + 2, 0) };
}

function table(display: Display, rows: readonly Row[]): string[] {
  const shown = rows.map(({ outcome, cells }) => ({
    style: COLOURS[outcome],
    cells: cells.map((cell) => visible(String(cell))),
  }));
  const { widths, padded, width } = columnsOf(HEADINGS, shown);
  // A table that the terminal wraps cannot be read, so there the last two cells go under the principal.
  const fits = width <= (display.columns ?? Infinity);
  const indent = " ".repeat(Number(widths[0]) + 4);
  const body = shown.flatMap(({ style, cells }) => {
    const [access = "", ...rest] = padded(cells);
    const start = `  ${paint(display, style, access)}  `;
    if (fits) return (start + rest.join("  ")).trimEnd();
    const [, principal = "", as, nodes] = cells;
    return [
      start + principal,
      ...[as, nodes && `for ${nodes}`].flatMap((cell) => (cell ? indent + cell : [])),
    ];
  });
  return fits ? [`  ${paint(display, "dim", padded(HEADINGS).join("  "))}`.trimEnd(), ...body] : body;
}

function clusterLines(display: Display, report: Report, cluster: AccessTable): string[] {
  const { rows, footnote } = tableOf(cluster, isAuditReport(report));
  const summary = summaryOf(cluster, report);
  return [
    paint(display, "bold", titleOf(cluster).toString()),
    ...(summary ? paragraph(display, summary) : []),
    ...(rows.length > 0 ? ["", ...table(display, rows)] : []),
    ...(footnote ? paragraph(display, footnote) : []),
  ];
}

export function findingLines(display: Display, finding: ReportedFinding, place = placeOf(finding)): string[] {
  const heading = [
    paint(display, COLOURS[finding.level], finding.level),
    paint(display, "bold", finding.policy),
    ...(place ? [paint(display, "dim", visible(place))] : []),
  ];
  return [heading.join("  "), ...paragraph(display, messageOf(finding).toString())];
}

/** On a terminal it goes on in indented lines. */
export function headline(display: Display, style: Style, verdict: string, rest: string): string {
  const whole = paragraph(display, `${verdict}: ${rest}`).join("\n").trimStart();
  return paint(display, style, `${verdict}:`) + whole.slice(verdict.length + 1);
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
