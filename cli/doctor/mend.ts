// The data of the repaired map: every live entry, and those that the program declares or nodes need.
import { dump, load } from "js-yaml";
import { isDeepStrictEqual } from "node:util";
import { mappingOf } from "../../policies/model/access/access";
import { AuthMap, type Entry, MAP_KEYS, type MapKey } from "../../policies/model/aws-auth/auth-map";
import type { Mapping } from "../../policies/model/aws-auth/document";
import { defectOf, type NodeKind, requiredEntry } from "../../policies/model/aws-auth/node-entry";
import type { Change } from "../../policies/model/change/change";
import { declarerOf } from "../../policies/model/change/writes";
import { withoutPath } from "../../policies/model/cluster/arn";
import { at, type Fields, isFields, text } from "../../policies/model/pulumi/value";
import { type Assessed, hasNodes, isSharedWithFargate, restsOnMap } from "./assessed";

/** The kind whose entry a shared role gets. Windows nodes need all that Linux ones do. */
const KINDS: readonly NodeKind[] = ["windows", "linux", "fargate", "hybrid"];

const union = (...lists: (readonly string[] | undefined)[]) => [
  ...new Set(lists.flatMap((all) => all ?? [])),
];

/** The entry to write for a principal; undefined where the live one will do, or none would help. */
function restoredEntry({ after }: Change, one: Assessed): Entry | undefined {
  const { principal, declared, defect, access } = one;
  const live = mappingOf(after.map, principal, after.account);
  if (live && (!defect || !restsOnMap(one) || isSharedWithFargate(one))) return undefined;
  const needsMapping = restsOnMap(one) || ("isAssumed" in access && access.isAssumed);
  const kind = needsMapping && KINDS.find((some) => hasNodes(one, some));
  const isDeclaredWell = declared && !(kind && defectOf(declared, kind));
  const arn = declared?.arn ?? (principal.arn && withoutPath(principal.arn));
  const wanted = isDeclaredWell ? declared : kind && arn && requiredEntry(kind, arn);
  if (!wanted) return undefined;
  const key = live?.key ?? declared?.key ?? "mapRoles";
  return { ...wanted, key, groups: union(wanted.groups, declared?.groups, live?.groups) };
}

const isMapRead = ({ after, evidence: { live } }: Change) =>
  after.mode !== "API" && (live.state === "present" || live.state === "absent");

export function missingAccounts(change: Change): string[] {
  const { isKnown, items } = change.after.map.mapAccounts;
  const lacks = (account: string) => /^\d{12}$/.test(account) && !items.includes(account);
  return isMapRead(change) && isKnown ? union(change.map.declared.mapAccounts.items).filter(lacks) : [];
}

type Item = Mapping | string;

function written(key: MapKey, item: Item): unknown {
  if (typeof item === "string") return item;
  const { arn, username, groups } = item;
  return {
    [key === "mapRoles" ? "rolearn" : "userarn"]: arn,
    ...(username && { username }),
    ...(groups.length > 0 && { groups: [...groups] }),
  };
}

const textOf = (key: MapKey, items: readonly Item[]) =>
  dump(
    items.map((item) => written(key, item)),
    { lineWidth: -1 },
  );

/** Whether the authenticator reads a text as just these items, in any order. */
function holds(key: MapKey, source: string, items: readonly Item[]): boolean {
  const read = AuthMap.parse({ [key]: source })[key];
  const sorted = (all: readonly Item[]) => all.map((item) => JSON.stringify(written(key, item))).sort();
  return read.isKnown && isDeepStrictEqual(sorted(read.items), sorted(items));
}

/** Whether a text has nothing but its items: no comment, no stray field and nothing that was dropped. */
function isOnly(key: MapKey, source: string, { items, faults, blank }: AuthMap[MapKey]): boolean {
  if (faults.length > 0 || /#|^---/m.test(source)) return false;
  try {
    return (
      blank ||
      isDeepStrictEqual(
        load(source),
        items.map((item) => written(key, item)),
      )
    );
  } catch {
    return false;
  }
}

interface Rewritten {
  readonly source: string;
  /** The live text holds something that the new one lacks. */
  readonly isLossy: boolean;
}

function rewrite(change: Change, key: MapKey, old: string, added: readonly Item[]): Rewritten {
  const section = AuthMap.parse({ [key]: old })[key];
  const idOf = (item: Item) => (typeof item === "string" ? item : item.arn.toLowerCase());
  const replaced = new Set(added.map(idOf));
  const items = [...section.items.filter((item: Item) => !replaced.has(idOf(item))), ...added];
  const isWhole = isOnly(key, old, section);
  const appended = `${old.trimEnd()}\n${textOf(key, added)}`;
  if (!isWhole && holds(key, appended, items)) return { source: appended, isLossy: false };
  // With the program's own text, the next update has nothing to write.
  const declared = text(at(declarerOf(key, change.map.steps, "after")?.resource.inputs, "data", key));
  return {
    source: declared && holds(key, declared, items) ? declared : textOf(key, items),
    isLossy: !isWhole,
  };
}

export interface Mended {
  readonly data: Fields;
  /** The keys that are written anew. */
  readonly keys: readonly MapKey[];
  /** How many entries and accounts. */
  readonly restored: number;
  /** Where each live text that could not be carried over is kept. */
  readonly setAside: readonly { readonly key: MapKey; readonly under: string }[];
}

export const isSetAside = (key: string): boolean => /^map\w+\.before-repair(-\d+)?$/.test(key);

/** Undefined where no map ends any fault. */
export function mendedMap(change: Change, everyone: readonly Assessed[]): Mended | undefined {
  const accounts = missingAccounts(change);
  const helps = (one: Assessed) => one.defect && restsOnMap(one) && restoredEntry(change, one);
  if (!isMapRead(change) || (accounts.length === 0 && !everyone.some(helps))) return undefined;
  const entries = everyone.flatMap((one) => restoredEntry(change, one) ?? []);
  const { live } = change.evidence;
  const whole = live.state === "present" ? (live.object?.data ?? live.data) : {};
  const data = isFields(whole) ? { ...whole } : {};
  const addedTo = (key: MapKey) =>
    key === "mapAccounts" ? accounts : entries.filter((entry) => entry.key === key);
  const keys = MAP_KEYS.filter((key) => addedTo(key).length > 0);
  const setAside = keys.flatMap((key) => {
    const old = text(data[key]) ?? "";
    const { source, isLossy } = rewrite(change, key, old, addedTo(key));
    data[key] = source;
    if (!isLossy) return [];
    let under = `${key}.before-repair`;
    for (let number = 2; under in data; number++) under = `${key}.before-repair-${number}`;
    data[under] = old;
    return { key, under };
  });
  return { data, keys, restored: entries.length + accounts.length, setAside };
}
