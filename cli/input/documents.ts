// Finds the JSON or YAML documents in a text that may also hold a CLI's warnings.
import { loadAll, YAMLException } from "js-yaml";
import { type Preview, readDigest } from "./preview/preview";
import { parseJson } from "../../policies/evidence/state/decode";
import { lineAt, whereJsonFails } from "./lines";

export interface Documents {
  readonly documents: readonly unknown[];
  /** Why the text cannot be read whole, as a clause. It never quotes the text, which may be secret. */
  readonly defect?: string;
}

/** The YAML parser needs many times the text's size in memory. */
const MAX_YAML_MIB = 8;
/** A warning, a line of kubectl's log, or the fence around text that was pasted from Markdown. */
const STRAY_LINE = /^(?:```|(?:warning|error|note)\b|[IWEF]\d{4} \d\d:).*$/gim;

/** The index after the brace that closes the one at `start`. */
function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let isInString = false;
  for (let i = start; i < text.length; i++) {
    const char = text[i];
    if (char === '"') isInString = !isInString;
    else if (isInString) i += char === "\\" ? 1 : 0;
    else if (char === "{") depth++;
    else if (char === "}" && --depth === 0) return i + 1;
  }
  return undefined;
}

/** Only an object that starts a line counts: an indented one is part of something else, such as YAML. */
export function jsonDocuments(given: string): Documents {
  const whole = parseJson(given);
  if (whole !== undefined) return { documents: Array.isArray(whole) ? whole : [whole] };
  const text = given.replace(/^[ \t]+/, "");
  const documents: unknown[] = [];
  const opening = /^\uFEFF?(?=\{\s*(?:"|$))/gm;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const start = match.index + match[0].length;
    const end = endOfObject(text, start);
    if (end === undefined) return { documents, defect: "its JSON is cut short" };
    const document = parseJson(text.slice(start, end));
    if (document === undefined) {
      const defect = `the JSON that starts on line ${lineAt(text, start)} is not valid`;
      return { documents, defect: defect + whereJsonFails(text, start) };
    }
    documents.push(document);
    if (text[end] === "{") return { documents, defect: "it holds several JSON documents on one line" };
    opening.lastIndex = end;
  }
  return { documents };
}

/** In what `pulumi preview --json` printed. */
export function previewIn(output: string): Preview | undefined {
  return jsonDocuments(output).documents.map(readDigest).find(Boolean);
}

export function yamlDocuments(text: string): Documents {
  if (text.length > MAX_YAML_MIB * 2 ** 20) {
    return { documents: [], defect: `it is not JSON, and over the limit of ${MAX_YAML_MIB} MiB for YAML` };
  }
  try {
    return { documents: loadAll(text.replace(STRAY_LINE, "")) };
  } catch (error) {
    const line = error instanceof YAMLException ? error.mark?.line : undefined;
    const where = line === undefined ? "" : ` (see line ${line + 1})`;
    return { documents: [], defect: `it is neither JSON nor valid YAML${where}` };
  }
}
