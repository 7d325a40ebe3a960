// Reads the three keys of aws-auth as aws-iam-authenticator's ParseMap does.
import { type ArnField, readMapping } from "./mappings";
import { Refusal, tooLarge, unreadable } from "./refusal";
import { isNull } from "./scalars";
import { firstDocument, readYamlEvents } from "./syntax";
import { buildTree, follow, type Node } from "./tree";
import type { Fault, Mapping, Parsed } from "./types";
import { expand, type Value } from "./values";

export type { Fault, Mapping, Parsed };

const MAX_BYTES = 1024 * 1024;
/** Bounds the parser's memory. A full MiB of real entries has about half as many. */
const MAX_INDICATORS = 200_000;
const INDICATOR = /[,[{]|[-:?]\s/;
const MAX_FAULTS = 10;
/** The authenticator does not even parse these. */
const SKIPPED = /^\p{White_Space}*(?:(?:``|""|'')\p{White_Space}*)?$/u;

type ReadItems<T> = (list: Node & { children: Node[] }, faults: Fault[], text: string) => T[];

function parse<T>(source: string, readItems: ReadItems<T>): Parsed<T> {
  const blank = { items: [], faults: [], blank: true };
  try {
    if (Buffer.byteLength(source) > MAX_BYTES) {
      throw new Refusal(tooLarge("the text is over 1 MiB, which no ConfigMap can hold; remove entries"));
    }
    if (source.split(INDICATOR).length - 1 > MAX_INDICATORS) {
      throw new Refusal(tooLarge("the text has over 200,000 items and fields; remove entries"));
    }
    if (SKIPPED.test(source)) return blank;
    const text = firstDocument(source);
    const root = buildTree(text, readYamlEvents(text));
    if (root === undefined || isNull(root)) return blank;
    if (root.kind !== "list")
      throw new Refusal(unreadable("the text is not a list; start each item with a dash"));
    const faults: Fault[] = [];
    const items = readItems(root, faults, text);
    return { items, faults: faults.slice(0, MAX_FAULTS), blank: false };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { items: [], faults: [error.fault], blank: false };
  }
}

function parseMappings(source: string, arnField: ArnField): Parsed<Mapping> {
  return parse(source, (list, faults, text) =>
    (expand(text, list) as Value[]).flatMap((item, i) => readMapping(item, i + 1, arnField, faults)),
  );
}

export function parseMapRoles(text: string): Parsed<Mapping> {
  return parseMappings(text, "rolearn");
}

export function parseMapUsers(text: string): Parsed<Mapping> {
  return parseMappings(text, "userarn");
}

/** Accounts do not pass through JSON, so a number is kept as it is written. */
export function parseMapAccounts(text: string): Parsed<string> {
  return parse(text, (list, faults) =>
    list.children.map(follow).flatMap((item, i) => {
      if (item.kind === "scalar") return isNull(item) ? "" : item.text;
      const problem = `item ${i + 1} is a ${item.kind}, so it is dropped; write only the account number`;
      faults.push({ kind: "dropped", problem });
      return [];
    }),
  );
}
