import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { clusterName } from "../../findings/names";
import { say } from "../../findings/text";
import type { Change } from "../../model/change/change";
import { accountQueryOf } from "../../model/queries/needs";
import type { Warning } from "../rule";

function check(change: Change): Problem[] {
  const { account } = change.evidence;
  const query = account.state === "unreadable" && accountQueryOf(change);
  if (!query) return [];
  const unchecked =
    query.accessEntriesOf === "everyone"
      ? "who has an access entry on"
      : "what else uses or admits the node roles of";
  return [
    {
      harm: say`AWS could not be asked ${unchecked} ${clusterName(change)}, so the verdict rests on this stack alone: ${account.failure.cause}.`,
      fixes: [advice(account.failure.cure)],
    },
  ];
}

export const accountUnreadable: Warning = { id: "account-unreadable", check, isEarly: true };
