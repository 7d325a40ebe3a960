import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { mapName } from "../../findings/names";
import { say } from "../../findings/text";
import { isNodeEntry } from "../../model/aws-auth/node-entry";
import type { Change } from "../../model/change/change";
import type { Warning } from "../rule";

/**
 * A manifest shows no nodes, and no mode. A null or faulty mapRoles is an error already, and a node entry
 * that never matches has a warning that says why.
 */
function check(change: Change): Problem[] {
  const { map } = change.after;
  const { mapRoles } = map;
  const hasNodeEntry = map.entries.some((entry) => isNodeEntry(map.entryFor(entry.arn) ?? entry));
  const isError = (mapRoles.isPresent && mapRoles.blank) || mapRoles.faults.length > 0;
  if (!change.plan.run.isManifest || isError || hasNodeEntry) return [];
  return [
    {
      harm: say`The manifest gives ${mapName(change)} no node entry. That is right only if access entries cover all its nodes.`,
      fixes: [advice("Give mapRoles an entry with the group system:nodes for each node and Fargate role.")],
    },
  ];
}

export const noNodeEntry: Warning = { id: "no-node-entry", check };
