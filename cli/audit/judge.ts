// Judges one cluster of a fleet: each of its stacks through the pipeline, and each fault once.
import { Configuration } from "../../policies/config/configuration";
import type { Finding } from "../../policies/findings/finding";
import { messageOf } from "../../policies/findings/render/message";
import type { Change } from "../../policies/model/change/change";
import { Pipeline } from "../../policies/pipeline/pipeline";
import { nodeRolesMapped } from "../../policies/rules/aws-auth-node-roles-mapped";
import { sharedNodeRole } from "../../policies/rules/aws-auth-shared-node-role";
import { roleShared, roleUndeclared, roleUnmapped } from "../../policies/rules/warnings/node-roles";
import type { Settings } from "../input/config/settings";
import { reportOn } from "../judge";
import { type Migration, migrationOf, STEPS } from "../migrate/plan";
import type { FleetCluster, Part } from "./join";
import type { JudgedCluster, StackOnCluster } from "./report/report";
import type { AuditedStack } from "./states";

export interface AuditOptions {
  readonly settings: Settings;
  readonly isStrict: boolean;
}

export interface JudgedPart extends Part<AuditedStack>, StackOnCluster {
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

/** Equal for one fault, whichever stack it is seen from. */
function faultOf(finding: Finding): string {
  // Who shares a role does not depend on whose map it is.
  if (finding.warningId === roleShared.id) return roleShared.id;
  return `${kindOf(finding)} ${finding.arn ?? messageOf(finding).toString()}`;
}

/** Gives the test of whether a stack is the one to report a finding. The first that sees a fault does. */
function firstToSee(): (part: Part<AuditedStack>, finding: Finding) => boolean {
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

export async function judgeCluster(
  cluster: FleetCluster<AuditedStack>,
  { settings, isStrict }: AuditOptions,
): Promise<Judgement> {
  const reports = firstToSee();
  const parts: JudgedPart[] = [];
  for (const part of cluster.parts) {
    const { fleet, stack } = part;
    const configuration = new Configuration(settings.options, stack.name);
    const { changes, findings } = await new Pipeline({ fleet }).evaluate([part], configuration);
    const own = { changes, findings: findings.filter((finding) => reports(part, finding)) };
    parts.push({
      ...part,
      change: changes[0],
      configuration,
      report: reportOn(own, stack.evidence, settings, isStrict),
    });
  }
  const originals = parts.filter(({ copyOf }) => !copyOf);
  const tables = originals.flatMap(({ report }) => report.clusters);
  const holder = tables.find(({ mode }) => mode);
  return {
    name: holder?.name ?? tables.find(({ name }) => name !== undefined)?.name,
    mode: holder?.mode?.after,
    isAmbiguous: cluster.isAmbiguous,
    isDeclared: tables.some(({ declaredBy }) => declaredBy),
    migration: lastToMove(originals),
    parts,
  };
}
