// Code to paste, in no language yet. Names of arguments are spelt as in TypeScript.
import { parseUrn } from "../../model/pulumi/resource";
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
  /** Their class, less its `Args`. Without one, the keys are the user's own. */
  readonly type?: string;
}

export type Expression = string | Reference | Arguments | Expression[];

/** Text, with expressions between its pieces. */
export type Template = readonly Expression[];

/** A resource's former identity. `name` is set where nothing else of its URN has changed. */
export interface Alias {
  readonly urn: string;
  readonly name?: string;
}

export type Option =
  | { readonly name: "provider"; readonly value: Reference }
  | { readonly name: "import"; readonly value: string }
  | { readonly name: "aliases"; readonly value: Alias }
  | { readonly name: "ignoreChanges"; readonly value: string[] }
  | { readonly name: "retainOnDelete" | "deleteBeforeReplace"; readonly value: true };

/** What a transform does, and to which of a component's children. A name's start may differ between stacks. */
export interface Transform {
  readonly child: { readonly type: string } | { readonly nameEnd: string };
  /** Sets a Kubernetes provider's `clusterIdentifier` to the server in its kubeconfig, which is JSON. */
  readonly identifiesCluster?: boolean;
  /** Appended to the text of `data.mapRoles`. */
  readonly mapRoles?: Template;
  readonly option?: Option;
}

export interface NewResource {
  /** The class, with the package under its usual name. */
  readonly type: string;
  readonly name: string;
  readonly fields: Arguments["fields"];
  readonly options: readonly Option[];
  /** Later code refers to it. */
  readonly isKept?: boolean;
}

/** All that differs between languages. */
export interface Syntax {
  /** For a code block's highlighting. */
  readonly name: string;
  /** The functions that make a string of values that are not known yet. */
  readonly toText: string;
  readonly toJson: string;
  /** The package that has eks.Cluster. */
  readonly library: string;
  /** The name of an argument or an option, in a sentence. */
  term(name: string): string;
  /** The same with a value. */
  setting(name: string, value: boolean): string;
  variable(name: string): string;
  /** A piece of what `toText` is given. */
  text(template: Template): string[];
  /** An item of a map. */
  item(key: string, value: Arguments): string[];
  /** An item of a list, on one line where the language allows. */
  element(value: Arguments): string[];
  /** Some arguments, to put among the others of their type. */
  arguments(value: Arguments): string[];
  /** One line, to put among a resource's other options. */
  option(option: Option): string;
  resources(resources: readonly NewResource[]): string[];
  /** One of a component's options. */
  transform(transform: Transform): string[];
}

/** JSON's escapes mean the same in TypeScript and YAML. */
export const stringLiteral = (value: string): string => visible(JSON.stringify(value));

/** Python and Go escape a whole character, where JSON escapes its two halves. */
export function wideStringLiteral(value: string): string {
  return stringLiteral(value).replace(/\\\\|\\ud[89ab]..\\ud.../g, (escape) => {
    const point = (JSON.parse(`"${escape}"`) as string).codePointAt(0) ?? 0;
    return point > 0xffff ? `\\U${point.toString(16).padStart(8, "0")}` : escape;
  });
}

/** The text on each side of the stack's name. */
export function aroundStack(urn: string): [string, string] {
  const start = "urn:pulumi:";
  return [start, urn.slice(start.length + parseUrn(urn).stack.length)];
}

export const sameSpelling = {
  library: "@pulumi/eks",
  term: (name) => name,
  setting: (name, value) => `${name}: ${value}`,
} satisfies Partial<Syntax>;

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

export const pascalCase = (name: string): string =>
  wordsOf(name)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("");

export const camelCase = (name: string): string => pascalCase(name).replace(/^./, (c) => c.toLowerCase());
