import type { Problem } from "../../findings/finding";
import { advice, declareEntry } from "../../findings/fixes";
import { mapName, principalName } from "../../findings/names";
import { say } from "../../findings/text";
import { principalWithArn } from "../../model/access/access";
import { isNodeEntry } from "../../model/aws-auth/node-entry";
import type { Change } from "../../model/change/change";
import { droppedEntries, isFromRefresh } from "../../model/effects/drift";
import type { Warning } from "../rule";

function check(change: Change): Problem[] {
  return droppedEntries(change)
    .filter(
      (entry) =>
        !isNodeEntry(entry) && change.map.deployed.entryFor(entry.arn) && isFromRefresh(change, entry),
    )
    .map((entry) => ({
      harm: say`This run removes ${principalName(change, principalWithArn(entry.arn))} from ${mapName(change)}. Someone
        else may have written the entry: a refresh copied the live map into the state.`,
      fixes: [advice("Go on if the removal is meant. Otherwise:"), declareEntry(change, entry)],
    }));
}

export const liveEntryRemoved: Warning = { id: "live-entry-removed", check, isEarly: true };
