// A table of the core's. The core has chosen its rows and columns, and written every cell and note.

import type { Link, ShownCell, ShownColumn, ShownTable } from "../engine/types";
import { linkTo } from "../state/history";
import { Bar } from "./bars";
import { UNKNOWN } from "./format";
import { Table } from "./Table";

interface Props {
  table: ShownTable | null | undefined;
  /** Called when a cell that stands for a region, a flame graph or a span of time is pressed. */
  onLink?: ((link: Link) => void) | undefined;
}

export function CoreTable({ table, onLink }: Props) {
  if (!table) return null;
  const cell = (row: ShownCell[], column: ShownColumn, index: number) =>
    row[index] && <Cell cell={row[index]} column={column} onLink={onLink} />;
  return <Table {...table} note={table.notes.join("\n")} cell={cell} csv={() => table.csv} />;
}

function Cell({ cell, column, onLink }: { cell: ShownCell; column: ShownColumn; onLink: Props["onLink"] }) {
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
      <button type="button" class="link" title={title ?? "Zoom to it"} onClick={() => onLink?.(link)}>
        {content}
      </button>
    );
  }
  if (link) {
    const follow = (event: MouseEvent) => {
      event.preventDefault();
      onLink?.(link);
    };
    return (
      <a href={linkTo({ view: "regions" })} onClick={follow} title={title} aria-label={hint ?? undefined}>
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
