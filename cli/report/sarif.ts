// SARIF 2.1.0, as code scanning reads it.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import type { Location, Log, Notification, ReportingDescriptor, Result } from "sarif";
import type { Part } from "../../policies/findings/text";
import { groupBy } from "../../policies/model/pulumi/group-by";
import { HAZARDS, POLICIES } from "../../policies/rules/index";
import { TOOL } from "../tool";
import type { Report, ReportedFinding } from "./report";
import { fullMessageOf, notesOf } from "./wording";

/** In a message, `[text](target)` makes a link. */
const plain = (text: string) => ({ text: text.replace(/\[(?=[^[\]]*\]\()|\](?=\()/g, "\\$&") });

/** GitHub rejects a whole file for one result without a physical location, so the input's name stands in. */
function locationOf(
  { location, urn: reportedOn, deletedUrn: urn = reportedOn }: ReportedFinding,
  { input }: Report,
): Location {
  // Only a stack that was exported from its backend has an organisation in its name.
  const isListed = input.kind === "export" && input.stack?.split("/").length === 3;
  const standIn = input.file ? basename(input.file) : isListed ? input.stack : "stdin";
  const uri = (location?.file ?? standIn)
    .split("/")
    .map((part) => encodeURIComponent(Buffer.from(part).toString()))
    .join("/");
  return {
    physicalLocation: { artifactLocation: { uri }, region: { startLine: location?.line ?? 1 } },
    logicalLocations: urn ? [{ fullyQualifiedName: urn, kind: "resource" }] : undefined,
  };
}

/** Findings on one subject are told apart by their messages, and only then by their order. */
function fingerprintsOf(findings: readonly ReportedFinding[]): Map<ReportedFinding, string> {
  const bySubject = groupBy(findings, ({ policy, warningId, cluster, urn, deletedUrn = urn, arn }) =>
    JSON.stringify([policy, warningId, cluster, deletedUrn, arn]),
  );
  const fingerprints = new Map<ReportedFinding, string>();
  for (const [subject, group] of bySubject) {
    for (const [message, twins] of groupBy(group, (finding) => finding.message.toString())) {
      for (const [i, finding] of twins.entries()) {
        const identity = group.length > 1 ? `${subject}${i} ${message}` : subject;
        fingerprints.set(finding, createHash("sha256").update(identity).digest("hex"));
      }
    }
  }
  return fingerprints;
}

function resultsOf(reports: readonly Report[]): Result[] {
  const open = reports.flatMap((report) =>
    report.findings.filter(({ level }) => level !== "excepted").map((finding) => ({ finding, report })),
  );
  const fingerprints = fingerprintsOf(open.map(({ finding }) => finding));
  return open.map(({ finding, report }) => ({
    ruleId: finding.policy,
    ruleIndex: POLICIES.findIndex(({ name }) => name === finding.policy),
    level: finding.level === "error" ? "error" : "warning",
    message: plain(fullMessageOf(finding).toString()),
    locations: [locationOf(finding, report)],
    partialFingerprints: { "finding/v1": String(fingerprints.get(finding)) },
    properties: {
      warningId: finding.warningId,
      cluster: finding.cluster,
      arn: finding.arn,
      stack: report.input.stack,
    },
  }));
}

/** One run for all the reports, since GitHub takes only a few in a file. */
export function sarifOf(
  reports: readonly Report[],
  problems: readonly string[],
  remarks: readonly Part[],
): Log {
  const rules = POLICIES.map(({ name, description, remediation, severity }): ReportingDescriptor => ({
    id: name,
    shortDescription: { text: description },
    help: { text: remediation },
    defaultConfiguration: { level: name === HAZARDS ? "warning" : "error" },
    properties: { severity },
  }));
  // GitHub ignores `suppressions`, and would open an alert for an excepted finding that was a result.
  const excepted = reports.flatMap(({ findings }) => findings.filter(({ level }) => level === "excepted"));
  const notes = [
    ...remarks.map(String),
    ...excepted.map((finding) => `${finding.policy}: ${fullMessageOf(finding).toString()}`),
  ];
  const toolExecutionNotifications = [
    ...problems.map((problem): Notification => ({ level: "error", message: plain(problem) })),
    ...notes.map((note): Notification => ({ level: "note", message: plain(note) })),
  ];
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { ...TOOL, rules } },
        invocations: [{ executionSuccessful: problems.length === 0, toolExecutionNotifications }],
        results: resultsOf(reports),
      },
    ],
  };
}

export function sarif(report: Report): Log {
  const problems = report.missing.map(({ cause, cure }) => `${String(cause)} ${cure}`);
  return sarifOf([report], problems, notesOf(report));
}
