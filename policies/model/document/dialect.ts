// js-yaml reads YAML 1.2; the authenticator's parser is a port of libyaml, which reads roughly 1.1.
// This file finds text that js-yaml accepts and Go rejects or reads in another way.
import { COLLECTION_STYLE, type Event, EVENT_ID, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { COMMENT, joinFlowLines, spaces } from "./flow";
import { BARE_TEMPLATE, refuse, TAB, unreadable, unsure } from "./refusal";
import type { Fault } from "./types";

type Rule = readonly [RegExp, Fault];

const NEEDS_QUOTES = unsure("has a ? or : that YAML parsers read differently; quote the value");

const PLAIN_IN_FLOW: readonly Rule[] = [
  [/^:|\?/, NEEDS_QUOTES],
  [/[ \t\n]#/, unreadable("has a comment in the middle of a value; add the missing comma")],
];

/** An odd number of backslashes. */
const ESCAPE = String.raw`(?<!\\)(?:\\\\)*\\`;
const DOUBLE_QUOTED: readonly Rule[] = [
  [
    new RegExp(`${ESCAPE}(?:/|(?:u|U0000)[dD][89a-fA-F])`),
    unreadable(
      "has an escaped slash or surrogate, which the authenticator rejects; write the character itself",
    ),
  ],
  [
    new RegExp(`${ESCAPE}\\n[ \\t]*\\n`),
    unsure("ends in a backslash before an empty line; delete the empty line"),
  ],
];

/** These see the outline, where an unquoted scalar is `=~~~` and a quoted one `=^^^`. */
const OUTLINE: readonly Rule[] = [
  [/^(?:%(?!YAML 1\.1 *$)|\.\.\.)/m, unsure("has a YAML directive or end marker before the list; delete it")],
  [
    /[&*](?![\w-]+(?![^\s,\]}]))/,
    unsure("has an anchor or alias with an unusual name; use only letters, digits, - and _"),
  ],
  [
    /(?<!!)!(?!(?:!str|!seq|!map|!python\/\w+|\w+)(?!\S))/,
    unsure("has a YAML tag; delete it, or quote the value if the ! is part of it"),
  ],
  [/~:[[{]/, BARE_TEMPLATE],
  [/~:[,\]}]|\?/, NEEDS_QUOTES],
  // Go looks for a key's colon only on the same line, and within 1,024 characters.
  [
    /:(?:(?<!=[~^]*[ \t]*:)|(?<=[^\n,[{]{1000}:))/,
    unsure("has a colon without a short, one-line field name before it; write name: value"),
  ],
];

function apply(rules: readonly Rule[], part: string, text: string, start: number): void {
  for (const [pattern, fault] of rules) {
    const offset = part.search(pattern);
    if (offset !== -1) refuse(text, start + offset, fault);
  }
}

interface Context {
  readonly flow: boolean;
  /** The least column of a continuation line: one past that of the enclosing block. */
  readonly indent: number;
}

/** Checks one scalar, and returns where it starts and what stands for it in the outline. */
function maskScalar(text: string, scalar: ScalarEvent, { flow, indent }: Context): [number, string] {
  const { valueStart: start, valueEnd: end, style } = scalar;
  const source = text.slice(start, end);
  if (style === SCALAR_STYLE.LITERAL_BLOCK || style === SCALAR_STYLE.FOLDED_BLOCK) {
    apply([[/(?<=^[ \n]*)\t/, TAB]], source.slice(0, source.search(/[^ \n]/) + 1), text, start);
    return [start, source.replace(/./g, "~")];
  }
  if (style !== SCALAR_STYLE.PLAIN) {
    if (style === SCALAR_STYLE.DOUBLE_QUOTED) apply(DOUBLE_QUOTED, source, text, start);
    return [start - 1, `=${source.replace(/./g, "^").replaceAll("\n", " ")}^`];
  }
  if (flow) apply(PLAIN_IN_FLOW, source, text, start);
  // Go reads the space after an unquoted scalar with it, and there allows tabs beyond the indentation.
  const after = text.slice(end, end + text.slice(end).search(/[^ \t\n]|$/));
  for (const tab of (source + after).matchAll(/\n( *)\t/g)) {
    if (tab[0].length - 2 < indent) refuse(text, start + tab.index + 1, TAB);
  }
  return [start, `=${source.slice(1).replace(/./g, "~")}${after.replaceAll("\t", " ")}`];
}

/** The text with scalars masked and comments blanked: only structure is left, at the same offsets. */
function outlineOf(text: string, events: readonly Event[]): string {
  const contexts: Context[] = [];
  let context: Context = { flow: false, indent: 0 };
  let outline = "";
  for (const event of events) {
    if (event.type === EVENT_ID.SEQUENCE || event.type === EVENT_ID.MAPPING) {
      contexts.push(context);
      const flow = event.style === COLLECTION_STYLE.FLOW;
      context = { flow, indent: flow ? context.indent : event.start - text.lastIndexOf("\n", event.start) };
    } else if (event.type === EVENT_ID.POP) {
      context = contexts.pop() ?? context;
    } else if (event.type === EVENT_ID.SCALAR && event.valueStart !== -1) {
      const [start, mask] = maskScalar(text, event, context);
      outline += text.slice(outline.length, start) + mask;
    }
  }
  return (outline + text.slice(outline.length)).replace(COMMENT, spaces);
}

/** `events` come from `parsed`, which is `text` itself or `text` with lines joined. */
export function checkDialect(text: string, parsed: string, events: readonly Event[]): void {
  const outline = outlineOf(text, events);
  apply(OUTLINE, outline, text, 0);
  const blockLines = joinFlowLines(outline);
  for (const { index } of blockLines.matchAll(/\n/g)) {
    if (parsed[index] !== "\n")
      refuse(text, index, unsure("has an unmatched quote or bracket; quote the value"));
  }
  apply([[/^(?!---)[ -]*\t/m, TAB]], blockLines, text, 0);
}
