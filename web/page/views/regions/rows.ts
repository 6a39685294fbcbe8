// A table's rows as the page holds them.

import type { Columns } from "sampler-web";
import type { RegionFigure } from "../../engine/types";
import { ask, type Run } from "../../state/runs";
import { isKnown } from "../../ui/format";

export interface Rows extends Columns {
  name(row: number): string;
  /** -1 for a top-level row. */
  parentOf(row: number): number;
  depthOf(row: number): number;
}

export interface Sort {
  by: RegionFigure | "name" | "file";
  descending: boolean;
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
