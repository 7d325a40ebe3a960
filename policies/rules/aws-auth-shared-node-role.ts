import type { Problem } from "../findings/finding";
import type { Fix } from "../findings/fix";
import { advice, grantNodes, makeMutable } from "../findings/fixes";
import { clusterName, nodesName, roleName, sourceNames } from "../findings/names";
import { capitalise, say } from "../findings/text";
import { type Change, isAudit } from "../model/change/change";
import { isPartial } from "../model/stack/scope";
import { fargateClashes, managedRoleSharers, type Sharing } from "../model/effects/sharing";
import { whyDataReplaces } from "../model/steps/step";
import { isAdded, resourceOf } from "../model/nodes/nodes";
import type { Rule } from "./rule";

export function ownRoleFixes(change: Change, { nodeRole }: Sharing): Fix[] {
  const { declaration } = change.map;
  const how = declaration?.isFromEksLibrary
    ? " (an eks.NodeGroup with its own instanceProfile, and its role in instanceRoles)"
    : "";
  const isFixed = declaration && whyDataReplaces(declaration);
  const mayGrant = change.after.mode !== "CONFIG_MAP" && nodeRole.kind !== "fargate";
  return [
    advice(say`Keep one managed node group on this role; it may be scaled to zero. To be rid of it, first move the
      other nodes to a mapped role of their own${how}, and delete the group in a later run.${isFixed ? " Mapping that role needs a mutable map." : ""}`),
    ...(isFixed ? [makeMutable(declaration)] : []),
    ...(mayGrant
      ? [
          {
            ...grantNodes(change, nodeRole, "Or, in an earlier run and importing the one that EKS made,"),
            isImported: true,
          },
        ]
      : []),
  ];
}

function lastManagedGroup(change: Change, sharing: Sharing): Problem {
  const {
    nodeRole: { role, kind },
    one: managed,
    other,
  } = sharing;
  return {
    harm: say`This run would cut ${nodesName(change, { kind, nodes: other })} off from ${clusterName(change)}: it removes
      ${sourceNames(change, managed)}, and EKS unmaps ${roleName(change, role)} when its last managed node group goes,
      whatever the program declares.`,
    fixes: ownRoleFixes(change, sharing),
    subject: `managed ${role.key}`,
    principals: [{ role }],
  };
}

export function fargateClash(
  change: Change,
  { nodeRole: { role }, one: fargate, other: ec2 }: Sharing,
): Problem {
  return {
    harm: say`${capitalise(sourceNames(change, fargate))} and ${sourceNames(change, ec2)} share ${roleName(change, role)} on
      ${clusterName(change)}. A role has one username, and Fargate's makes EC2 nodes go NotReady.`,
    fixes: [advice("Give the Fargate profile a pod execution role of its own.")],
    subject: `fargate ${role.key}`,
    principals: [{ role }],
    resource: resourceOf([...fargate, ...ec2].find(isAdded)),
  };
}

/** A clash that was there before the run only warns. */
export function isNewClash(change: Change, { one, other }: Sharing): boolean {
  return isAudit(change) || [...one, ...other].some(isAdded);
}

function newClashes(change: Change): Problem[] {
  return fargateClashes(change)
    .filter((clash) => isNewClash(change, clash))
    .map((clash) => fargateClash(change, clash));
}

export const sharedNodeRole: Rule = {
  name: "aws-auth-shared-node-role",
  description: "EKS rewrites the entry of a role that different kinds of node share.",
  severity: "critical",
  remediation: "Give managed node groups, self-managed nodes and Fargate profiles roles of their own.",
  options: {},
  check: (change) => [
    ...managedRoleSharers(change)
      .filter(({ one }) => !isPartial(change.plan.scope) && one.every(({ fate }) => fate === "removed"))
      .map((sharing) => lastManagedGroup(change, sharing)),
    ...newClashes(change),
  ],
  checkRole: newClashes,
};
