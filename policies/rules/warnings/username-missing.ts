import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { mapName, principalName } from "../../findings/names";
import { say } from "../../findings/text";
import { principalWithArn } from "../../model/access/access";
import { MASTERS } from "../../model/aws-auth/auth-map";
import { type Change, keepsMap } from "../../model/change/change";
import { hasEntryFor } from "../../model/effects/principals";
import type { Warning } from "../rule";

function check(change: Change): Problem[] {
  return (keepsMap(change) ? change.map.declared.usable : [])
    .filter((entry) => entry.groups.includes(MASTERS) && !entry.username && !hasEntryFor(change.after, entry))
    .map(({ arn }) => ({
      harm: say`The administrator ${principalName(change, principalWithArn(arn))} has no username in ${mapName(change)},
        so the cluster may refuse it, and its audit log cannot name it.`,
      fixes: [advice("Give the entry a `username`.")],
    }));
}

export const usernameMissing: Warning = { id: "username-missing", check };
