import { visible } from "../../../policies/findings/quote";
import type { Display } from "../../report/output";
import { headline, paint, type Style, table } from "../../report/terminal";
import { COLOURS, findingLines } from "../../report/text";
import type { Audit } from "./report";
import {
  auditNotes,
  auditVerdict,
  blockerTexts,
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
    table(
      display,
      HEADINGS,
      rows.map(({ status, cells }) => ({ style: STYLES[status], cells })),
      "",
    ),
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
