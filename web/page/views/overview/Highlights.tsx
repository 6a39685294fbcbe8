// The regions that take the most time, and those with the worst load imbalance.

import type { Link } from "../../engine/types";
import { detail, go } from "../../state/history";
import { ask, type Run, tablesOf } from "../../state/runs";
import { about } from "../../state/store";
import { CoreTable } from "../../ui/CoreTable";
import { Select } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { pathOf } from "../regions/paths";
import { fetchRows } from "../regions/rows";
import { tableAmong, tableChoices } from "../regions/tables";

/** Opens the region or the flame graph that a cell stands for. */
export async function followLink(run: Run, link: Link) {
  if (link.to === "span") return;
  const row = link.to === "region" ? pathOf(await fetchRows(run, link.table, false), link.row) : undefined;
  const place = { table: tablesOf(run)[link.table]?.key, form: row ? undefined : "flame", row };
  go({ view: "regions", ...about(run, { ...place, search: undefined, zoom: undefined }) });
}

export function Highlights({ run }: { run: Run }) {
  const all = tablesOf(run);
  const tables = run.rankedTables.flatMap((index) => all[index] ?? []);
  const [key, choose] = detail("highlights", run);
  const table = run.leadingTable === null ? undefined : tableAmong(tables, key, run.leadingTable);
  const found = useAnswer(() => table && ask(run, "highlights", table.index), [], [table?.index, run]);
  if (!table) return null;
  return (
    <>
      {tables.length > 1 && (
        <div class="toolbar">
          <Select label="Table" value={table.key} options={tableChoices(tables)} onChange={choose} />
        </div>
      )}
      <div class="pair">
        <CoreTable table={found?.top} onLink={(link) => followLink(run, link)} />
        <CoreTable table={found?.imbalance} onLink={(link) => followLink(run, link)} />
      </div>
    </>
  );
}
