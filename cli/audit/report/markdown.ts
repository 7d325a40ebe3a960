import { findingBlocks, markup, tableBlock } from "../../report/markdown";
import type { Audit } from "./report";
import { auditNotes, auditVerdict, HEADINGS, rowsOf, totalsOf, unreadableText } from "./summary";

export function markdown(audit: Audit): string {
  const { tool, unreadable } = audit.report;
  const rows = rowsOf(audit);
  const blocks = [
    `## ${tool.name} audit`,
    `**${auditVerdict(audit)}:** ${markup(totalsOf(audit, rows))}`,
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
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
