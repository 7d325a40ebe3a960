import { withoutCommands } from "../../policies/findings/quote";
import { junit } from "./junit";
import { markdown } from "./markdown";
import type { Display, Format, Result } from "./output";
import type { Report } from "./report";
import { sarif } from "./sarif";
import { text, verdictLine } from "./text";

export const asJson = (document: object): string => `${withoutCommands(JSON.stringify(document, null, 2))}\n`;

export const FORMATS: Record<Format, (report: Report, display: Display) => string> = {
  text,
  json: asJson,
  sarif: (report) => asJson(sarif(report)),
  junit,
  markdown,
};

export function resultOf(report: Report): Result {
  const { verdict, missing } = report;
  return {
    verdict,
    render: (format, display) => FORMATS[format](report, display),
    closing: (display) => [
      ...missing.map(({ cause, cure }) => `${String(cause)} ${cure}`),
      ...(verdict === "incomplete" ? [] : [verdictLine(report, display)]),
    ],
  };
}
