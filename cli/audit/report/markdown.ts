import { findingBlocks, markup, tableBlock } from "../../report/markdown";
import type { Audit } from "./report";
import {
  auditNotes,
  auditVerdict,
  blockerTexts,
  HEADINGS,
  rowsOf,
  stepTotals,
  totalsOf,
  unreadableText,
} from "./summary";

export function markdown(audit: Audit): string {
  const { tool, unreadable } = audit.report;
  const rows = rowsOf(audit);
  const blockers = blockerTexts(rows);
  const blocks = [
    `## ${tool.name} audit`,
    `**${auditVerdict(audit)}:** ${markup(totalsOf(audit, rows))}`,
    ...stepTotals(audit),
    tableBlock(
      HEADINGS,
      rows.map(({ status, cells }) => ({ isStressed: status !== "ok", cells })),
    ),
    ...auditNotes(audit).map((note) => markup(note)),
    unreadable.length > 0 && "### Unreadable",
    unreadable.map((item) => `- ${markup(unreadableText(item))}`).join("\n"),
    ...rows.flatMap(({ findings }) =>
      findings.flatMap(({ finding, stack }) => findingBlocks(finding, stack)),
    ),
    blockers.length > 0 && "### Blockers of the migration",
    blockers.map((blocker) => `- ${markup(blocker)}`).join("\n"),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
