import { visible } from "../../../policies/findings/quote";
import { asJson } from "../../report/index";
import { errorSuite, junitOf, suiteOf } from "../../report/junit";
import type { Display, Format, Result } from "../../report/output";
import { sarifOf } from "../../report/sarif";
import { markdown } from "./markdown";
import type { Audit } from "./report";
import { auditNotes, dataOf, rowsOf, stackName, unreadableText } from "./summary";
import { text, totalsLine } from "./text";

const problemsIn = ({ report }: Audit) => report.unreadable.map((item) => unreadableText(item).toString());

export const AUDIT_FORMATS: Record<Format, (audit: Audit, display: Display) => string> = {
  text,
  json: (audit) => asJson({ ...audit.report, clusters: rowsOf(audit).map(dataOf) }),
  sarif: (audit) => asJson(sarifOf(audit.report.stacks, problemsIn(audit), auditNotes(audit))),
  junit(audit) {
    // What a stack lacks is among the unreadable, and is not to be counted twice.
    const stacks = audit.report.stacks.map((stack) => suiteOf(stackName(stack).toString(), stack, []));
    const problems = problemsIn(audit);
    return junitOf(problems.length > 0 ? [...stacks, errorSuite("unreadable", problems)] : stacks);
  },
  markdown,
};

export function resultOf(audit: Audit): Result {
  return {
    verdict: audit.report.verdict,
    render: (format, display) => AUDIT_FORMATS[format](audit, display),
    closing: (display) => [
      ...problemsIn(audit).map((problem) => `Cannot read ${visible(problem)}`),
      totalsLine(audit, display),
    ],
  };
}
