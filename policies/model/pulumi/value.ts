/** Not known until the update. */
export const UNKNOWN = Symbol("unknown");
/** A secret that is still encrypted or masked. */
export const HIDDEN = Symbol("hidden");

export type Opaque = typeof UNKNOWN | typeof HIDDEN;
export type Value = string | number | boolean | null | Opaque | readonly Value[] | Fields;
export interface Fields {
  readonly [key: string]: Value | undefined;
}

export function isOpaque(value: unknown): value is Opaque {
  return typeof value === "symbol";
}

export function isList(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

export function isFields(value: Value | undefined): value is Fields {
  return typeof value === "object" && value !== null && !isList(value);
}

/** The value under a chain of keys. Whatever lies inside an opaque value is opaque too. */
export function at(value: Value | undefined, ...keys: string[]): Value | undefined {
  for (const key of keys) {
    if (isOpaque(value)) return value;
    value = isFields(value) ? value[key] : undefined;
  }
  return value;
}

/** Providers write "" for an unset string, so that counts as absent. */
export function text(value: Value | undefined): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** In milliseconds since 1970. */
export function timeIn(value: Value | undefined): number | undefined {
  return Date.parse(text(value) ?? "") || undefined;
}

function collect(value: Value | undefined, keys: readonly string[], depth: number, found: Value[]): void {
  if (value === undefined || value === null || value === "") return;
  const key = keys[depth];
  if (isList(value)) for (const item of value) collect(item, keys, depth, found);
  else if (key === undefined || isOpaque(value)) found.push(value);
  else if (isFields(value)) collect(value[key], keys, depth + 1, found);
}

/** Every value at a dotted path, looking inside each list on the way. */
export function pick(value: Value | undefined, path: string): Value[] {
  const found: Value[] = [];
  collect(value, path.includes(".") ? path.split(".") : [path], 0, found);
  return found;
}

export function texts(value: Value | undefined, path: string): string[] {
  return pick(value, path).filter((item) => typeof item === "string");
}

/** Every string inside a value, however deep. */
export function stringsIn(value: Value | undefined): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

export function contains(value: Value | undefined, wanted: Opaque): boolean {
  if (typeof value !== "object" || value === null) return value === wanted;
  return Object.values(value).some((item) => contains(item, wanted));
}

/** True unless the two are certainly equal. Null and absent are alike, as they are to a provider. */
export function mayDiffer(a: Value | undefined, b: Value | undefined): boolean {
  if (isOpaque(a)) return true;
  if (isList(a) && isList(b)) return a.length !== b.length || a.some((item, i) => mayDiffer(item, b[i]));
  if (isFields(a) && isFields(b)) return changedKeys(a, b).length > 0;
  return (a ?? null) !== (b ?? null);
}

export function changedKeys(a: Fields, b: Fields): string[] {
  return Object.keys({ ...a, ...b }).filter((key) => mayDiffer(a[key], b[key]));
}
