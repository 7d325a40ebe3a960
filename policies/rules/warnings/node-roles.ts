// Node roles that are unmapped already, or that a later run would cut off.
import { defectText } from "../../findings/defects";
import type { Problem } from "../../findings/finding";
import { advice, mapNodes } from "../../findings/fixes";
import { clusterName, mapName, nodesName, principalName, roleName, sourceNames } from "../../findings/names";
import { capitalise, say } from "../../findings/text";
import { accessEntryOf, principalWithArn } from "../../model/access/access";
import { kindOfEntry, WINDOWS_GROUP } from "../../model/aws-auth/node-entry";
import { type Change, switchesToApi } from "../../model/change/change";
import { gapsIn } from "../../model/effects/coverage";
import type { Gap } from "../../model/effects/gap";
import { entriesBesideNodes, hasEntryFor } from "../../model/effects/principals";
import { fargateClashes, managedRoleSharers, windowsClashes } from "../../model/effects/sharing";
import { isRunning, remains } from "../../model/nodes/nodes";
import { fargateClash, isNewClash, ownRoleFixes } from "../aws-auth-shared-node-role";
import { isBlockedFor } from "../doubts";
import { ofOldGap } from "../gap-wordings";
import type { Check, Warning } from "../rule";

/** A check that words each gap of one standing. */
export function onGaps(standing: Gap["standing"], word: (change: Change, gap: Gap) => Problem): Check {
  return (change, { allowSameRunRetirement }) =>
    gapsIn(change, allowSameRunRetirement)
      .filter((gap) => gap.standing === standing)
      .map((gap) => ({ principals: [{ role: gap.nodeRole.role }], ...word(change, gap) }));
}

const undeclared = onGaps("undeclared", (change, { nodeRole, defect }) => ({
  harm: say`The next write to ${mapName(change)}, even a \`--refresh\` or a new label, would cut off
    ${nodesName(change, nodeRole)}: in the program, ${roleName(change, nodeRole.role)} ${defectText(change, defect)}.`,
  fixes: mapNodes(change, nodeRole),
}));

export const roleUndeclared: Warning = { id: "role-undeclared", check: undeclared };

const unmapped = onGaps("unmapped", ofOldGap);

export const roleUnmapped: Warning = { id: "role-unmapped", check: unmapped };

function shared(change: Change): Problem[] {
  const managed = managedRoleSharers(change)
    .filter(({ one, nodeRole }) => one.some(remains) && nodeRole.kind !== "fargate")
    .map((sharing) => ({
      harm: say`Deleting ${sourceNames(change, sharing.one.filter(remains))} would make EKS unmap
        ${roleName(change, sharing.nodeRole.role)} on ${clusterName(change)}, and cut off ${sourceNames(change, sharing.other)}.`,
      fixes: ownRoleFixes(change, sharing),
      principals: [{ role: sharing.nodeRole.role }],
    }));
  const fargate = fargateClashes(change)
    .filter((clash) => !isNewClash(change, clash))
    .map((clash) => fargateClash(change, clash));
  const windows = windowsClashes(change).map(({ nodeRole, one, other }) => ({
    harm: say`${capitalise(sourceNames(change, one))} (Windows) and ${sourceNames(change, other)} (Linux) share
      ${roleName(change, nodeRole.role)} on ${clusterName(change)}. EKS drops ${WINDOWS_GROUP} when it next maps the role for Linux.`,
    fixes: [advice("Give the Windows nodes a role of their own.")],
    principals: [{ role: nodeRole.role }],
  }));
  return [...managed, ...fargate, ...windows];
}

export const roleShared: Warning = { id: "role-shared", check: shared };

const VERIFY = "Check with `aws eks list-access-entries` that it exists";

const afterUnmapping = onGaps("access-entry-only", (change, { nodeRole, defect }) => ({
  harm: say`After this run ${roleName(change, nodeRole.role)} ${defectText(change, defect)}, so ${nodesName(change, nodeRole)} depend on an
    access entry that EKS should have made on ${clusterName(change)}.`,
  fixes: [advice(`${VERIFY}, or keep the role mapped.`)],
}));

/** AWS says to verify the entries of managed groups and Fargate profiles that are older than the mixed mode. */
function afterSwitch(change: Change): Problem[] {
  if (!switchesToApi(change) || change.evidence.account.state === "read") return [];
  const known = change.roles
    .filter(
      (r) =>
        r.isMappedByEks &&
        r.nodes.some((some) => isRunning(some) && remains(some)) &&
        !accessEntryOf(change.after, r),
    )
    .map((nodeRole) => nodesName(change, nodeRole));
  const others = entriesBesideNodes(change, change.before.map)
    .filter((entry) => kindOfEntry(entry) === "fargate" && !hasEntryFor(change.after, entry))
    .map(({ arn }) => say`any pods on ${principalName(change, principalWithArn(arn))}`);
  return [...known, ...others].map((who) => ({
    harm: say`In API mode, ${who} depend on an access entry that EKS should have made on ${clusterName(change)}.
      Older managed groups and Fargate profiles may lack it.`,
    fixes: [advice(`${VERIFY}, before you switch.`)],
  }));
}

const unverified: Check = (change, options) =>
  isBlockedFor("account-unreadable", change, options)
    ? []
    : [...afterUnmapping(change, options), ...afterSwitch(change)];

export const accessEntryOnly: Warning = { id: "access-entry-only", check: unverified };
