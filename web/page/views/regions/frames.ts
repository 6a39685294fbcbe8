// Where a flame graph's boxes go.

import { ancestors, type Rows } from "./rows";

/** More levels than this are reached by zooming, since a canvas can only be so tall. */
const MOST_LEVELS = 120;
const SHOWN_ANCESTORS = 3;
const NARROWEST = 1 / 3000;

/** A box. `x` and `width` are fractions of the graph's width, and the row -1 is the whole table. */
export interface Frame {
  row: number;
  level: number;
  x: number;
  width: number;
}

/** The boxes under `root`, in `order`, after full-width ones for its nearest ancestors and itself. */
export function framesUnder(rows: Rows, order: Uint32Array, root: number): Frame[] {
  const share = (row: number) => rows.share[row] || 0;
  const line = root < 0 ? [-1] : [root, ...ancestors(rows, root), -1].slice(0, SHOWN_ANCESTORS + 1).reverse();
  const frames = line.map((row, level): Frame => ({ row, level, x: 0, width: 1 }));

  // Indexed by row + 1. Children that overrun their parent, as GPTL's can, are squeezed into it.
  const childShares = new Float64Array(order.length + 1);
  for (let row = 0; row < order.length; row++) {
    const parent = rows.parentOf(row) + 1;
    childShares[parent] = (childShares[parent] ?? 0) + share(row);
  }
  const inside = ({ row, x, width }: Frame) => ({ x, scale: width / Math.max(share(row), childShares[row + 1] ?? 0) });

  const rootDepth = root < 0 ? -1 : rows.depthOf(root);
  const open = [inside({ row: root, level: 0, x: 0, width: 1 })];
  for (let at = order.indexOf(root) + 1; at < order.length; at++) {
    const row = order[at] ?? 0;
    const below = rows.depthOf(row) - rootDepth;
    if (below < 1) break;
    const parent = open[below - 1];
    if (!parent) continue;
    open.length = below;
    const frame = { row, level: line.length - 1 + below, x: parent.x, width: share(row) * parent.scale || 0 };
    parent.x += frame.width;
    if (frame.width < NARROWEST || frame.level >= MOST_LEVELS) continue;
    frames.push(frame);
    open.push(inside(frame));
  }
  return frames;
}
