import type { Problem } from "../../findings/finding";
import { advice } from "../../findings/fixes";
import { mapName, showableArn } from "../../findings/names";
import { literal, say } from "../../findings/text";
import type { Entry } from "../../model/aws-auth/auth-map";
import { isNodeEntry } from "../../model/aws-auth/node-entry";
import { type Change, keepsMap } from "../../model/change/change";
import { whyNeverMatches } from "../../model/cluster/arn";
import type { Warning } from "../rule";

const ROLE_FORM = "arn:PARTITION:iam::ACCOUNT:role/NAME, with no path";

function whyUseless({ map, after: { account } }: Change, { arn }: Entry): string | undefined {
  // EKS itself writes a role both with and without its path.
  const twin = map.declared.entryFor(arn);
  if (twin && twin.arn !== arn) return undefined;
  const isElsewhere = account && !arn.toLowerCase().startsWith(`arn:${account.partition}:`);
  return whyNeverMatches(arn) ?? (isElsewhere ? "is in another partition than the cluster" : undefined);
}

function check(change: Change): Problem[] {
  const { declared } = change.map;
  return (keepsMap(change) ? declared.entries : []).flatMap((entry) => {
    const reason = whyUseless(change, entry);
    if (!reason) return [];
    const position = () => declared[entry.key].items.findLastIndex(({ arn }) => arn === entry.arn) + 1;
    const shown = showableArn(change, entry.arn);
    const [effect, fix] = isNodeEntry(entry)
      ? ["lets no node join", `Write the IAM role that the nodes run as: ${ROLE_FORM}.`]
      : ["gives no one access", `Write a role as ${ROLE_FORM}, and a user by its full ARN.`];
    return {
      harm: say`In ${mapName(change)}, ${shown ? literal(shown) : `the ARN of entry ${position()} in ${entry.key}`} ${effect}: it ${reason}.`,
      fixes: [advice(fix)],
    };
  });
}

export const entryNeverMatches: Warning = { id: "entry-never-matches", check, isEarly: true };
