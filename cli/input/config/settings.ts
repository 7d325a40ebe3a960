// The pack's configuration file, read as Pulumi reads it, except that no mistake passes.
import { lineAt, whereJsonFails } from "../lines";
import { quote } from "../../../policies/findings/quote";
import { HAZARDS, POLICIES } from "../../../policies/rules/index";
import { PLAIN_FILE, VERSION_2_FILE } from "./file-schema";
import { checkOptions } from "../../../policies/config/options";
import { mistakesIn } from "../../../policies/config/validate";

/** Pulumi enforces `remediate` as mandatory on a policy that has no remediation. */
export type Level = "advisory" | "mandatory" | "remediate";

/** One match of a native Pulumi exception. */
export interface Exception {
  readonly id: string;
  readonly reason: string;
  readonly policies: readonly string[];
  readonly targets: readonly string[];
}

export interface Settings {
  /** By policy. A disabled policy is absent, here and in `levels`. */
  readonly options: ReadonlyMap<string, Readonly<Record<string, unknown>>>;
  readonly levels: ReadonlyMap<string, Level>;
  readonly exceptions: readonly Exception[];
  readonly notes: readonly string[];
}

/** Its message is in whole sentences, on one line. */
export class BadSettings extends Error {}

type Entry = Level | "disabled" | { enforcementLevel?: Level | "disabled" };

interface Sections {
  readonly policies?: Record<string, Entry> | null;
  readonly exceptions?: Record<
    string,
    { reason: string; match: Pick<Exception, "policies" | "targets">[] }
  > | null;
  readonly environments?: unknown;
}

function refuse(sentences: readonly string[]): void {
  if (sentences.length > 0) throw new BadSettings(sentences.join(" "));
}

function sectionsOf(document: unknown): Sections {
  const keys = document instanceof Object && !Array.isArray(document) ? Object.keys(document) : undefined;
  if (keys?.length === 0) return {};
  const isVersioned = keys?.includes("version");
  refuse(mistakesIn(document, isVersioned ? VERSION_2_FILE : PLAIN_FILE).map(({ clause }) => `${clause}.`));
  const file = document as Sections & Record<string, Entry>;
  return isVersioned ? file : { policies: file, environments: file.environments };
}

export function settingsOf(document: unknown): Settings {
  const { policies, exceptions, environments } = sectionsOf(document);
  const entryOf = (name: string) => {
    const entry = policies?.[name] ?? {};
    return typeof entry === "string" ? { enforcementLevel: entry } : entry;
  };
  const enabled = POLICIES.flatMap((policy) => {
    const { name } = policy;
    const { enforcementLevel = entryOf("all").enforcementLevel, ...options } = entryOf(name);
    refuse(checkOptions(policy, options).errors);
    const level = enforcementLevel ?? (name === HAZARDS ? "advisory" : "mandatory");
    return level === "disabled" ? [] : { name, options, level };
  });
  const hasEnvironments = Array.isArray(environments) && environments.length > 0;
  return {
    options: new Map(enabled.map(({ name, options }) => [name, options])),
    levels: new Map(enabled.map(({ name, level }) => [name, level])),
    exceptions: Object.entries(exceptions ?? {}).flatMap(([id, { reason, match }]) =>
      match.map((item) => ({ id, reason, ...item })),
    ),
    notes: hasEnvironments ? ["The ESC environments in the configuration were not opened."] : [],
  };
}

/** `JSON.parse` keeps the last of two equal keys, which would drop a level or a list of exemptions. */
function refuseRepeatedKeys(json: string): void {
  const open: Set<string>[] = [];
  for (const { 0: token, 1: string, 2: colon, index } of json.matchAll(
    /[{}]|("[^"\\]*(?:\\.[^"\\]*)*")\s*(:)?/g,
  )) {
    if (token === "{") open.push(new Set());
    if (token === "}") open.pop();
    if (!string || !colon) continue;
    const key = JSON.parse(string) as string;
    if (open.at(-1)?.has(key)) {
      const line = lineAt(json, index);
      throw new BadSettings(`The key ${quote(key)} is repeated on line ${line}; merge the two into one.`);
    }
    open.at(-1)?.add(key);
  }
}

export function parseSettings(text: string): Settings {
  // Most often a step that should have written it has failed, and the stricter settings with it.
  if (!text.trim()) throw new BadSettings("It is empty. For the default settings, write {} in it.");
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    throw new BadSettings(
      `It is not valid JSON, which has no comments or trailing commas${whereJsonFails(text)}.`,
    );
  }
  refuseRepeatedKeys(text);
  return settingsOf(document);
}
