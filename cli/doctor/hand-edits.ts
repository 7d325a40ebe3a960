// What the live map holds and the program lacks, so that the next write would wipe it.
import type { Problem } from "../../policies/findings/finding";
import { advice, declareEntry, forceWrite, LOOK } from "../../policies/findings/fixes";
import { mapName, principalName } from "../../policies/findings/names";
import { list, say } from "../../policies/findings/text";
import { mappingOf } from "../../policies/model/access/access";
import type { Entry, MapKey } from "../../policies/model/aws-auth/auth-map";
import { keepsLiveValue } from "../../policies/model/aws-auth/declaration";
import type { Change } from "../../policies/model/change/change";
import { keysSentBy } from "../../policies/model/change/writes";
import { rewriteData } from "../../policies/model/steps/step";
import { liveEntryRemoved } from "../../policies/rules/warnings/map-writes";
import { type Assessed, restsOnMap } from "./assessed";

/** The keys that an edit of the map's data would set or sweep away. */
function keysOfNextWrite({ map, evidence }: Change): MapKey[] {
  return map.steps.flatMap(({ before, after }) => {
    if (!before || !after) return [];
    return keysSentBy({ before, after, ...rewriteData(after) }, evidence.live).filter(
      (key) => !keepsLiveValue(after, key) && map.declared[key].isKnown,
    );
  });
}

/** `isMentioned` says whose mapping a rule has spoken of already. */
export function handEdits(
  change: Change,
  everyone: readonly Assessed[],
  isMentioned: (one: Assessed) => boolean,
): Problem[] {
  const { after, map, evidence } = change;
  const keys = after.mode !== "API" && evidence.live.state === "present" ? keysOfNextWrite(change) : [];
  const declaredFor = ({ arn }: Entry) => map.declared.entryFor(arn);
  const isDeclared = (entry: Entry) =>
    declaredFor(entry)?.username === entry.username &&
    entry.groups.every((group) => declaredFor(entry)?.groups.includes(group));
  const edited = everyone
    .filter((one) => !one.defect && restsOnMap(one) && !isMentioned(one))
    .flatMap(({ principal }) => {
      const entry = mappingOf(after.map, principal, after.account);
      return entry && keys.includes(entry.key) && !isDeclared(entry) ? { principal, entry } : [];
    });
  const hasAccounts =
    keys.includes("mapAccounts") &&
    after.map.mapAccounts.items.some((account) => !map.declared.mapAccounts.items.includes(account));
  if (edited.length === 0 && !hasAccounts) return [];

  const names = edited.map(({ principal }) => principalName(change, principal));
  const declarations = edited.map(({ entry }) => {
    const fix = declareEntry(change, entry);
    return fix.kind === "add-mapping" ? { ...fix, replacesEntry: declaredFor(entry) !== undefined } : fix;
  });
  return [
    {
      harm: say`The next write to ${mapName(change)} would undo what was added outside the program, for
        ${list(hasAccounts ? [...names, "an account of mapAccounts"] : names)}.`,
      fixes: [
        ...declarations,
        ...(hasAccounts ? [advice(`Copy the accounts from ${LOOK} into mapAccounts.`)] : []),
        advice("What is no longer needed, remove from the live map instead."),
        ...[...new Set(edited.map(({ entry }) => entry.key))].flatMap((key) => forceWrite(change, key)),
      ],
      subject: liveEntryRemoved.id,
      principals: edited.map(({ principal }) => principal),
    },
  ];
}
