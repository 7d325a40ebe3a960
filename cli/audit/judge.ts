// Judges one cluster of a fleet: each of its stacks through the pipeline, and each fault once.
import type { Configuration } from "../../policies/config/configuration";
import type { Finding } from "../../policies/findings/finding";
import { messageOf } from "../../policies/findings/render/message";
import type { FleetCluster, Part } from "./join";
import { nodeRolesMapped } from "../../policies/rules/aws-auth-node-roles-mapped";
import { sharedNodeRole } from "../../policies/rules/aws-auth-shared-node-role";
import { roleShared } from "../../policies/rules/warnings/role-shared";
import { roleUndeclared } from "../../policies/rules/warnings/role-undeclared";
import { roleUnmapped } from "../../policies/rules/warnings/role-unmapped";
import { type Evaluation, Pipeline } from "../../policies/pipeline/pipeline";

export interface JudgedPart<S> extends Evaluation {
  readonly part: Part<S>;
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

export async function evaluateCluster<S>(
  { parts }: FleetCluster<S>,
  configurationOf: (stack: S) => Configuration,
): Promise<JudgedPart<S>[]> {
  const reporters = new Map<string, S>();
  const judged: JudgedPart<S>[] = [];
  for (const part of parts) {
    const { fleet, stack, copyOf = stack, judgesNodes } = part;
    const pipeline = new Pipeline({ fleet });
    const { changes, findings } = await pipeline.evaluate([part], configurationOf(stack));
    const isOwn = (finding: Finding) => {
      if (!judgesNodes && ABOUT_NODES.includes(kindOf(finding))) return false;
      const fault = faultOf(finding);
      if (!reporters.has(fault)) reporters.set(fault, copyOf);
      return reporters.get(fault) === copyOf;
    };
    judged.push({ part, changes, findings: fleet ? findings.filter(isOwn) : findings });
  }
  return judged;
}
