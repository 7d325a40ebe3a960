import { type Event, parseEvents, YAMLException } from "js-yaml";
import { checkDialect } from "./dialect";
import { joinFlowLines } from "./flow";
import { BARE_TEMPLATE, MAX_DEPTH, refuse, TAB, TOO_DEEP, unreadable, unsure } from "./refusal";
import type { Fault } from "./types";

/** Control characters, and those that only YAML 1.1 takes for a line break. */
const INVISIBLE = /(?![\t\n])[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/u;
const FIRST_CONTENT = /^(?!%)[ \t]*[^ \t\n#]/m;
const DOCUMENT_MARKER = /\n(?:---|\.\.\.)(?![^ \t\n])/;

/** Go stops reading at the end of the first document, so nothing after it can be a syntax error. */
export function firstDocument(source: string): string {
  const text = source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const invisible = text.search(INVISIBLE);
  if (invisible !== -1) refuse(text, invisible, unsure("has an invisible control character; delete it"));
  const start = text.search(FIRST_CONTENT);
  const length = text.slice(start).search(DOCUMENT_MARKER);
  return length === -1 ? text : text.slice(0, start + length + 1);
}

const INVALID = "is not valid YAML; check the indentation, colons, quotes and brackets there and just above";

interface Failure {
  readonly reason: string;
  readonly offset: number;
}

function tryParse(text: string): Event[] | Failure {
  try {
    // The parsers disagree on tabs, so `checkDialect` judges them. Values are read from the original.
    return parseEvents(text.replaceAll("\t", " "), { maxDepth: MAX_DEPTH });
  } catch (error) {
    const { reason, mark } = error as Required<YAMLException>;
    return { reason, offset: mark.position };
  }
}

/** Invalid YAML that Go may accept: "a"#comment, "\'", [-], [a:], odd tags, and a | or > on its own line. */
const TOLERATED = /[^ ]#|\\'|[-:][,\]}]|!|^ *[|>%]/;

/** js-yaml's reasons can quote the document, so they only choose among our own words. */
function explain(text: string, { reason, offset }: Failure): Fault {
  if (reason.startsWith("nesting")) return TOO_DEEP;
  const above = text.slice(0, text.slice(0, offset).lastIndexOf("\n") + 1);
  const line = text.slice(above.length, offset + 2);
  if (/^ *\t/.test(line)) return TAB;
  // After a closing bracket, or left of the first dash, Go sees a second document and may ignore it.
  const margin = /^ *(?=-\s)/m.exec(above)?.[0];
  if (reason.startsWith("end of the stream") && (margin === undefined || !line.startsWith(margin))) {
    return unsure("is outside the list, so it and all below it are lost; line it up with the first item");
  }
  if (TOLERATED.test(line)) return unsure(INVALID);
  return line.includes("{{") ? BARE_TEMPLATE : unreadable(INVALID);
}

/** The events of one document, provided that Go's parser would find the same ones. */
export function readYamlEvents(text: string): Event[] {
  let parsed = text;
  let result = tryParse(parsed);
  if (!Array.isArray(result) && result.reason === "deficient indentation") {
    parsed = joinFlowLines(text);
    const retried = tryParse(parsed);
    // An unclosed quote or bracket runs to the end of the text; the first error is nearer the cause.
    if (Array.isArray(retried) || retried.offset < text.length) result = retried;
  }
  if (!Array.isArray(result)) refuse(text, result.offset, explain(text, result));
  checkDialect(text, parsed, result);
  return result;
}
