// Judges a fleet cluster by cluster, and sums up for each stack what was found on its clusters.
import { isDeepStrictEqual } from "node:util";
import { atMost } from "../../policies/evidence/process/limits";
import { quoted, say } from "../../policies/findings/text";
import { groupBy } from "../../policies/model/pulumi/group-by";
import { isMemberType } from "../../policies/model/stack/member";
import { hiddenIn } from "../hidden-values";
import type { Input } from "../input/input";
import { byLevel, reportOn } from "../judge";
import type { Report } from "../report/report";
import { showProgress } from "../report/terminal";
import { TOOL } from "../tool";
import { type FleetCluster, joinStacks } from "./join";
import { type AuditOptions, judgeCluster, type JudgedPart, type Judgement } from "./judge";
import type { Audit, UnreadableState } from "./report/report";
import type { AuditedStack, Reading } from "./states";

/** A cluster's time limit starts with its first call, so the rest wait here. */
const CLUSTERS_AT_ONCE = 8;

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

/** A second state of a stack adds nothing if it has the same resources, or only hides what the first shows. */
function addsNothing({ stack, copyOf, plan, report }: JudgedPart): boolean {
  if (!copyOf) return false;
  if (stack.isSealed && !copyOf.isSealed) return report.verdict !== "blocked";
  return isDeepStrictEqual(plan.run.deployed, copyOf.subjects[0]?.plan.run.deployed);
}

function verdictOf(isBlocked: boolean, missing: readonly unknown[]): Report["verdict"] {
  return isBlocked ? "blocked" : missing.length > 0 ? "incomplete" : "passed";
}

type Share = readonly [cluster: Judgement, part: JudgedPart];

function reportOf(
  stack: AuditedStack,
  shares: readonly Share[],
  { settings, isStrict }: AuditOptions,
): Report {
  const parts = shares.map(([, part]) => part);
  const changes = parts.flatMap(({ change }) => change ?? []);
  const whole = reportOn({ changes, findings: [] }, evidenceOf(stack), settings, isStrict);
  const findings = parts.flatMap(({ report }) => report.findings).sort(byLevel);
  const unread = shares.flatMap(([{ name }, part]) =>
    part.unread.map(({ cause, cure }) => ({
      cause: name ? say`Cluster ${quoted(name)}: ${cause}` : cause,
      cure,
    })),
  );
  const missing = [...whole.missing, ...unread];
  const original = parts.find(({ copyOf }) => copyOf)?.copyOf;
  const notes = [
    shares.some(([{ isAmbiguous }]) => isAmbiguous) && AMBIGUOUS,
    original &&
      say`${quoted(original.evidence.file ?? "-")} holds another state of this stack, and that one counts for the other stacks.`,
  ];
  const isBlocked = findings.some(({ level }) => level === "error");
  return {
    ...whole,
    verdict: verdictOf(isBlocked, missing),
    findings,
    missing,
    notes: [...whole.notes, ...notes.filter((note) => note !== false && note !== undefined)],
  };
}

function unreadableIn({ input: { file, stack }, missing }: Report): UnreadableState[] {
  return missing.map(({ cause, cure }) => ({ file, stack, cause: say`${cause} ${cure}` }));
}

async function judgeAll(
  clusters: readonly FleetCluster<AuditedStack>[],
  options: AuditOptions,
): Promise<Judgement[]> {
  const inTurn = atMost(CLUSTERS_AT_ONCE);
  let done = 0;
  const judge = async (cluster: FleetCluster<AuditedStack>) => {
    const judgement = await inTurn(() => judgeCluster(cluster, options));
    if (options.readCluster) showProgress(`Read ${++done} of ${clusters.length} clusters.`);
    return judgement;
  };
  try {
    return await Promise.all(clusters.map(judge));
  } finally {
    showProgress("");
  }
}

export async function assessFleet(readings: readonly Reading[], options: AuditOptions): Promise<Audit> {
  const given = readings.flatMap((reading) => ("cause" in reading ? [] : reading));
  const clusters = await judgeAll(joinStacks(given.toSorted(byAuthority)), options);

  const shares = groupBy(
    clusters.flatMap((cluster) => cluster.parts.map((part): Share => [cluster, part])),
    ([, { stack }]) => stack,
  );
  // A stack without clusters shows only by its time that it has been given twice.
  const deployments = groupBy(given, ({ name, time }) => `${name.join("/")} ${String(time)}`);
  const firsts = new Set([...deployments.values()].map(([first]) => first));
  const isRepeat = (stack: AuditedStack) =>
    shares.get(stack)?.every(([, part]) => addsNothing(part)) ??
    (stack.time !== undefined && !firsts.has(stack));
  const kept = new Set(given.filter((stack) => !isRepeat(stack)));

  const stacks = [...kept].map((stack) => reportOf(stack, shares.get(stack) ?? [], options));
  const unreadable = [...readings.filter((reading) => "cause" in reading), ...stacks.flatMap(unreadableIn)];
  const isBlocked = stacks.some(({ verdict }) => verdict === "blocked");
  return {
    report: { version: 1, tool: TOOL, verdict: verdictOf(isBlocked, unreadable), stacks, unreadable },
    clusters: clusters.map((cluster) => ({
      ...cluster,
      parts: cluster.parts.filter(({ stack }) => kept.has(stack)),
    })),
    notes: options.settings.notes,
    isLive: options.readCluster !== undefined,
  };
}
