// One test case for each finding, and a passing one for each policy that has none.
import { visible } from "../../policies/findings/quote";
import { TOOL } from "../tool";
import type { Report, ReportedFinding } from "./report";
import { fullMessageOf } from "./wording";

/** XML cannot hold most control characters, even as references. */
function escape(text: string): string {
  const lines = text.split("\n").map(visible);
  return lines.join("\n").replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

function element(
  name: string,
  attributes: Record<string, string | number | undefined>,
  content = "",
): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${escape(visible(String(value)))}"`,
  );
  return `<${name}${pairs.join("")}${content ? `>${content}</${name}>` : "/>"}`;
}

function findingCase(finding: ReportedFinding, classname: string, position: number): string {
  const { policy, level, warningId, cluster, arn, location } = finding;
  const message = fullMessageOf(finding).toString();
  const content =
    level === "error"
      ? element("failure", { type: policy, message: message.split("\n")[0] }, escape(message))
      : element("system-out", {}, escape(`${level}: ${message}`));
  // Viewers merge cases that share a name.
  const name = [`${policy} #${position}`, warningId, cluster, arn].filter(Boolean).join(" ");
  return element("testcase", { classname, name, file: location?.file, line: location?.line }, content);
}

interface Suite {
  readonly name: string;
  readonly cases: readonly string[];
  readonly failures: number;
  readonly errors: number;
}

/** The first line of a problem is its message. */
function errorCases(name: string, problems: readonly string[]): string[] {
  return problems.map((problem, i) => {
    const error = element("error", { message: problem.split("\n")[0] }, escape(problem));
    return element("testcase", { classname: TOOL.name, name: `${name} #${i + 1}` }, error);
  });
}

export function errorSuite(name: string, problems: readonly string[]): Suite {
  return { name, cases: errorCases(name, problems), failures: 0, errors: problems.length };
}

export function suiteOf(name: string, report: Report, problems: readonly string[]): Suite {
  const { policies, findings, missing } = report;
  // Viewers merge the cases of different suites too, so an audit's class names hold the stack.
  const classOf = (policy: string) => (name === TOOL.name ? policy : `${name} ${policy}`);
  const cases = policies.flatMap((policy) => {
    const own = findings.filter((finding) => finding.policy === policy);
    if (own.length > 0) return own.map((finding, i) => findingCase(finding, classOf(policy), i + 1));
    // On partial evidence, no policy can be said to pass.
    return missing.length > 0 ? [] : element("testcase", { classname: classOf(policy), name: policy });
  });
  return {
    name,
    cases: [...errorCases("missing evidence", problems), ...cases],
    failures: findings.filter(({ level }) => level === "error").length,
    errors: problems.length,
  };
}

export function junitOf(suites: readonly Suite[]): string {
  const totalsOf = (name: string, some: readonly Suite[]) => ({
    name,
    tests: some.reduce((sum, { cases }) => sum + cases.length, 0),
    failures: some.reduce((sum, { failures }) => sum + failures, 0),
    errors: some.reduce((sum, { errors }) => sum + errors, 0),
  });
  const body = suites.map((suite) => {
    const cases = `\n${suite.cases.map((item) => `    ${item}\n`).join("")}  `;
    return `  ${element("testsuite", totalsOf(suite.name, [suite]), cases)}\n`;
  });
  const root = element("testsuites", totalsOf(TOOL.name, suites), `\n${body.join("")}`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}

export function junit(report: Report): string {
  const problems = report.missing.map(({ cause, cure }) => `${String(cause)}\nFix: ${cure}`);
  return junitOf([suiteOf(TOOL.name, report, problems)]);
}
