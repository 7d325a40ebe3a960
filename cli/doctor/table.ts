// The program, the live map and AWS side by side.
import type { ShownAccess } from "../report/access-table";
import type { Row } from "./rows";
import { joined, list } from "../../policies/findings/text";
import type { Display } from "../report/output";
import { accessText } from "../report/table";
import { table as layOut } from "../report/terminal";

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
  const styled = rows.map((row) => ({
    style: COLOURS[row.state],
    cells: [row.state, row.name, ...columns.map(([, of]) => cellOf(of(row))), list(row.nodes)],
  }));
  return layOut(display, headings, styled);
}
