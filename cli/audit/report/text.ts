import { visible } from "../../../policies/findings/quote";
import type { Display } from "../../report/output";
import { COLOURS, columnsOf, findingLines, headline, paint, paragraph, type Style } from "../../report/text";
import type { Audit } from "./report";
import {
  auditNotes,
  auditVerdict,
  blockerTexts,
  type ClusterRow,
  HEADINGS,
  rowsOf,
  type Status,
  stepTotals,
  totalsOf,
  unreadableText,
} from "./summary";

const STYLES: Record<Status, Style> = {
  fault: "red",
  "at risk": "yellow",
  unknown: "yellow",
  warning: "yellow",
  ok: "green",
};

function table(display: Display, rows: readonly ClusterRow[]): string[] {
  const shown = rows.map(({ status, cells }) => ({
    status,
    cells: cells.map((cell) => visible(String(cell))),
  }));
  const { padded, width } = columnsOf(HEADINGS, shown);
  // A table that the terminal wraps cannot be read, so there the last three cells go under the cluster.
  const fits = width <= (display.columns ?? Infinity);
  const body = shown.flatMap(({ status, cells }) => {
    const [first = "", ...rest] = padded(cells);
    const line = [paint(display, STYLES[status], first), ...(fits ? rest : rest.slice(0, 2))]
      .join("  ")
      .trimEnd();
    return fits ? line : [line, ...paragraph(display, cells.slice(3).join("\n"))];
  });
  return fits && rows.length > 0
    ? [paint(display, "dim", padded(HEADINGS).join("  ").trimEnd()), ...body]
    : body;
}

export function totalsLine(audit: Audit, display: Display, rows = rowsOf(audit)): string {
  return headline(
    display,
    COLOURS[audit.report.verdict],
    auditVerdict(audit),
    totalsOf(audit, rows).toString(),
  );
}

export function text(audit: Audit, display: Display): string {
  const rows = rowsOf(audit);
  const blocks = [
    table(display, rows),
    ...rows.flatMap(({ findings }) =>
      findings.map(({ finding, stack }) => findingLines(display, finding, stack.toString())),
    ),
    blockerTexts(rows).map((blocker) => `${paint(display, "dim", "blocker")}  ${visible(String(blocker))}`),
    audit.report.unreadable.map(
      (item) => `${paint(display, "yellow", "unreadable")}  ${visible(unreadableText(item).toString())}`,
    ),
    [...auditNotes(audit).map(String).map(visible), ...stepTotals(audit), totalsLine(audit, display, rows)],
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}
