// Brings the stacks of an audit to the pipeline, and makes a report for each stack and a line for each cluster.
import { Configuration } from "../../policies/config/configuration";
import type { Settings } from "../../policies/config/settings";
import { evaluateCluster, type JudgedPart } from "./judge";
import type { Evaluation } from "../../policies/pipeline/pipeline";
import { quoted, say } from "../../policies/findings/text";
import { isMemberType } from "../../policies/model/stack/member";
import { joinStacks } from "./join";
import { reportOn } from "../judge";
import { hiddenIn } from "../hidden-values";
import type { Input } from "../input/input";
import type { AuditedStack, Reading } from "./states";
import type { Audit, ClusterLine, Unreadable } from "./report/report";
import type { Report } from "../report/report";
import { TOOL } from "../tool";

type Judged = JudgedPart<AuditedStack>;
type Reports = Map<AuditedStack, Report>;
type PartsOf = ReadonlyMap<AuditedStack, readonly Judged[]>;

const AMBIGUOUS =
  "A cluster's name here fits several clusters, and the state shows no endpoint, region or account that tells " +
  "which. It is judged without the other stacks.";

/** Of two states of one stack, the one that can be read counts, and then the newer. */
const byAuthority = (a: AuditedStack, b: AuditedStack) =>
  Number(a.isSealed) - Number(b.isSealed) || (b.time ?? 0) - (a.time ?? 0);

/** Nodes whose cluster is encrypted could belong to any other stack's. */
function evidenceOf({ evidence, subjects, isSealed }: AuditedStack): Input {
  const isAdrift =
    isSealed && subjects.length === 0 && hiddenIn(evidence.subject).some(({ type }) => isMemberType(type));
  const { cause, cure } = evidence.whyHidden;
  const missing = [{ cause: `The cluster of its resources may be secret, and ${cause}.`, cure }];
  return isAdrift ? { ...evidence, missing, subject: { audited: [] } } : evidence;
}

function evaluationOf(parts: readonly Judged[] = []): Evaluation {
  return {
    changes: parts.flatMap(({ changes }) => changes),
    findings: parts.flatMap(({ findings }) => findings),
  };
}

/** Leaves out each second state of a stack that adds nothing to the first. */
function dropCopies(reports: Reports, partsOf: PartsOf): void {
  const contentOf = ({ findings, clusters }: Report) =>
    JSON.stringify([findings.map(({ message }) => message), clusters]);
  const idle = new Set<string>();
  for (const [stack, report] of reports) {
    const originals = (partsOf.get(stack) ?? []).map(({ part }) => part.copyOf && reports.get(part.copyOf));
    const [original] = originals;
    if (originals.length === 0 && stack.time) {
      const deployment = `${stack.name.join("/")} ${stack.time}`;
      if (idle.has(deployment)) reports.delete(stack);
      idle.add(deployment);
    }
    if (!original) continue;
    const isCovered = stack.isSealed && original.missing.length === 0 && report.verdict !== "blocked";
    if (originals.every(Boolean) && (isCovered || contentOf(report) === contentOf(original)))
      reports.delete(stack);
    else {
      const note = say`${quoted(original.input.file ?? "-")} holds another state of this stack, and that one counts for the other stacks.`;
      reports.set(stack, { ...report, notes: [...report.notes, note] });
    }
  }
}

function lineOf(
  parts: readonly Judged[],
  isAmbiguous: boolean,
  reports: Reports,
  partsOf: PartsOf,
): ClusterLine {
  const own = parts.flatMap(({ part: { stack }, changes: [change], findings }) => {
    const report = reports.get(stack);
    if (!report) return [];
    // A report has a table for each of its stack's changes, in their order.
    const table = change && report.clusters[evaluationOf(partsOf.get(stack)).changes.indexOf(change)];
    const harms = new Set(findings.map(({ harm }) => harm));
    return { report, table, findings: report.findings.filter(({ harm }) => harms.has(harm)) };
  });
  const holder = own.find(({ table }) => table?.mode)?.table;
  return {
    name: holder?.name ?? own.find(({ table }) => table?.name !== undefined)?.table?.name,
    mode: holder?.mode?.after,
    isAmbiguous,
    isDeclared: own.some(({ table }) => table?.declaredBy),
    stacks: own.map(({ report, findings }) => ({ report, findings })),
  };
}

function unreadableIn({ input: { file, stack }, missing }: Report): Unreadable[] {
  return missing.map(({ cause, cure }) => ({ file, stack, cause: say`${cause} ${cure}` }));
}

export async function assessFleet(
  readings: readonly Reading[],
  settings: Settings,
  isStrict: boolean,
): Promise<Audit> {
  const stacks = readings.flatMap((reading) => ("cause" in reading ? [] : reading));
  const configurationOf = ({ name }: AuditedStack) => new Configuration(settings.options, name);
  const clusters: { parts: Judged[]; isAmbiguous: boolean }[] = [];
  const partsOf = new Map(stacks.map((stack): [AuditedStack, Judged[]] => [stack, []]));
  const ambiguous = new Set<AuditedStack>();
  for (const cluster of joinStacks(stacks.toSorted(byAuthority))) {
    const parts = await evaluateCluster(cluster, configurationOf);
    clusters.push({ parts, isAmbiguous: cluster.isAmbiguous });
    for (const judged of parts) {
      partsOf.get(judged.part.stack)?.push(judged);
      if (cluster.isAmbiguous) ambiguous.add(judged.part.stack);
    }
  }

  const reports: Reports = new Map();
  for (const [stack, parts] of partsOf) {
    const report = reportOn(evaluationOf(parts), evidenceOf(stack), settings, isStrict);
    reports.set(stack, ambiguous.has(stack) ? { ...report, notes: [...report.notes, AMBIGUOUS] } : report);
  }
  dropCopies(reports, partsOf);

  const all = [...reports.values()];
  const unreadable = [...readings.filter((reading) => "cause" in reading), ...all.flatMap(unreadableIn)];
  const unblocked = unreadable.length > 0 ? "incomplete" : "passed";
  const verdict = all.some((report) => report.verdict === "blocked") ? "blocked" : unblocked;
  return {
    report: { version: 1, tool: TOOL, verdict, stacks: all, unreadable },
    clusters: clusters.map(({ parts, isAmbiguous }) => lineOf(parts, isAmbiguous, reports, partsOf)),
    notes: settings.notes,
  };
}
