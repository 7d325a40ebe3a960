// What makes a write to the map, now or later, do other than its author expects.
import type { Problem } from "../../findings/finding";
import { advice, declareEntry, makeMutable } from "../../findings/fixes";
import { mapName, principalName, resourceName } from "../../findings/names";
import { list, quoted, say } from "../../findings/text";
import { principalWithArn } from "../../model/access/access";
import { MAP_KEYS } from "../../model/aws-auth/auth-map";
import { isNodeEntry } from "../../model/aws-auth/node-entry";
import { type Change, keepsMap } from "../../model/change/change";
import { droppedEntries, isFromRefresh } from "../../model/effects/drift";
import { at, mayDiffer } from "../../model/pulumi/value";
import { whyDataReplaces } from "../../model/steps/step";
import { isHarmless, replacements } from "../aws-auth-no-replace";
import type { Warning } from "../rule";

function notMutable(change: Change): Problem[] {
  if (!keepsMap(change) || replacements(change).some((step) => !isHarmless(change, step))) return [];
  return change.map.steps.flatMap(({ after }) => {
    if (!after || !whyDataReplaces(after)) return [];
    return {
      harm: say`Any change to the data of ${mapName(change)}, or a \`--refresh\` after EKS has edited it, deletes
        the map and creates it again, because it is not mutable.`,
      fixes: [makeMutable(after)],
    };
  });
}

export const mapNotMutable: Warning = { id: "map-not-mutable", check: notMutable, isEarly: true };

function rivalWriters(change: Change): Problem[] {
  const declarations = change.map.steps.flatMap(({ after }) => after ?? []);
  return (keepsMap(change) ? MAP_KEYS : []).flatMap((key) => {
    const own = declarations.filter(({ map }) => map[key].isPresent).map(({ resource }) => resource);
    const foreign =
      change.evidence.fleet?.writers.filter(({ keys }) => own.length > 0 && keys.includes(key)) ?? [];
    const [first, ...others] = own.map(({ inputs }) => at(inputs, "data", key));
    if (foreign.length === 0 && !others.some((other) => mayDiffer(first, other))) return [];
    const names = [
      ...own.map(resourceName),
      ...foreign.map(({ resource, stack }) => say`${resourceName(resource)} in stack ${quoted(stack)}`),
    ];
    return {
      harm: say`${list(names)} each set ${key} in ${mapName(change)}. Entries never merge: the last write wins.`,
      fixes: [advice(`Declare ${key} in one resource only.`)],
    };
  });
}

export const severalWriters: Warning = { id: "several-writers", check: rivalWriters };

function refreshedEntries(change: Change): Problem[] {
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

export const liveEntryRemoved: Warning = { id: "live-entry-removed", check: refreshedEntries, isEarly: true };
