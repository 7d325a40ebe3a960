import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { mapName, nodesName, principalName, roleName } from "../../findings/names";
import { say } from "../../findings/text";
import { accessEntryOf, mappingOf, principalWithArn } from "../../model/access/access";
import {
  hasNodeUsername,
  isEc2,
  isNodeEntry,
  lacksBootstrappers,
  namesBySession,
  NODE_ENTRIES,
  WINDOWS_GROUP,
} from "../../model/aws-auth/node-entry";
import { type Change, keepsMap } from "../../model/change/change";
import { spoiltUsernames } from "../../model/change/lost-roles";
import { entriesBesideNodes, hasEntryFor } from "../../model/effects/principals";
import { isAdded, type NodeRole, remains } from "../../model/nodes/nodes";
import type { Check, Warning } from "../rule";

function doubtAbout(change: Change, nodeRole: NodeRole): string | undefined {
  const { kind, nodes } = nodeRole;
  const [old, entry] = [change.before, change.after].map(({ map, account }) =>
    mappingOf(map, nodeRole, account),
  );
  if (!entry || !isNodeEntry(entry) || accessEntryOf(change.after, nodeRole)) return undefined;
  if (lacksBootstrappers(entry))
    return "lacks the group system:bootstrappers, which new nodes may need to join";
  // Running nodes that would be renamed are blocked instead.
  const isFirstUse = !old || (!namesBySession(old) && nodes.every(isAdded));
  if (
    isFirstUse &&
    isEc2(kind) &&
    namesBySession(entry) &&
    !nodes.some((some) => some.isMappedByEks && !isAdded(some))
  ) {
    return "names nodes by instance ID, which works only with nodeadm's InstanceIdNodeName";
  }
  const losesWindows = old?.groups.includes(WINDOWS_GROUP) && !entry.groups.includes(WINDOWS_GROUP);
  return losesWindows && kind === "linux"
    ? `loses ${WINDOWS_GROUP}, which a custom Windows image needs`
    : undefined;
}

function ofKnownNodes(change: Change): Problem[] {
  return change.roles.flatMap((nodeRole) => {
    const doubt = nodeRole.nodes.some(remains) && doubtAbout(change, nodeRole);
    if (!doubt) return [];
    return {
      harm: say`The entry of ${roleName(change, nodeRole.role)} in ${mapName(change)} ${doubt}.`,
      fixes: [advice(say`Check that it suits ${nodesName(change, nodeRole)}.`)],
    };
  });
}

/** An entry that worked until this run is blocked instead. */
function ofOtherNodes(change: Change): Problem[] {
  const blocked = new Set(spoiltUsernames(change).map(({ role }) => role.key));
  return entriesBesideNodes(change, change.map.declared)
    .filter((entry) => isNodeEntry(entry) && !hasNodeUsername(entry) && !hasEntryFor(change.after, entry))
    .map(({ arn }) => principalWithArn(arn))
    .filter(({ role }) => !role || !blocked.has(role.key))
    .map((principal) => ({
      harm: say`The node entry of ${principalName(change, principal)} in ${mapName(change)} has a username that no node can use.`,
      fixes: [
        advice(
          `Write it exactly as \`${NODE_ENTRIES.linux.username}\`, or for Fargate and hybrid nodes \`${NODE_ENTRIES.fargate.username}\`.`,
        ),
      ],
    }));
}

const check: Check = (change) => (keepsMap(change) ? [...ofKnownNodes(change), ...ofOtherNodes(change)] : []);

export const nodeEntryDoubtful: Warning = { id: "node-entry-doubtful", check };
