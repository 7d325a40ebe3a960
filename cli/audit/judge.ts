// Judges one cluster of a fleet: each of its stacks through the pipeline, and each fault once.
import { Configuration } from "../../policies/config/configuration";
import type { Finding } from "../../policies/findings/finding";
import type { Change } from "../../policies/model/change/change";
import { type Evaluation, Pipeline } from "../../policies/pipeline/pipeline";
import { nodeRolesMapped } from "../../policies/rules/aws-auth-node-roles-mapped";
import { sharedNodeRole } from "../../policies/rules/aws-auth-shared-node-role";
import { roleShared, roleUndeclared, roleUnmapped } from "../../policies/rules/warnings/node-roles";
import type { Settings } from "../input/config/settings";
import { assessEveryone } from "../doctor/assessed";
import { findingsNow } from "../doctor/findings";
import { asMissing, unreadOn } from "../input/unread";
import { reportOn } from "../judge";
import { type Migration, migrationOf, STEPS } from "../migrate/plan";
import type { FleetCluster, StackPart } from "./join";
import type { ClusterReader, Read } from "./live";
import type { JudgedCluster, StackOnCluster } from "./report/report";
import type { AuditedStack } from "./states";

export interface AuditOptions {
  readonly settings: Settings;
  readonly isStrict: boolean;
  /** With --live. */
  readonly readCluster?: ClusterReader;
}

export interface JudgedPart extends StackPart<AuditedStack>, StackOnCluster {
  /** Absent where the guard itself has failed. */
  readonly change?: Change;
  readonly configuration: Configuration;
}

export interface Judgement extends JudgedCluster {
  readonly parts: readonly JudgedPart[];
}

const ABOUT_NODES = [
  nodeRolesMapped.name,
  sharedNodeRole.name,
  roleShared.id,
  roleUndeclared.id,
  roleUnmapped.id,
];

const kindOf = ({ policy, warningId }: Finding) => warningId ?? policy;

/** Equal for one fault, whichever stack it is seen from. A warning that names no one is about its own stack. */
function faultOf(finding: Finding): string {
  const { principalKeys, warningId, subject, key } = finding;
  const what = principalKeys.length > 0 ? principalKeys.toSorted() : [warningId ? key : subject];
  return JSON.stringify([kindOf(finding), ...what]);
}

/** Gives the test of whether a stack is the one to report a finding. The first that sees a fault does. */
function firstToSee(): (part: StackPart<AuditedStack>, finding: Finding) => boolean {
  const reporters = new Map<string, AuditedStack>();
  return ({ fleet, stack, copyOf = stack, judgesNodes }, finding) => {
    if (!fleet) return true;
    if (!judgesNodes && ABOUT_NODES.includes(kindOf(finding))) return false;
    const fault = faultOf(finding);
    if (!reporters.has(fault)) reporters.set(fault, copyOf);
    return reporters.get(fault) === copyOf;
  };
}

const stepOf = ({ next, unconfirmed = next }: Migration) => STEPS.indexOf(unconfirmed);

/** Each stack that declares the map has its own mappings to move, and the cluster waits for the last. */
function lastToMove(parts: readonly JudgedPart[]): Migration | undefined {
  return parts
    .flatMap(({ change, configuration }, i) =>
      change && (i === 0 || change.map.declaration) ? migrationOf(change, configuration) : [],
    )
    .sort((a, b) => stepOf(a) - stepOf(b) || b.blockers.length - a.blockers.length)[0];
}

async function evaluate(
  part: StackPart<AuditedStack>,
  configuration: Configuration,
  read: Read | undefined,
): Promise<Evaluation> {
  const pipeline = new Pipeline({ fleet: part.fleet, given: read && (() => read) });
  // A stack that only runs nodes, or grants access, leaves the cluster as a whole to the others.
  if (!read || !(part.judgesNodes || part.fleet?.writers.length))
    return pipeline.evaluate([part], configuration);
  const change = await pipeline.changeOf(part, configuration);
  return change
    ? {
        changes: [change],
        findings: findingsNow(change, configuration, assessEveryone(change, configuration)),
      }
    : { changes: [], findings: [] };
}

export async function judgeCluster(
  cluster: FleetCluster<AuditedStack>,
  { settings, isStrict, readCluster }: AuditOptions,
): Promise<Judgement> {
  const read = await readCluster?.(cluster);
  const reports = firstToSee();
  const parts: JudgedPart[] = [];
  for (const part of cluster.parts) {
    const { stack } = part;
    const configuration = new Configuration(settings.options, stack.name);
    const { changes, findings } = await evaluate(part, configuration, read);
    const [change] = changes;
    const unread = read && change ? unreadOn(change, configuration) : [];
    // What could not be read is listed once, as missing.
    const isNews = (finding: Finding) =>
      !unread.some(({ warningId }) => warningId === finding.warningId) && reports(part, finding);
    parts.push({
      ...part,
      change,
      configuration,
      unread: (parts.length === 0 ? unread : []).filter(({ isAccepted }) => !isAccepted).map(asMissing),
      report: reportOn({ changes, findings: findings.filter(isNews) }, stack.evidence, settings, isStrict),
    });
  }
  const originals = parts.filter(({ copyOf }) => !copyOf);
  const tables = originals.flatMap(({ report }) => report.clusters);
  const holder = tables.find(({ mode }) => mode);
  return {
    name: holder?.name ?? tables.find(({ name }) => name !== undefined)?.name,
    mode: read?.account.state === "read" ? read.account.mode : holder?.mode?.after,
    isAmbiguous: cluster.isAmbiguous,
    isDeclared: tables.some(({ declaredBy }) => declaredBy),
    migration: lastToMove(originals),
    parts,
  };
}
