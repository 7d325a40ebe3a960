// Keeps what users wrote as text, wherever it is printed.
const MAX_NAME = 300;

const RUNNER_COMMANDS =
  "error|warning|notice|debug|(?:end)?group|echo|add-(?:mask|path|matcher)|remove-matcher|set-(?:env|output)|save-state|stop-commands";

/**
 * The first character of what a CI runner would obey: `##vso[`, `##[` and `##teamcity[` anywhere, and
 * GitHub's `::` before one of its commands, or wherever a line could be broken in front of it.
 */
const COMMAND = new RegExp(String.raw`#(?=#\w*\[)|(?<=^|\s):(?=:)|:(?=:(?:${RUNNER_COMMANDS})\b)`, "gi");

function escaped(char: string): string {
  return char.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Inside a JSON string, this changes nothing that a parser reads. */
export function withoutCommands(text: string, escape = escaped): string {
  return text.replace(COMMAND, (char) => escape(char));
}

/** Spells out whatever would act on a terminal, a CI runner or Pulumi's `<{%…%}>` colours, or break a line. */
export function visible(line: string): string {
  return withoutCommands(line.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\uFFFE\uFFFF]|<(?=\{%)/gu, escaped));
}

/** A string literal, which JSON, TypeScript, Python and YAML all read back as the name. */
export function quote(name: string): string {
  return visible(JSON.stringify(name.length > MAX_NAME ? `${name.slice(0, MAX_NAME)}…` : name));
}

/** One argument of a command, as a POSIX shell reads it back. */
export function shellWord(word: string): string {
  return /^[\w./][\w./-]*$/.test(word) ? word : visible(`'${word.replaceAll("'", `'\\''`)}'`);
}
