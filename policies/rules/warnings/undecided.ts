import { gapText } from "../../findings/defects";
import type { Problem } from "../../findings/finding";
import { advice, mapNodes, rotate } from "../../findings/fixes";
import { clusterName, mapName, nodesName, resourceName, roleName } from "../../findings/names";
import { list, say } from "../../findings/text";
import { MAP_KEYS } from "../../model/aws-auth/auth-map";
import { type Change, overwrites, switchesToApi } from "../../model/change/change";
import { defectIn, hasAccessEntry } from "../../model/effects/gap";
import { rotationFrom } from "../../model/effects/new-roles";
import { administrators } from "../../model/effects/principals";
import { racesIn } from "../../model/effects/races";
import { type NodeRole, remains } from "../../model/nodes/nodes";
import { roleWithArn } from "../../model/nodes/role";
import { mend } from "../link-fixes";
import type { Check, Warning } from "../rule";
import { onGaps } from "./node-roles";

/** Whether the unknown text is computed from the role, and so very likely maps it. */
function feedsMap({ map }: Change, { role }: NodeRole): boolean {
  const sources = map.declaration?.resource.propertyDependencies?.data ?? [];
  return role.resource !== undefined && sources.includes(role.resource.urn);
}

function unknownText(change: Change): Problem[] {
  const { after, map, cluster } = change;
  const keys = MAP_KEYS.filter(
    (key) => overwrites(change, key) && !after.map[key].isKnown && after.map[key].faults.length === 0,
  );
  // The map was computed from a role whose nodes now move to another, and no longer is.
  const isLeft = ({ role, nodes }: NodeRole) =>
    !nodes.some(remains) &&
    map.steps.some(
      ({ before }) =>
        role.resource && before?.resource.propertyDependencies?.data?.includes(role.resource.urn),
    );
  const kept = change.plan.run.remediated?.get(String(map.declaration?.resource.urn)) ?? [];
  const doubtful = change.roles.filter(
    (nodeRole) =>
      keys.includes("mapRoles") &&
      nodeRole.kind !== "auto" &&
      !feedsMap(change, nodeRole) &&
      !kept.some((arn) => roleWithArn(arn)?.key === nodeRole.role.key) &&
      !hasAccessEntry(after, nodeRole) &&
      (isLeft(nodeRole) || defectIn(map.deployed, change, nodeRole)),
  );
  const ofRoles = doubtful.map((nodeRole) => ({
    harm: say`Nothing shows that it will map ${roleName(change, nodeRole.role)}, for ${nodesName(change, nodeRole)}.`,
    fixes: mapNodes(change, nodeRole, "Unless it does,"),
  }));
  // A new cluster has no one to lose.
  if (keys.length === 0 || (cluster.isNew && doubtful.length === 0)) return [];
  const harm = say`Whether this write to ${mapName(change)} is safe cannot be decided until the update: ${list(keys)} ${keys.length > 1 ? "are" : "is"} unknown.`;
  const rotations = keys.includes("mapRoles")
    ? change.roles.flatMap((r) => rotate(rotationFrom(change, r)))
    : [];
  return [
    { harm, fixes: [advice("The update judges it again, before it writes."), ...rotations] },
    ...ofRoles,
  ];
}

function unknownSettings(change: Change): Problem[] {
  const { map, before, after, cluster } = change;
  const isFlagUnknown = map.steps.some(
    ({ action, after: next }) =>
      action === "update" && !next.isPatch && next.provider.isMutable === undefined,
  );
  const isTargetUnknown = map.steps.some((step) => step.after?.provider.hasUnknownTarget && step.isUncertain);
  const losesEntry = before.entries.all.some((entry) => !after.entries.of(entry));
  const isAtStake = map.sent.size > 0 || switchesToApi(change) || losesEntry;
  const hasUnknownPolicy = administrators(before).some((principal) =>
    after.entries.of(principal)?.policies.some(({ arn }) => !arn),
  );
  const unknowns = [
    ...(isFlagUnknown ? ["the provider's enableConfigMapMutable"] : []),
    ...(cluster.mayBeReplaced ? ["whether its change replaces it"] : []),
    ...(isTargetUnknown && !cluster.mayBeReplaced ? ["the provider's kubeconfig"] : []),
    ...(cluster.hasUnknownMode ? ["the authentication mode"] : []),
    ...(isAtStake && after.entries.hasUnknownPrincipal ? ["the principal of an access entry"] : []),
    ...(hasUnknownPolicy ? ["an administrator's access policy"] : []),
  ];
  return unknowns.map((unknown) => ({
    harm: say`Whether ${clusterName(change)} stays reachable cannot be decided until the update: ${unknown} is unknown.`,
    fixes: [advice("Give it a value that a preview can know.")],
  }));
}

const unknownCover = onGaps("undecided", (change, gap) => ({
  harm: say`Whether ${nodesName(change, gap.nodeRole)} can reach ${clusterName(change)} cannot be decided from this stack, in which
    ${gapText(change, gap)}.`,
  fixes:
    change.after.mode === "API" || gap.nodeRole.kind === "auto"
      ? mend(change, gap, "Unless another stack does,")
      : [advice("Make sure that the role has an access entry of a node type, or an entry in aws-auth.")],
}));

function unknownOrder(change: Change): Problem[] {
  return racesIn(change).map(({ first, second, movesNodes }) => ({
    harm: say`Whether ${resourceName(first)} is written before ${resourceName(second)} cannot be decided until the
      update, which stops if it is not: ${clusterName(change)} would shut someone out in between.`,
    fixes: movesNodes
      ? rotate({ through: second })
      : [advice(say`Deploy the change to ${resourceName(first)} in a run of its own first.`)],
  }));
}

const check: Check = (change, options) => [
  ...unknownText(change),
  ...unknownSettings(change),
  ...unknownOrder(change),
  ...unknownCover(change, options),
];

export const undecided: Warning = { id: "undecided", check };
