import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { clusterName, roleName, sourceNames } from "../../findings/names";
import { capitalise, say } from "../../findings/text";
import { WINDOWS_GROUP } from "../../model/aws-auth/node-entry";
import type { Change } from "../../model/change/change";
import { fargateClashes, managedRoleSharers, windowsClashes } from "../../model/effects/sharing";
import { remains } from "../../model/nodes/nodes";
import { fargateClash, isNewClash, ownRoleFixes } from "../aws-auth-shared-node-role";
import type { Warning } from "../rule";

function check(change: Change): Problem[] {
  const managed = managedRoleSharers(change)
    .filter(({ one, nodeRole }) => one.some(remains) && nodeRole.kind !== "fargate")
    .map((sharing) => ({
      harm: say`Deleting ${sourceNames(change, sharing.one.filter(remains))} would make EKS unmap
        ${roleName(change, sharing.nodeRole.role)} on ${clusterName(change)}, and cut off ${sourceNames(change, sharing.other)}.`,
      fixes: ownRoleFixes(change, sharing),
    }));
  const fargate = fargateClashes(change)
    .filter((clash) => !isNewClash(change, clash))
    .map((clash) => fargateClash(change, clash));
  const windows = windowsClashes(change).map(({ nodeRole, one, other }) => ({
    harm: say`${capitalise(sourceNames(change, one))} (Windows) and ${sourceNames(change, other)} (Linux) share
      ${roleName(change, nodeRole.role)} on ${clusterName(change)}. EKS drops ${WINDOWS_GROUP} when it next maps the role for Linux.`,
    fixes: [advice("Give the Windows nodes a role of their own.")],
  }));
  return [...managed, ...fargate, ...windows];
}

export const roleShared: Warning = { id: "role-shared", check };
