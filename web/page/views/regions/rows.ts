// A table's rows as the page holds them, and the columns that it shows of them.

import type { Columns, Figure } from "sampler-web";
import { ask, type Run, type RunTable } from "../../state/runs";
import { amount, count, greatest, isKnown, type Maybe, number, percent, wholePercent } from "../../ui/format";
import type { Field } from "../../ui/save";

export interface Rows extends Columns {
  name(row: number): string;
  /** -1 for a top-level row. */
  parentOf(row: number): number;
  depthOf(row: number): number;
}

export interface Sort {
  by: Figure | "name" | "file";
  descending: boolean;
}

export interface Heading {
  figure: Figure;
  label: string;
  word(value: Maybe): string;
  minor?: boolean;
}

export async function fetchRows(run: Run, table: number, flat: boolean): Promise<Rows> {
  const columns = await ask(run, "columns", table, flat);
  // Making a string of every name at once would hold the page still.
  const starts = new Uint32Array(columns.depth.length + 1).fill(columns.names.length + 1);
  for (let row = 0, at = 0; row < columns.depth.length; row++) {
    starts[row] = at;
    at = columns.names.indexOf("\n", at) + 1;
  }
  return {
    ...columns,
    name: (row) => columns.names.slice(starts[row], (starts[row + 1] ?? 0) - 1),
    parentOf: (row) => (isKnown(columns.parent[row]) ? columns.parent[row] : -1),
    depthOf: (row) => columns.depth[row] ?? 0,
  };
}

export function* ancestors(rows: Rows, row: number) {
  for (let above = rows.parentOf(row); above >= 0; above = rows.parentOf(above)) yield above;
}

/** The columns that this table has something to put in. */
export function headingsOf(table: RunTable, rows: Rows, flat: boolean): Heading[] {
  const all: (Heading | false)[] = [
    {
      figure: "spent",
      label: flat ? table.flatTimeHeading : table.timeHeading,
      word: table.unit === "s" ? number : amount,
    },
    { figure: "share", label: "Share", word: percent },
    { figure: "selfShare", label: "Self", word: percent, minor: true },
    table.hasSpread && { figure: "max", label: "Max (s)", word: number, minor: true },
    { figure: "balance", label: "Balance", word: wholePercent, minor: true },
    greatest(rows.ranks) > 1 && { figure: "ranks", label: "Ranks", word: count, minor: true },
    { figure: "calls", label: "Calls", word: count, minor: true },
    flat && greatest(rows.merged) > 1 && { figure: "merged", label: "Rows", word: count, minor: true },
  ];
  return all.filter((heading): heading is Heading => heading && rows[heading.figure].some(isKnown));
}

/** The rows in this order, whether or not their parents are open. */
export function* csvOf(table: RunTable, rows: Rows, order: Uint32Array, flat: boolean): Iterable<Field[]> {
  const time = !table.hasMeans ? "slowest" : flat ? "total" : "mean";
  const figures: [string, Figure | "depth"][] = [
    ["depth", "depth"],
    [time, "spent"],
    ["min", "min"],
    ["max", "max"],
    ["share", "share"],
    ["self_share", "selfShare"],
    ["balance", "balance"],
    ["ranks", "ranks"],
    ["calls", "calls"],
    ["merged", "merged"],
  ];
  yield ["name", "unit", ...figures.map(([name]) => name)];
  for (const row of order) yield [rows.name(row), table.unit, ...figures.map(([, figure]) => rows[figure][row])];
}
