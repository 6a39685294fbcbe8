import { useRef, useState } from "preact/hooks";
import { count, counted, printable } from "sampler-web";
import { amend, route } from "../../state/route";
import { ask, type Run, type RunTable, tablesOf } from "../../state/runs";
import { Choice, Select } from "../../ui/controls";
import { onKeys, useAnswer } from "../../ui/hooks";
import { SaveButton, useSubject } from "../../ui/Section";
import { saveCsv } from "../../ui/save";
import { Details } from "./Details";
import { FlameGraph } from "./FlameGraph";
import { fetchRows, type Sort } from "./rows";
import { TreeTable } from "./TreeTable";
import { tableChoices } from "./tables";

type Form = "tree" | "flat" | "flame";

export function Regions({ run }: { run: Run }) {
  const tables = tablesOf(run).filter((table) => table.rows > 0);
  const table =
    tables.find((each) => String(each.index) === route.value.table) ??
    tables.find((each) => each.index === run.leadingTable) ??
    tables[0];
  const [search, setSearch] = useState("");
  const searchBox = useRef<HTMLInputElement>(null);
  if (!table) return null;

  const forms: [Form, string][] = [
    ["tree", table.tree ? "Tree" : "List"],
    ["flat", "Flat"],
  ];
  if (table.tree) forms.push(["flame", "Flame graph"]);
  const form = forms.find(([each]) => each === route.value.form)?.[0] ?? "tree";
  // The tree and the flame graph number their rows alike; the flat form does not.
  const chooseForm = (to: string) =>
    amend({ form: to, ...((to === "flat") !== (form === "flat") && { row: undefined }) });
  const shortcuts = onKeys({ "/": () => searchBox.current?.select() });
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a shortcut for whichever control inside has the focus
    <div
      class="regions-view"
      onKeyDown={(event) => {
        if (event.target !== searchBox.current) shortcuts(event);
      }}
    >
      <div class="toolbar">
        {tables.length > 1 && (
          <Select
            label="Table"
            value={table.index}
            options={tableChoices(tables)}
            onChange={(to) => amend({ table: to, row: undefined })}
          />
        )}
        <Choice label="Form" value={form} options={forms} onChange={chooseForm} />
        <input
          ref={searchBox}
          type="search"
          aria-label="Search regions"
          placeholder="Search regions"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </div>
      <Body key={`${table.index} ${form}`} run={run} table={table} form={form} search={search} />
    </div>
  );
}

function Body({ run, table, form, search }: { run: Run; table: RunTable; form: Form; search: string }) {
  const flat = form === "flat";
  const subject = useSubject();
  // Only shares allow for regions of a tree having different numbers of ranks.
  const [sort, setSort] = useState<Sort>({ by: table.tree ? "share" : "spent", descending: true });
  const rows = useAnswer(() => fetchRows(run, table.index, flat), [run.options]);
  const filter = form === "flame" ? "" : search;
  const found = useAnswer(
    async () => ({ filter, order: await ask(run, "order", table.index, flat, sort.by, sort.descending, filter) }),
    [],
    [sort, filter, run.options],
  );
  if (!rows || !found) return <p class="note waiting">Arranging {counted(table.rows, "region")}…</p>;

  const wanted = Number(route.value.row);
  const selected = Number.isInteger(wanted) && wanted >= 0 && wanted < rows.depth.length ? wanted : undefined;
  const select = (row: number | undefined) => amend({ row: row?.toString() });
  const shared = { table, rows, order: found.order, selected, onSelect: select };
  const saveRows = async () => saveCsv(`${subject} regions`, await ask(run, "rowsCsv", table.index, flat, found.order));
  return (
    <div class="regions-body">
      {form === "flame" ? (
        <FlameGraph run={run} table={table} rows={rows} search={search} selected={selected} onSelect={select} />
      ) : (
        <TreeTable
          {...shared}
          flat={flat}
          search={found.filter}
          sort={sort}
          onSort={setSort}
          action={<SaveButton kind="CSV" what="regions" onClick={saveRows} />}
        >
          {found.filter && `${count(found.order.length)} of `}
          {counted(rows.depth.length, "region")} in {printable(table.title)}. {table.note}
        </TreeTable>
      )}
      {selected !== undefined && (
        <Details run={run} table={table} flat={flat} rows={rows} index={selected} onSelect={select} />
      )}
    </div>
  );
}
