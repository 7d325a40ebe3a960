// Reports go to stdout or to files; everything else goes to stderr.
import {
  accessSync,
  constants,
  fstatSync,
  type Stats,
  readFileSync,
  rmSync,
  lstatSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { attempt } from "../../policies/evidence/attempt";
import { quote } from "../../policies/findings/quote";
import { CannotJudge, codeOf, tryTo } from "../cannot-judge";
import { TOOL } from "../tool";
import { EXIT_CODES, type Report } from "./report";

export const FORMAT_NAMES = ["text", "json", "sarif", "junit", "markdown"] as const;
export type Format = (typeof FORMAT_NAMES)[number];

export interface Destination {
  readonly format: Format;
  /** Absent for stdout. */
  readonly file?: string;
}

/** Only a terminal has colours or a width. */
export interface Display {
  readonly hasColour: boolean;
  readonly columns?: number;
}

export function log(line: string): void {
  process.stderr.write(`${TOOL.name}: ${line}\n`);
}

/** A reader that has left, such as `head`, does not change the verdict. */
export function print(text: string): Promise<void> {
  const write = () =>
    new Promise<void>((done, fail) => {
      process.stdout.write(text, (error) => {
        if (error && codeOf(error) !== "EPIPE") fail(error);
        else done();
      });
    });
  return tryTo("write to standard output", write);
}

export function displayOf({ isTTY, columns }: { isTTY?: boolean; columns?: number }): Display {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isWanted = FORCE_COLOR ? !["0", "false"].includes(FORCE_COLOR) : isTTY === true && TERM !== "dumb";
  return { hasColour: isWanted && !NO_COLOR, columns: columns || undefined };
}

/** A command's result, as `deliver` needs it. */
export interface Result {
  readonly verdict: Report["verdict"];
  readonly render: (format: Format, display: Display) => string;
  /** Why the command ended as it did, in a few lines. */
  readonly closing: (display: Display) => readonly string[];
}

/** Writes each report, and sets the exit code. */
export async function deliver(
  { verdict, render, closing }: Result,
  destinations: readonly Destination[],
): Promise<void> {
  for (const { format, file } of destinations) {
    if (file === undefined) await print(render(format, displayOf(process.stdout)));
    else {
      const content = render(format, { hasColour: false });
      await tryTo(`write ${quote(file)}`, () => {
        writeFileSync(file, content);
      });
    }
  }
  // Someone who watches the job should learn why it ended as it did, whatever became of the report.
  const isShown = destinations.some(({ format, file }) => format === "text" && !file);
  if (!isShown || (!process.stdout.isTTY && verdict === "incomplete"))
    closing(displayOf(process.stderr)).forEach(log);
  process.exitCode = EXIT_CODES[verdict];
}

/** What tells each format from any other file, such as a state that a slip has put after --output. */
const SIGNATURES: Record<Format, RegExp> = {
  text: /^(Passed|Blocked|Failed|Could not judge)\b/m,
  json: /^\{[^[]{0,200}"verdict":/,
  sarif: /^\{[^]{0,200}"driver":\s*\{\s*"name":\s*"aws-auth-guard"/,
  junit: /^<\?xml.*\s*<testsuites name="aws-auth-guard"/,
  markdown: /^(## aws-auth-guard( audit)?\n|aws-auth-guard: \*\*)/,
};

/** Leaves any other file as it is. One that cannot be removed, such as a mounted or a linked one, is emptied. */
export function removeReport(file: string): void {
  const content = attempt(() => (statSync(file).isFile() ? readFileSync(file, "utf8") : "")) ?? "";
  if (!Object.values(SIGNATURES).some((signature) => signature.test(content))) return;
  for (const clear of lstatSync(file).isSymbolicLink() ? [truncateSync] : [truncateSync, rmSync]) {
    attempt(() => {
      clear(file);
    });
  }
}

function statsOf(file: string): Stats | undefined {
  return attempt(() => (file === "-" ? fstatSync(0) : statSync(file)));
}

/** By inode, so that a link or another spelling of the path is caught too. */
function isSameFile(a: string, b: string): boolean {
  const [first, second] = [statsOf(a), statsOf(b)];
  if (!first || !second) return resolve(a) === resolve(b);
  return first.isFile() && first.dev === second.dev && first.ino === second.ino;
}

/** Before the work, so that a long preview is not run for a report that cannot be saved. */
export async function checkDestinations(
  destinations: readonly Destination[],
  inputs: readonly string[],
): Promise<void> {
  const files = destinations.flatMap(({ file }) => file ?? []);
  for (const [i, file] of files.entries()) {
    const refuse = (why: string) => new CannotJudge(`Cannot write ${quote(file)}: ${why}.`);
    if (inputs.some((input) => isSameFile(input, file))) throw refuse("this command reads that file");
    if (files.slice(0, i).some((other) => isSameFile(other, file)))
      throw refuse("two reports would go there");
    const stats = statsOf(file);
    if (stats?.isDirectory()) throw refuse("it is a folder");
    await tryTo(`write ${quote(file)}`, () => {
      accessSync(stats ? file : `${dirname(file)}/`, constants.W_OK);
    });
  }
}
