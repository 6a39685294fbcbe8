// Everything that is known of one region.

import { printable } from "sampler-web";
import type { Row } from "../../engine/types";
import { ask, type Run, type RunTable } from "../../state/runs";
import { Bar } from "../../ui/bars";
import { percent, UNKNOWN } from "../../ui/format";
import { useAnswer } from "../../ui/hooks";
import { Icon } from "../../ui/Icon";
import { ancestors, type Rows } from "./rows";

const NEAREST_ANCESTORS = 8;

/** How to show the summary's fields, in this order. One that is not listed is shown after them under its own name. */
const FIELDS: Record<string, [label: string, kind?: "time" | "share"]> = {
  total: ["Total", "time"],
  mean: ["Mean", "time"],
  min: ["Min", "time"],
  max: ["Max", "time"],
  median: ["Median", "time"],
  std_dev: ["Standard deviation", "time"],
  balance: ["Balance", "share"],
  min_rank: ["Quickest rank"],
  max_rank: ["Slowest rank"],
  share: ["Share", "share"],
  self: ["Self", "time"],
  self_share: ["Self share", "share"],
  stated_self: ["Self, as printed", "time"],
  calls: ["Calls on each rank"],
  call_mean: ["Mean call", "time"],
  call_min: ["Shortest call", "time"],
  call_max: ["Longest call", "time"],
  ranks: ["Ranks"],
  pes: ["PEs"],
  threads: ["Threads"],
  first_rank: ["First rank"],
  last_rank: ["Last rank"],
  rank_seconds: ["All ranks together", "time"],
  grain: ["Grain"],
  several_parents: ["Several parents"],
  merged: ["Rows merged"],
  depth: ["Depth"],
};

/** These have a place of their own, here or in the Ranks view. */
const ELSEWHERE = ["name", "line", "rank_times"];

interface Props {
  run: Run;
  table: RunTable;
  flat: boolean;
  rows: Rows;
  index: number;
  onSelect(row: number | undefined): void;
}

export function Details({ run, table, flat, rows, index, onSelect }: Props) {
  const row = useAnswer(() => ask(run, "row", table.index, flat, index), [rows, index]);
  const files = run.dropped.files.filter(({ path }) => path === table.source || path.endsWith(`/${table.source}`));
  const file = files.length === 1 ? files[0] : undefined;
  const line = useAnswer(
    () => file && run.engine.call("line", run.id, table.index, flat, index, file.blob),
    [rows, index],
  );
  const path = [...ancestors(rows, index)].slice(0, NEAREST_ANCESTORS).reverse();
  return (
    <aside class="details" aria-label="Selected region">
      <header>
        <h2>{rows.name(index)}</h2>
        <button type="button" class="quiet small" aria-label="Close" onClick={() => onSelect(undefined)}>
          <Icon name="close" />
        </button>
      </header>
      {path.length > 0 && (
        <ol class="path" aria-label="Its parents">
          {path.map((above) => (
            <li key={above}>
              <button type="button" onClick={() => onSelect(above)}>
                {rows.name(above)}
              </button>
            </li>
          ))}
        </ol>
      )}
      {table.hasSpread && (
        <Bar value={rows.spent[index]} min={rows.min[index]} max={rows.max[index]} scale={rows.max[index] ?? 0} />
      )}
      {row && <Fields row={row} unit={table.unit} />}
      {row && (
        <p class="note source">
          {(row.merged ?? 1) > 1 && "First in "}
          {printable(table.source)}
          {row.line !== undefined && `:${row.line}`}
        </p>
      )}
      {line && <pre>{line.trim()}</pre>}
    </aside>
  );
}

function Fields({ row, unit }: { row: Row; unit: string }) {
  const names = [...new Set([...Object.keys(FIELDS), ...Object.keys(row)])];
  const word = (value: unknown, kind?: string) => {
    if (typeof value !== "number") return value === true ? "yes" : String(value ?? UNKNOWN);
    if (kind === "share") return percent(value);
    // All the digits that a file prints, and none of those that arithmetic leaves behind.
    return kind === "time" ? `${Number(value.toPrecision(10))} ${unit}` : String(value);
  };
  return (
    <dl>
      {names
        .filter((name) => name in row && !ELSEWHERE.includes(name))
        .map((name) => (
          <div key={name}>
            <dt>{FIELDS[name]?.[0] ?? name}</dt>
            <dd>{word(row[name as keyof Row], FIELDS[name]?.[1])}</dd>
          </div>
        ))}
    </dl>
  );
}
