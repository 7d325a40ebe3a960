// Entries that someone other than the program wrote, and that a write would drop.
import type { Entry } from "../aws-auth/auth-map";
import { managersOf, writesAs } from "../aws-auth/field-managers";
import { isNodeEntry } from "../aws-auth/node-entry";
import { at, type Fields, isFields, mayDiffer, type Value } from "../pulumi/value";
import { type Change, overwrites } from "../change/change";
import { entriesBesideNodes, hasEntryFor } from "./principals";

/** The entries, other than those of known nodes, that the run's writes take away and nothing stands in for. */
export function droppedEntries(change: Change): Entry[] {
  const { before, after } = change;
  return entriesBesideNodes(change, before.map).filter(
    (entry) =>
      overwrites(change, entry.key) &&
      after.map[entry.key].isKnown &&
      !after.map.entryFor(entry.arn) &&
      !hasEntryFor(after, entry),
  );
}

/** A refresh copies the live text into the stored inputs. Had Pulumi ever applied that text, it would own the key. */
export function isFromRefresh({ map, evidence: { live } }: Change, { key }: Entry): boolean {
  return map.steps.some(({ before }) => {
    if (!before?.map[key].isPresent) return false;
    const { inputs, outputs } = before.resource;
    const stored: { data?: Value; metadata?: Fields } = {
      data: outputs?.data,
      metadata: isFields(outputs?.metadata) ? outputs.metadata : undefined,
    };
    const copy = [stored, ...(live.state === "present" ? [live] : [])].find(
      ({ metadata }) => managersOf(metadata, key).length > 0,
    );
    return (
      copy !== undefined &&
      !mayDiffer(at(inputs, "data", key), at(copy.data, key)) &&
      !managersOf(copy.metadata, key).some((manager) => writesAs(before, manager))
    );
  });
}

/** Whoever added it may run nodes that AWS does not show, or be about to start some. */
export function isRefreshedNodeEntry(change: Change, entry: Entry): boolean {
  return isNodeEntry(entry) && isFromRefresh(change, entry);
}
