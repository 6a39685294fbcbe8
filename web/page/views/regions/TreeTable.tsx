// biome-ignore-all lint/a11y: a table cannot hold only the rows in sight, so this is ARIA's tree grid, with one focus

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { balanceTone } from "sampler-web";
import type { RunTable } from "../../state/runs";
import { Bar } from "../../ui/bars";
import { figureText, greatest } from "../../ui/format";
import { clamp, onKeys } from "../../ui/hooks";
import { Icon } from "../../ui/Icon";
import { ancestors, type Rows, type Sort } from "./rows";
import { useFolding } from "./useFolding";
import { useWindowing } from "./useWindowing";

const DEEPEST_INDENT = 24;

interface Props {
  table: RunTable;
  rows: Rows;
  order: Uint32Array;
  flat: boolean;
  search: string;
  matches: Uint32Array;
  sort: Sort;
  selected: number | undefined;
  onSort(sort: Sort): void;
  onSelect(row: number | undefined): void;
  action: ComponentChildren;
  /** A note to put under the table. */
  children: ComponentChildren;
}

export function TreeTable({
  table,
  rows,
  order,
  flat,
  search,
  matches,
  sort,
  selected,
  onSort,
  onSelect,
  action,
  children,
}: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const { shown, isOpen, setOpen } = useFolding(rows, order, search ? matches : undefined, selected);
  const view = useWindowing(scroller, shown.length);
  const scale = useMemo(() => Math.max(greatest(rows.max), greatest(rows.spent)), [rows]);
  const place = useMemo(() => shown.indexOf(selected ?? -1), [shown, selected]);
  const nested = table.tree && !flat;
  useLayoutEffect(() => view.reveal(Math.max(0, place)), [order]);
  useLayoutEffect(() => {
    if (place >= 0) view.reveal(place);
  }, [selected]);

  const moveTo = (to: number) => onSelect(shown[clamp(to, 0, shown.length - 1)]);
  const fold = (row: number, open: boolean) => {
    if (!open && [...ancestors(rows, selected ?? -1)].includes(row)) onSelect(row);
    setOpen(open, row);
  };
  const row = selected ?? -1;
  const keys = onKeys({
    ArrowDown: () => moveTo(place + 1),
    ArrowUp: () => moveTo(place - 1),
    PageDown: () => moveTo(place + view.page),
    PageUp: () => moveTo(place - view.page),
    Home: () => moveTo(0),
    End: () => moveTo(shown.length),
    ArrowRight: () => {
      if (isOpen(row) === false) fold(row, true);
      else moveTo(place + 1);
    },
    ArrowLeft: () => {
      if (isOpen(row)) fold(row, false);
      else if (rows.parentOf(row) >= 0) onSelect(rows.parentOf(row));
    },
    Escape: () => onSelect(undefined),
  });

  const header = (by: Sort["by"], label: string, kind: string) => {
    const direction = sort.descending ? "descending" : "ascending";
    return (
      <div key={by} role="columnheader" class={kind} aria-sort={sort.by === by ? direction : undefined}>
        <button type="button" onClick={() => onSort(nextSort(sort, by))}>
          {label}
        </button>
      </div>
    );
  };

  const line = (row: number, at: number) => (
    <div
      key={row}
      id={`region-${row}`}
      role="row"
      aria-rowindex={view.first + at + 2}
      aria-level={nested ? rows.depthOf(row) + 1 : undefined}
      aria-expanded={isOpen(row)}
      aria-selected={row === selected}
      onClick={() => onSelect(row)}
      onDblClick={() => fold(row, !isOpen(row))}
    >
      <div
        role="gridcell"
        class="name"
        title={rows.name(row)}
        style={{ "--depth": Math.min(rows.depthOf(row), DEEPEST_INDENT) }}
      >
        {nested && (
          <span
            class="twisty"
            onDblClick={(event) => event.stopPropagation()}
            onClick={(event) => {
              event.stopPropagation();
              fold(row, !isOpen(row));
            }}
          >
            {isOpen(row) !== undefined && <Icon name={isOpen(row) ? "down" : "right"} />}
          </span>
        )}
        <Marked text={rows.name(row)} search={search} />
      </div>
      <div role="gridcell" class="bar minor">
        <Bar value={rows.spent[row]} min={rows.min[row]} max={rows.max[row]} scale={scale} />
      </div>
      {rows.shown.map(({ figure, optional }) => (
        <div
          key={figure}
          role="gridcell"
          class={`figure ${figure} ${optional ? "minor" : ""} ${(figure === "balance" && balanceTone(rows.balance[row])) || ""}`}
        >
          {figureText(figure, rows[figure][row], table.unit, rows.purity[row])}
        </div>
      ))}
    </div>
  );

  const closeAll = () => {
    onSelect(undefined);
    setOpen(false);
  };
  return (
    <div class="tree">
      <div
        ref={scroller}
        role={nested ? "treegrid" : "grid"}
        class={table.hasEnergy ? "scroller with-energy" : "scroller"}
        aria-label="Regions"
        aria-rowcount={shown.length + 1}
        aria-activedescendant={place >= view.first && place < view.end ? `region-${selected}` : undefined}
        tabIndex={0}
        onScroll={view.onScroll}
        onKeyDown={keys}
      >
        <div role="row" class="head" aria-rowindex={1}>
          {header("name", "Region", "name")}
          <div role="columnheader" class="bar minor">
            {table.hasSpread ? "Min, mean, max" : "Size"}
          </div>
          {rows.shown.map(({ figure, title, optional }) =>
            header(figure, title, `figure ${figure} ${optional ? "minor" : ""}`),
          )}
        </div>
        <div role="rowgroup" style={{ height: `${view.height}px`, paddingTop: `${Math.max(0, view.offset)}px` }}>
          {Array.from(shown.subarray(view.first, view.end), line)}
        </div>
      </div>
      <footer>
        <p class="note">{children}</p>
        {nested && (
          <>
            <button type="button" class="quiet small" onClick={() => setOpen(true)}>
              Open all
            </button>
            <button type="button" class="quiet small" onClick={closeAll}>
              Close all
            </button>
          </>
        )}
        {action}
      </footer>
    </div>
  );
}

/** The order after a click on a column's heading. A second click reverses it, and a third gives the file's own. */
function nextSort(sort: Sort, by: Sort["by"]): Sort {
  const descendsFirst = by !== "name" && by !== "balance";
  if (sort.by !== by) return { by, descending: descendsFirst };
  if (sort.descending === descendsFirst) return { by, descending: !descendsFirst };
  return { by: "file", descending: false };
}

function Marked({ text, search }: { text: string; search: string }) {
  const at = search ? text.toLowerCase().indexOf(search.toLowerCase()) : -1;
  if (at < 0) return <span class="text">{text}</span>;
  return (
    <span class="text">
      {text.slice(0, at)}
      <mark>{text.slice(at, at + search.length)}</mark>
      {text.slice(at + search.length)}
    </span>
  );
}
