// Which rows of a tree are open, and so which are on show.

import { useMemo, useState } from "preact/hooks";
import { ancestors, type Rows } from "./rows";

/** A search starts with the rows open that lead to its `matches`. */
export function useFolding(
  rows: Rows,
  order: Uint32Array,
  matches: Uint32Array | undefined,
  selected: number | undefined,
) {
  const [changes, setChanges] = useState(0);
  const open = useMemo(() => {
    const flags = new Uint8Array(rows.depth.length);
    for (const row of matches ?? rows.heaviest) {
      for (let above = rows.parentOf(row); above >= 0 && !flags[above]; above = rows.parentOf(above)) flags[above] = 1;
    }
    return flags;
  }, [rows, matches]);

  // A row that is selected from elsewhere must come into view.
  useMemo(() => {
    for (const above of ancestors(rows, selected ?? -1)) open[above] = 1;
  }, [open, selected]);

  const { shown, isParent } = useMemo(() => {
    const shown = new Uint32Array(order.length);
    const isParent = new Uint8Array(rows.depth.length);
    let length = 0;
    let closedAt = Number.POSITIVE_INFINITY;
    for (let at = 0; at < order.length; at++) {
      const row = order[at] ?? 0;
      const depth = rows.depthOf(row);
      if (depth > 0) isParent[rows.parentOf(row)] = 1;
      if (depth > closedAt) continue;
      shown[length++] = row;
      closedAt = open[row] ? Number.POSITIVE_INFINITY : depth;
    }
    return { shown: shown.subarray(0, length), isParent };
  }, [order, open, changes, selected]);

  return {
    shown,
    /** Undefined for a row with no children. */
    isOpen: (row: number) => (isParent[row] ? open[row] === 1 : undefined),
    /** Opens or closes one row, or without one all of them. */
    setOpen(to: boolean, row?: number) {
      if (row === undefined) open.fill(Number(to));
      else open[row] = Number(to);
      setChanges(changes + 1);
    },
  };
}
