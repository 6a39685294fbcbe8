// The regions that take the most time, and those whose ranks are furthest apart.

import { useState } from "preact/hooks";
import { type Highlight, printable } from "sampler-web";
import { linkWithin } from "../../state/route";
import { type Run, type RunTable, tablesOf } from "../../state/runs";
import { Bar } from "../../ui/bars";
import { Select } from "../../ui/controls";
import { amount, balanceTone, greatest, number, percent, wholePercent } from "../../ui/format";
import { type Column, figure, minor, Table } from "../../ui/Table";
import { leadingTable, tableChoices } from "../regions/tables";

export function Highlights({ run }: { run: Run }) {
  const tables = tablesOf(run).filter((table) => table.overall && table.top.length > 0);
  const [chosen, setChosen] = useState<number>();
  const table = tables.find((each) => each.index === chosen) ?? leadingTable(run, tables);
  if (!table) return null;
  return (
    <>
      {tables.length > 1 && (
        <div class="toolbar">
          <Select
            label="Table"
            value={table.index}
            options={tableChoices(tables)}
            onChange={(at) => setChosen(Number(at))}
          />
        </div>
      )}
      <div class="pair">
        <Top table={table} />
        {table.unbalanced.length > 0 && <Unbalanced table={table} />}
      </div>
    </>
  );
}

function region(table: RunTable): Column<Highlight> {
  return {
    label: "Region",
    kind: "name",
    field: ["name", ({ row }) => row.name],
    show: ({ index, row, parent }) => (
      <a
        href={linkWithin({ view: "regions", table: String(table.index), row: String(index) })}
        title={printable(parent === null ? row.name : `${row.name}, in ${parent}`)}
      >
        {printable(row.name)}
        {parent !== null && <span class="within"> in {printable(parent)}</span>}
      </a>
    ),
  };
}

function Top({ table }: { table: RunTable }) {
  const time = ({ row }: Highlight) => (table.tree ? row.self : (row.mean ?? row.max));
  const share = ({ row }: Highlight) => (table.tree ? row.self_share : row.share);
  const weight = (each: Highlight) => share(each) ?? time(each);
  const scale = greatest(table.top.map(weight));
  const heading =
    table.unit !== "s" ? "Samples" : table.tree ? "Self (s)" : table.hasMeans ? "Time (s)" : "Slowest (s)";
  return (
    <Table<Highlight>
      title="Where the time went"
      rows={table.top}
      note={
        table.tree
          ? "Time in each region outside its children, as a share of all ranks’ time."
          : "These timers may overlap, so they do not add up."
      }
      columns={[
        region(table),
        { field: ["parent", (each) => each.parent] },
        figure(heading, table.unit === "s" ? "seconds" : table.unit, time, table.unit === "s" ? number : amount),
        figure("Share", "share", share, percent),
        { label: "Size", kind: "bar", minor: true, show: (each) => <Bar value={weight(each)} scale={scale} /> },
      ]}
    />
  );
}

function Unbalanced({ table }: { table: RunTable }) {
  const scale = greatest(table.unbalanced.map(({ row }) => row.max));
  return (
    <Table<Highlight>
      title="Worst imbalance"
      rows={table.unbalanced}
      note="Where the slowest rank is furthest behind the average one. Balance is mean / max."
      columns={[
        region(table),
        { field: ["min", ({ row }) => row.min] },
        minor(figure("Mean (s)", "mean", ({ row }) => row.mean, number)),
        figure("Max (s)", "max", ({ row }) => row.max, number),
        { field: ["max_rank", ({ row }) => row.max_rank] },
        {
          label: "Balance",
          kind: "figure",
          field: ["balance", ({ row }) => row.balance],
          show: ({ row }) => <span class={balanceTone(row.balance)}>{wholePercent(row.balance)}</span>,
        },
        {
          label: "Range",
          kind: "bar",
          minor: true,
          show: ({ row }) => <Bar value={row.mean} min={row.min} max={row.max} scale={scale} />,
        },
      ]}
    />
  );
}
