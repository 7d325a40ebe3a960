// The program, the live map and AWS side by side.
import type { ShownAccess } from "../report/access-table";
import type { Row } from "./rows";
import { visible } from "../../policies/findings/quote";
import { joined, list } from "../../policies/findings/text";
import type { Display } from "../report/output";
import { accessText } from "../report/table";
import { paint } from "../report/text";

const COLOURS = {
  "cut off": "red",
  reduced: "red",
  unknown: "yellow",
  assumed: "yellow",
  ok: "green",
} as const;

const COLUMNS = [
  ["Declared", ({ declared }: Row) => declared],
  ["Live map", ({ live }: Row) => live],
  ["In AWS", ({ account }: Row) => account],
] as const;

const cellOf = (all: readonly ShownAccess[] = []) => String(joined(all.map(accessText), "; ")) || "-";

export function table(display: Display, rows: readonly Row[]): string[] {
  const columns = COLUMNS.filter(([, of]) => rows.some(of));
  const headings = ["Now", "Principal", ...columns.map(([heading]) => heading), "Nodes"];
  const cellsOf = (row: Row) =>
    [row.state, row.name, ...columns.map(([, of]) => cellOf(of(row))), list(row.nodes)]
      .map(String)
      .map(visible);
  const all = [headings, ...rows.map(cellsOf)];
  const widths = headings.map((_, i) =>
    all.reduce((widest, cells) => Math.max(widest, cells[i]?.length ?? 0), 0),
  );
  const padded = (cells: readonly string[]) => cells.map((cell, i) => cell.padEnd(widths[i] ?? 0));
  // A table that the terminal wraps cannot be read, so there each source gets a line under the principal.
  const fits = widths.reduce((sum, width) => sum + width + 2, 0) <= (display.columns ?? Infinity);
  const body = rows.flatMap((row) => {
    const [state = "", ...rest] = padded(cellsOf(row));
    const start = `  ${paint(display, COLOURS[row.state], state)}  `;
    if (fits) return start + rest.join("  ");
    const [name = "", ...sources] = rest;
    const indent = " ".repeat(state.length + 4);
    return [
      start + name,
      ...sources.flatMap((cell, i) => (cell.trim() ? `${indent}${String(headings[i + 2])}: ${cell}` : [])),
    ];
  });
  return [
    ...(fits ? [`  ${paint(display, "dim", padded(headings).join("  ").trimEnd())}`] : []),
    ...body,
  ].map((line) => line.trimEnd());
}
