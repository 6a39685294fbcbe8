// A table of the core's. The core has chosen its rows and columns, and written every cell and note.

import type { Link, ShownCell, ShownColumn, ShownTable } from "../engine/types";
import { linkWithin } from "../state/route";
import { Bar } from "./bars";
import { UNKNOWN } from "./format";
import { Table } from "./Table";

interface Props {
  table: ShownTable | null | undefined;
  /** Called when a cell that stands for a span of time is pressed. */
  onSpan?: ((span: [start: number, end: number]) => void) | undefined;
}

export function CoreTable({ table, onSpan }: Props) {
  if (!table) return null;
  const cell = (row: ShownCell[], column: ShownColumn, index: number) =>
    row[index] && <Cell cell={row[index]} column={column} onSpan={onSpan} />;
  return <Table {...table} note={table.notes.join("\n")} cell={cell} csv={() => table.csv} />;
}

function Cell({ cell, column, onSpan }: { cell: ShownCell; column: ShownColumn; onSpan: Props["onSpan"] }) {
  const { text, aside, hint, tone, indent, link, bar } = cell;
  if (bar) return <Bar value={bar.fill} min={bar.whisker?.[0]} max={bar.whisker?.[1]} scale={1} tone={tone} />;
  if (text === null) return column.style === "bar" || column.style === "remark" ? null : <span>{UNKNOWN}</span>;
  const content = (
    <>
      {text}
      {aside && <span class="within"> {aside}</span>}
    </>
  );
  // A name may be cut short, so pointing at it gives all of it.
  const title = hint ?? (column.style === "name" ? [text, aside].filter(Boolean).join(" ") : undefined);
  if (link?.to === "span") {
    return (
      <button type="button" class="link" title="Zoom to it" onClick={() => onSpan?.([link.start, link.end])}>
        {content}
      </button>
    );
  }
  if (link) {
    return (
      <a href={addressOf(link)} title={title} aria-label={hint ?? undefined}>
        {content}
      </a>
    );
  }
  return (
    <span class={tone} title={title} style={{ paddingLeft: `${indent}em` }}>
      {content}
    </span>
  );
}

function addressOf(link: Exclude<Link, { to: "span" }>): string {
  const place = link.to === "region" ? { row: String(link.row) } : { form: "flame" };
  return linkWithin({ view: "regions", table: String(link.table), ...place });
}
