// The harm and the fix of each gap that aws-auth-node-roles-mapped blocks.
import { defectText, gapText } from "../findings/defects";
import type { Problem } from "../findings/finding";
import type { Fix } from "../findings/fix";
import { accessEntryType, advice, grantNodes, mapNodes, placeOf, rotate } from "../findings/fixes";
import { clusterName, nodesName, resourceName, roleName } from "../findings/names";
import { capitalise, type Part, quoted, say, type Text } from "../findings/text";
import { accessOf, usernameOf } from "../model/access/access";
import { namesBySession } from "../model/aws-auth/node-entry";
import { type Change, isAudit, overwrites } from "../model/change/change";
import { defectIn, driftedEntryOf, type Gap } from "../model/effects/gap";
import { rotationFrom, rotationTo } from "../model/effects/new-roles";
import { isAdded, isGuess, isRunning, type NodeRole, remains, resourceOf } from "../model/nodes/nodes";
import { isPartial } from "../model/stack/scope";
import { correctEntry, mend } from "./link-fixes";

type Wording = Pick<Problem, "harm" | "fixes" | "resource">;

function cutsOff(change: Change, nodeRole: NodeRole, why: Part): Text {
  return say`This run would cut ${nodesName(change, nodeRole)} off from ${clusterName(change)}: ${why}`;
}

function orGrant(change: Change, nodeRole: NodeRole): Fix[] {
  const isPossible = change.after.mode === "API_AND_CONFIG_MAP" && !nodeRole.isMappedByEks;
  return isPossible ? [grantNodes(change, nodeRole, "Or, in an earlier run,")] : [];
}

function ofLostEntry(change: Change, { nodeRole, defect }: Gap): Wording {
  const { role, nodes, isMappedByEks } = nodeRole;
  const wasDeclared = !defectIn(change.map.deployed, change, nodeRole);
  const mayBeRetired =
    defect.is === "no-mapping" && nodes.some((some) => !remains(some) || (wasDeclared && some.isUnseen));
  const rotation = mayBeRetired ? rotationFrom(change, nodeRole) : undefined;
  const isEksOwn = isMappedByEks && !wasDeclared && defect.is === "no-mapping";
  const origin = isEksOwn ? " EKS wrote the entry, and the program does not declare it." : "";
  const guess = advice(
    "If nothing there starts nodes on the role, take the reference out in an earlier run.",
  );
  return {
    harm: cutsOff(
      change,
      nodeRole,
      say`after it, ${roleName(change, role)} ${defectText(change, defect)}.${origin}`,
    ),
    fixes: [
      ...(defect.is === "entry-refused" ? [correctEntry(defect.entry)] : mapNodes(change, nodeRole)),
      ...rotate(rotation),
      ...(mayBeRetired && !rotation ? [{ kind: "two-runs", place: placeOf(change) } as const] : []),
      ...(nodes.every(isGuess) ? [guess] : []),
      ...orGrant(change, nodeRole),
    ],
  };
}

function ofMove(change: Change, { nodeRole, defect }: Gap): Wording | undefined {
  const moved = nodeRole.nodes.filter(({ movedBy }) => movedBy);
  const resource = moved[0]?.movedBy;
  if (!resource) return undefined;
  const why = say`${resourceName(resource)} moves them to ${roleName(change, nodeRole.role)}, which ${defectText(change, defect)}.`;
  return {
    harm: cutsOff(change, { ...nodeRole, nodes: moved }, why),
    fixes: [
      ...rotate(rotationTo(nodeRole)),
      // An update may stop here before it has seen an entry that the program has.
      ...mapNodes(
        change,
        nodeRole,
        isPartial(change.plan.scope)
          ? "Unless the program admits the new role already,"
          : "For the first run,",
      ),
    ],
    resource,
  };
}

function ofDrift(change: Change, { nodeRole, defect }: Gap): Wording {
  return {
    harm: say`${capitalise(nodesName(change, nodeRole))} cannot authenticate to ${clusterName(change)}: the program
      maps ${roleName(change, nodeRole.role)}, but in the cluster, as last seen, it ${defectText(change, defect)}.`,
    fixes: mapNodes(change, nodeRole),
  };
}

/** Nodes that are shut out already. */
export function ofOldGap(change: Change, gap: Gap): Wording {
  return {
    harm: say`${capitalise(nodesName(change, gap.nodeRole))} cannot authenticate to ${clusterName(change)}: ${gapText(change, gap)}.`,
    fixes: mend(change, gap),
    resource: change.after.entries.of(gap.nodeRole)?.resource,
  };
}

function cutOff(change: Change, gap: Gap): Wording {
  const { nodeRole, defect } = gap;
  if (driftedEntryOf(change, nodeRole)) return ofDrift(change, gap);
  if (isAudit(change)) return ofOldGap(change, gap);
  const isWrite = overwrites(change, "mapRoles") && nodeRole.kind !== "auto";
  if (isWrite && (nodeRole.nodes.some(isRunning) || nodeRole.isMappedByEks)) return ofLostEntry(change, gap);
  const added = nodeRole.nodes.filter(isAdded);
  const nodes = capitalise(nodesName(change, { ...nodeRole, nodes: added }));
  return (
    ofMove(change, gap) ?? {
      harm: say`${nodes} would be unable to join ${clusterName(change)}: ${roleName(change, nodeRole.role)} ${defectText(change, defect)}.`,
      fixes: mend(change, gap),
      resource: isWrite ? undefined : resourceOf(added[0]),
    }
  );
}

function keepUsername(change: Change, nodeRole: NodeRole): Text {
  const [old, entry] = [accessOf(change.before, nodeRole), change.after.entries.of(nodeRole)];
  const username = usernameOf(old);
  if (!entry?.resource) {
    const isKnown = username && old.through === "aws-auth" && !old.isAssumed;
    return say`Keep the username ${isKnown ? quoted(username) : "that EKS gave it"}.`;
  }
  const isBySession = namesBySession({ username: String(username) });
  if (isBySession && nodeRole.kind === "windows") {
    return say`Remove ${resourceName(entry.resource)} and keep the mapping, since no access entry names Windows nodes by their session.`;
  }
  const oldType = old.through === "access-entry" ? old.entry.type : undefined;
  return say`Give ${resourceName(entry.resource)} a type that keeps the username ${quoted(String(username))}, such as
    ${oldType ?? (isBySession ? "EC2" : accessEntryType(nodeRole))}.`;
}

function renamed(change: Change, { nodeRole, defect }: Gap): Wording {
  return {
    harm: cutsOff(
      change,
      nodeRole,
      say`${roleName(change, nodeRole.role)} ${defectText(change, defect)}, which is not the name that they registered with.`,
    ),
    fixes: [
      advice(say`${keepUsername(change, nodeRole)} Give nodes that need the other one a role of their own.`),
    ],
    resource: change.after.entries.of(nodeRole)?.resource,
  };
}

function ofAccessEntry(change: Change, nodeRole: NodeRole, defect: Part): Text {
  return say`${capitalise(nodesName(change, nodeRole))} would be cut off from ${clusterName(change)}: ${roleName(change, nodeRole.role)} ${defect}.`;
}

function flawed(change: Change, gap: Gap): Wording {
  const { nodeRole, defect } = gap;
  const lost = "loss" in defect ? defect.loss?.resource : undefined;
  return {
    harm: ofAccessEntry(change, nodeRole, defectText(change, defect)),
    fixes: mend(change, gap),
    resource: lost ?? change.after.entries.of(nodeRole)?.resource,
  };
}

function revoked(change: Change, { nodeRole, defect }: Gap): Wording {
  const resource = change.before.entries.of(nodeRole)?.resource;
  const unmapped = nodeRole.kind === "auto" ? "cannot use aws-auth" : "the cluster does not read aws-auth";
  const isUnread = defect.is === "no-mapping" && change.after.isMapElsewhere;
  const rest =
    defect.is === "no-access-entry"
      ? unmapped
      : isUnread
        ? "is in no map that can be seen"
        : defectText(change, defect);
  return {
    harm: ofAccessEntry(change, nodeRole, say`loses its access entry, and ${rest}`),
    fixes: [
      advice(say`Keep ${resource ? resourceName(resource) : "the access entry"} while these nodes run.`),
    ],
  };
}

function outOfOrder(change: Change, { nodeRole, defect }: Gap): Wording {
  const [entry, map] = [change.after.entries.of(nodeRole)?.resource, change.map.declaration?.resource];
  const place = placeOf(change);
  const order: Fix[] =
    entry && map && !place.isInLibrary
      ? [{ kind: "set-option", resource: map, option: { name: "dependsOn", on: entry } }]
      : [];
  return {
    harm: cutsOff(
      change,
      nodeRole,
      say`${roleName(change, nodeRole.role)} ${defectText(change, defect)}, and nothing makes its new access entry come first.`,
    ),
    fixes: [advice("Keep the mapping in this run, and drop it in the next."), ...order],
  };
}

export const WORDINGS: Partial<Record<Gap["standing"], (change: Change, gap: Gap) => Wording>> = {
  "cut-off": cutOff,
  renamed,
  overridden: flawed,
  unlinked: flawed,
  revoked,
  "out-of-order": outOfOrder,
};
