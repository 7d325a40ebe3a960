import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { clusterName, mapName, principalName } from "../../findings/names";
import { say } from "../../findings/text";
import { groupsOf } from "../../model/access/access";
import { accessAround, type Change } from "../../model/change/change";
import { lostRoles, spoiltUsernames } from "../../model/change/lost-roles";
import { isRefreshedNodeEntry } from "../../model/effects/drift";
import { isBlockedFor } from "../doubts";
import type { RuleOptions, Warning } from "../rule";

/** Why nodes may be on a role although none are known, and what to do. Undefined where AWS shows that none can be. */
function doubtAbout({ evidence: { account } }: Change, mayBeHybrid: boolean): [string, string] | undefined {
  if (account.state !== "read") {
    return [
      "No resource here uses the role, but nodes in another stack would go NotReady.",
      "Make sure that no nodes use it. List the roles that other stacks use in the option externalNodeRoles.",
    ];
  }
  return mayBeHybrid
    ? ["AWS shows no nodes on it, but hybrid nodes are not in EC2.", "Make sure that no hybrid nodes use it."]
    : undefined;
}

function check(change: Change, options: RuleOptions): Problem[] {
  if (isBlockedFor("account-unreadable", change, options)) return [];
  const reported = new Set([...change.roles, ...spoiltUsernames(change)].map(({ role }) => role.key));
  return lostRoles(change).flatMap(({ role, kind }) => {
    const [old, next] = accessAround(change, { role });
    const isBlocked =
      old.through === "aws-auth" && next.through === "nothing" && isRefreshedNodeEntry(change, old.mapping);
    const doubt = reported.has(role.key) || isBlocked ? undefined : doubtAbout(change, kind === "hybrid");
    if (!doubt) return [];
    const who = principalName(change, { role });
    const removal = say`removes the node entry of ${who} from ${mapName(change)}`;
    const isRemoval =
      old.through === "aws-auth" &&
      next.through !== "access-entry" &&
      !groupsOf(next).includes("system:nodes");
    return {
      harm: say`This run ${isRemoval ? removal : say`takes from ${who} the access that its nodes have on ${clusterName(change)}`}. ${doubt[0]}`,
      fixes: [advice(doubt[1])],
    };
  });
}

export const nodeEntryRemoved: Warning = { id: "node-entry-removed", check, isEarly: true };
