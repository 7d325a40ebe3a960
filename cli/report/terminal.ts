// How text is laid out for a terminal or a job's log.
import { clearLine, cursorTo } from "node:readline";
import * as util from "node:util";
import { visible } from "../../policies/findings/quote";
import type { Part } from "../../policies/findings/text";
import { TOOL } from "../tool";
import type { Display } from "./output";

export type Style = "bold" | "dim" | "red" | "green" | "yellow";

export function paint({ hasColour }: Display, style: Style, words: string): string {
  // Node has styleText from 20.12; before that the text is plain.
  return hasColour && "styleText" in util ? util.styleText(style, words, { validateStream: false }) : words;
}

/** Breaks prose at spaces to fit a terminal. Indented lines are entries to paste, and stay whole. */
export function paragraph({ columns = Infinity }: Display, prose: string): string[] {
  return prose.split("\n").flatMap((given) => {
    const [first = "", ...words] = given.startsWith(" ") ? [visible(given)] : visible(given).split(" ");
    const lines = [`  ${first}`];
    for (const word of words) {
      const line = String(lines.pop());
      lines.push(...(line.length + word.length < columns ? [`${line} ${word}`] : [line, `  ${word}`]));
    }
    return lines;
  });
}

/** On a terminal it goes on in indented lines. */
export function headline(display: Display, style: Style, verdict: string, rest: string): string {
  const whole = paragraph(display, `${verdict}: ${rest}`).join("\n").trimStart();
  return paint(display, style, `${verdict}:`) + whole.slice(verdict.length + 1);
}

export interface TableRow {
  /** Of the first cell. */
  readonly style: Style;
  readonly cells: readonly Part[];
}

/** A table that the terminal wraps cannot be read, so there each cell but the first two gets a line of its own. */
export function table(
  display: Display,
  headings: readonly string[],
  rows: readonly TableRow[],
  indent = "  ",
): string[] {
  const shown = rows.map(({ style, cells }) => ({ style, cells: cells.map(String).map(visible) }));
  const widths = headings.map((heading, i) =>
    shown.reduce((widest, { cells }) => Math.max(widest, cells[i]?.length ?? 0), heading.length),
  );
  const padded = (cells: readonly string[]) => cells.map((cell, i) => cell.padEnd(widths[i] ?? 0));
  const fits = (indent + padded(headings).join("  ")).length <= (display.columns ?? Infinity);
  const body = shown.flatMap(({ style, cells }) => {
    const [first = "", ...rest] = padded(cells);
    const start = `${indent}${paint(display, style, first)}  `;
    if (fits) return (start + rest.join("  ")).trimEnd();
    const margin = indent + " ".repeat(first.length);
    const narrower = { ...display, columns: Number(display.columns) - margin.length };
    const below = cells.flatMap((cell, i) =>
      i > 1 && cell ? paragraph(narrower, `${String(headings[i])}: ${cell}`) : [],
    );
    return [start + String(cells[1]), ...below.map((line) => margin + line)];
  });
  const heading = indent + paint(display, "dim", padded(headings).join("  ").trimEnd());
  return fits && rows.length > 0 ? [heading, ...body] : body;
}

/** Takes the place of the last such line, on a terminal only. An empty one clears it. */
export function showProgress(line: string): void {
  if (!process.stderr.isTTY) return;
  cursorTo(process.stderr, 0);
  clearLine(process.stderr, 0);
  process.stderr.write(line && `${TOOL.name}: ${line}`);
}
