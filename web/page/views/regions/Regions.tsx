import { useMemo, useRef } from "preact/hooks";
import { count, counted, printable } from "sampler-web";
import { amend, detail } from "../../state/history";
import { ask, type Run, type RunTable, tablesOf } from "../../state/runs";
import { about } from "../../state/store";
import { WithCaveats } from "../../ui/Caveats";
import { Choice, Select } from "../../ui/controls";
import { onKeys, useAnswer } from "../../ui/hooks";
import { SaveButton, useCsvSaver } from "../../ui/Section";
import { Details } from "./Details";
import { FlameGraph } from "./FlameGraph";
import { pathOf, rowAt } from "./paths";
import { fetchRows, type Sort } from "./rows";
import { TreeTable } from "./TreeTable";
import { tableAmong, tableChoices } from "./tables";

type Form = "tree" | "flat" | "flame" | "energy";

export function Regions({ run }: { run: Run }) {
  const tables = tablesOf(run).filter((table) => table.rows > 0);
  const [tableKey] = detail("table", run);
  const table = tableAmong(tables, tableKey, run.leadingTable);
  const [search = "", setSearch] = detail("search", run);
  const [chosenForm, chooseForm] = detail("form", run);
  const searchBox = useRef<HTMLInputElement>(null);
  if (!table) return null;

  const forms: [Form, string][] = [
    ["tree", table.tree ? "Tree" : "List"],
    ["flat", "Flat"],
  ];
  if (table.tree) forms.push(["flame", "Flame graph"]);
  if (table.hasEnergy) forms.push(["energy", "Energy flame graph"]);
  const form = forms.find(([each]) => each === chosenForm)?.[0] ?? "tree";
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
            value={table.key}
            options={tableChoices(tables)}
            onChange={(to) => amend(about(run, { table: to, row: undefined, zoom: undefined }))}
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
      <WithCaveats caveats={run.caveats.time}>
        <Body key={`${table.index} ${form}`} run={run} table={table} form={form} search={search.trim()} />
      </WithCaveats>
    </div>
  );
}

function Body({ run, table, form, search }: { run: Run; table: RunTable; form: Form; search: string }) {
  const flat = form === "flat";
  const saveCsv = useCsvSaver();
  const [chosenSort, setSort] = detail("sort", run);
  const sort = useMemo(() => sortOf(chosenSort, table), [chosenSort]);
  const rows = useAnswer(() => fetchRows(run, table.index, flat), [], [run]);
  const isFlame = form === "flame" || form === "energy";
  const filter = isFlame ? "" : search;
  const found = useAnswer(
    async () => ({
      search,
      order: await ask(run, "order", table.index, flat, sort.by, sort.descending, filter),
      matches: await ask(run, "matches", table.index, flat, search),
    }),
    [],
    [sort, search, run],
  );
  const [path, setPath] = detail("row", run);
  const selected = useMemo(() => rows && rowAt(rows, path), [rows, path]);
  if (!rows || !found) return <p class="note waiting">Arranging {counted(table.rows, "region")}…</p>;

  const select = (row: number | undefined) => setPath(row === undefined ? undefined : pathOf(rows, row));
  const shared = { table, rows, search: found.search, matches: found.matches, selected, onSelect: select };
  const saveRows = async () => saveCsv("regions", await ask(run, "rowsCsv", table.index, flat, found.order));
  return (
    <div class="regions-body">
      {isFlame ? (
        <FlameGraph {...shared} run={run} byEnergy={form === "energy"} />
      ) : (
        <TreeTable
          {...shared}
          flat={flat}
          order={found.order}
          sort={sort}
          onSort={({ by, descending }) => setSort(descending ? `-${by}` : by)}
          action={<SaveButton kind="CSV" what="regions" onClick={saveRows} />}
        >
          {found.search && `${count(found.matches.length)} of `}
          {counted(rows.depth.length, "region")} in {printable(table.title)}. {table.note}
        </TreeTable>
      )}
      {selected !== undefined && (
        <Details run={run} table={table} flat={flat} rows={rows} index={selected} onSelect={select} />
      )}
    </div>
  );
}

/** The state has a column's name, after a minus if the order is descending. */
function sortOf(text: string | undefined, table: RunTable): Sort {
  // Only shares allow for regions of a tree having different numbers of ranks.
  if (!text) return { by: table.tree ? "share" : "spent", descending: true };
  return { by: text.replace(/^-/, "") as Sort["by"], descending: text.startsWith("-") };
}
