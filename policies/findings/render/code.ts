// Code to paste, in no language yet. Names of arguments are spelt as in TypeScript.
import { parseUrn } from "../../model/pulumi/resource";
import type { ResourceRef } from "../fix";
import { visible } from "../quote";

/** A variable of the program, or one of its properties. */
export interface Reference {
  /** The resource's name, from which each language makes a variable's. */
  readonly variable: string;
  readonly path: readonly string[];
  /** It is a role's ARN, to be written without the role's path. */
  readonly lessPath?: boolean;
}

export interface Arguments {
  readonly fields: Readonly<Record<string, Expression | undefined>>;
  /** Python's class for them, less its `Args`. Without one, the keys are the user's own. */
  readonly type?: string;
}

export type Expression = string | Reference | Arguments | Expression[];

/** Text, with expressions between its pieces. */
export type Template = readonly Expression[];

/** What a transform does to one resource. */
export type Edit =
  | { readonly input: readonly [string, string] }
  | { readonly option: readonly [string, true | string | string[]] }
  /** Appended to the key's text. */
  | { readonly mapRoles: Template };

export interface NewResource {
  /** The class, with the package under its usual name. */
  readonly type: string;
  readonly name: string;
  readonly fields: Arguments["fields"];
  readonly provider?: Reference;
  /** The ID of what exists already. */
  readonly importId?: string;
  /** Set where later code refers to it. */
  readonly variable?: string;
}

export interface Syntax {
  /** For a code block's highlighting. */
  readonly name: string;
  /** The functions that make a string of values that are not known yet. */
  readonly toText: string;
  readonly toJson: string;
  variable(name: string): string;
  /** A piece of what `toText` is given. */
  text(template: Template): string[];
  /** An item of a list, or with a key an item of a map. */
  item(value: Expression, key?: string): string[];
  /** An item of a list, on one line where the language allows. */
  element(value: Arguments): string[];
  resource(resource: NewResource): string[];
  /** A component's option that edits its child of some name. */
  transform(child: string, edit: Edit): string[];
}

/** JSON's escapes mean the same in TypeScript, Python and YAML. */
export const stringLiteral = (value: string): string => visible(JSON.stringify(value));

export const indented = (lines: readonly string[], by: string): string[] => lines.map((line) => by + line);

export function around(before: string, lines: readonly string[], after = ""): string[] {
  return lines.map((line, i) => (i === 0 ? before : "") + line + (i === lines.length - 1 ? after : ""));
}

/** Joins what was printed with an item on each line. */
export function onOneLine(lines: readonly string[], padding = ""): string {
  const inner = lines.slice(1, -1).map((line) => line.trim());
  return [lines[0], inner.join(" ").slice(0, -1), lines.at(-1)].join(padding);
}

export function givenIn(fields: Arguments["fields"]): [string, Expression][] {
  return Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]]));
}

/** The words of a name, in lower case, such that they can start an identifier. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, "$1 $2").toLowerCase();
  const words = spaced.match(/[a-z\d]+/g) ?? [];
  return /^[a-z]/.test(words[0] ?? "") ? words : ["the", ...words];
}

export function referenceTo({ urn }: ResourceRef, ...path: string[]): Reference {
  return { variable: parseUrn(urn).name, path };
}
