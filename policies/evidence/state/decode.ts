// The boundary: whatever Pulumi sent becomes a Value here, with unknowns and secrets made explicit.
import { type Fields, HIDDEN, isFields, stringsIn, UNKNOWN, type Value } from "../../model/pulumi/value";

export const SIGNATURE_KEY = "4dabf18193072939515e22adb298388d";
export const SECRET_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270";
/** What `preview --json` prints in a secret's place. */
export const MASK = "[secret]";

/** Pulumi has one stand-in for each type of unknown. */
const UNKNOWNS = new Set([
  "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
  "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
  "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
  "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
  "030794c1-ac77-496b-92df-f27374a8bd58",
  "e48ece36-62e2-4504-bad9-02848725956a",
  "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
]);

/** Nothing that is read lies this deep, and going deeper could overflow the stack. */
const MAX_DEPTH = 32;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A provider's own notes. The engine hides them from policies, so a state must lose them to compare equal. */
function isInternal(key: string): boolean {
  return key.startsWith("__") && key !== "__fieldManager";
}

interface Notes {
  sawSecret: boolean;
  readonly secretTexts: string[];
}

function reveal(secret: Record<string, unknown>, depth: number, notes: Notes): Value {
  notes.sawSecret = true;
  const plain = typeof secret.plaintext === "string" ? parseJson(secret.plaintext) : secret.value;
  const value = plain === undefined ? HIDDEN : decode(plain, depth + 1, notes);
  for (const text of stringsIn(value)) notes.secretTexts.push(text);
  return value;
}

function decode(raw: unknown, depth: number, notes: Notes): Value {
  if (raw === MASK) return reveal({}, depth, notes);
  if (typeof raw === "string") return UNKNOWNS.has(raw) ? UNKNOWN : raw;
  if (typeof raw === "number" || typeof raw === "boolean") return raw;
  if (depth > MAX_DEPTH) return null;
  if (Array.isArray(raw)) return raw.map((item) => decode(item, depth + 1, notes));
  if (!isRecord(raw)) return null;
  if (raw[SIGNATURE_KEY] === SECRET_SIGNATURE) return reveal(raw, depth, notes);
  const fields: Record<string, Value> = {};
  for (const key of Object.keys(raw)) {
    if (!isInternal(key)) fields[key] = decode(raw[key], depth + 1, notes);
  }
  return fields;
}

export interface Properties {
  readonly fields: Fields;
  /** The top-level properties that hold a secret. */
  readonly secrets: string[];
  readonly secretTexts: string[];
}

export function decodeProperties(raw: unknown): Properties {
  const properties = {
    fields: {} as Record<string, Value>,
    secrets: [] as string[],
    secretTexts: [] as string[],
  };
  for (const [key, value] of Object.entries(isRecord(raw) ? raw : {})) {
    if (isInternal(key)) continue;
    const notes = { sawSecret: false, secretTexts: properties.secretTexts };
    properties.fields[key] = decode(value, 0, notes);
    if (notes.sawSecret) properties.secrets.push(key);
  }
  return properties;
}

/** Any provider's settings may hold credentials. Only those of Kubernetes are needed, to tell its cluster. */
export function withoutCredentials(type: string, raw: unknown): unknown {
  const isProvider = type.startsWith("pulumi:providers:") && type !== "pulumi:providers:kubernetes";
  return isProvider && isRecord(raw) ? (raw.region === undefined ? {} : { region: raw.region }) : raw;
}

/** Leaves out the data of other ConfigMaps, which no verdict needs. */
export function neededOf(type: string, fields: Fields): Fields {
  const { metadata } = fields;
  const isForeign = isFields(metadata) && typeof metadata.name === "string" && metadata.name !== "aws-auth";
  return isForeign && type.startsWith("kubernetes:core/") ? { metadata } : fields;
}
