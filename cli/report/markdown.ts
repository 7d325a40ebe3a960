// GitHub-flavoured. Users' text goes only in code spans and blocks: backslashes would not keep a
// code host from making links and mentions of it.
import type { AccessTable } from "./access-table";
import { visible } from "../../policies/findings/quote";
import { joined, type Part, say, type Span } from "../../policies/findings/text";
import { shownClusters } from "./changes";
import { isAuditReport, type Report, type ReportedFinding } from "./report";
import { HEADINGS, tableOf } from "./table";
import { fullMessageOf, notesOf, positionOf, summaryOf, tallyOf, titleOf, verdictOf } from "./wording";

function fenceFor(content: string, shortest: number): string {
  const runs = content.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

function code(content: string): string {
  const fence = fenceFor(content, 1);
  const padding = fence.length > 1 ? " " : "";
  return fence + padding + visible(content) + padding + fence;
}

/** Our own words, in which backticks mark code. A fault of the parser or of Pulumi may be quoted in them. */
function prose(words: string): string {
  const escaped = (part: string) => part.replace(/[\\`*[\]<>|&~$#@!]|(?<![A-Za-z])_|_(?![A-Za-z])/g, "\\$&");
  const line = (text: string) =>
    visible(text)
      .split(/`([^`]+)`/)
      .map((part, i) => (i % 2 === 0 ? escaped(part) : code(part)))
      .join("");
  return words
    .split("\n")
    .map(line)
    .join("\n\n")
    .replace(/\nFix:/g, "\n**Fix:**");
}

export function markup(part: Part, protect = (shown: string) => shown): string {
  const spanMarkup = (span: Span) => {
    if (typeof span === "string") return prose(span);
    if ("literal" in span) return code(protect(span.literal));
    const lines = span.block.map(visible).join("\n");
    const fence = fenceFor(lines, 3);
    return `\n\n${fence}${span.language ?? ""}\n${lines}\n${fence}`;
  };
  return joined([part]).spans.map(spanMarkup).join("");
}

/** `stack` is given where the report is of several. */
export function findingBlocks(finding: ReportedFinding, stack?: Part): string[] {
  const place = positionOf(finding);
  const where = stack ? ` in ${markup(stack)}` : place ? ` at ${code(place)}` : "";
  const level = { error: "Error", warning: "Warning", excepted: "Excepted" }[finding.level];
  return [`### ${level}: ${finding.policy}${where}`, markup(fullMessageOf(finding))];
}

/** Empty where there are no rows. A stressed row has its first cell in bold. */
export function tableBlock(
  headings: readonly string[],
  rows: readonly { readonly isStressed: boolean; readonly cells: readonly Part[] }[],
): string {
  const line = (cells: readonly string[]) => `| ${cells.join(" | ")} |`;
  // A table is split at its bars before code spans are seen, and renderers differ on `\\|`.
  const cell = (content: Part) => markup(content, (shown) => shown.replaceAll("|", "\\u007c"));
  const body = rows.map(({ isStressed, cells }) =>
    line(cells.map(cell).map((shown, i) => (isStressed && i === 0 ? `**${shown}**` : shown))),
  );
  return rows.length > 0 ? [line(headings), line(headings.map(() => "---")), ...body].join("\n") : "";
}

function clusterBlocks(report: Report, cluster: AccessTable): string[] {
  const { rows, footnote = "" } = tableOf(cluster, isAuditReport(report));
  return [
    `### ${markup(titleOf(cluster))}`,
    prose(summaryOf(cluster, report)),
    tableBlock(
      HEADINGS,
      rows.map(({ outcome, cells }) => ({ isStressed: outcome !== "keeps", cells })),
    ),
    footnote,
  ];
}

/** The verdict comes first, where a reviewer starts. With nothing more to say, it is the only line. */
export function markdown(report: Report): string {
  const opening = [
    `**${verdictOf(report)}:** ${markup(tallyOf(report))}`,
    ...notesOf(report).map((note) => markup(note)),
  ];
  const blocks = [
    ...report.missing.flatMap(({ cause, cure }) => [
      "### Missing evidence",
      markup(say`${cause}\nFix: ${cure}`),
    ]),
    ...shownClusters(report).flatMap((cluster) => clusterBlocks(report, cluster)),
    ...report.findings.flatMap((finding) => findingBlocks(finding)),
  ];
  if (blocks.length === 0) return `${report.tool.name}: ${opening.join(" ")}\n`;
  return `${[`## ${report.tool.name}`, ...opening, ...blocks].filter(Boolean).join("\n\n")}\n`;
}
