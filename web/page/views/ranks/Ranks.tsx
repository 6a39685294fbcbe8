// All ranks and nodes side by side.

import { printable } from "sampler-web";
import { HeatMapFigure } from "../../charts/HeatMapFigure";
import { detail } from "../../state/history";
import { ask, type Run, tablesOf } from "../../state/runs";
import { WithCaveats } from "../../ui/Caveats";
import { Select } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { tableAmong, tableChoices } from "../regions/tables";
import { indicesOf, useTrial } from "../timeline/useTrial";
import { ClusterView } from "./ClusterView";

export function hasRanks(run: Run): boolean {
  return run.summary.clusters.length > 0 || run.tables.some((table) => table.hasRankTimes) || run.hosts > 1;
}

export function Ranks({ run }: { run: Run }) {
  const { clusters } = run.summary;
  const [wanted, choose] = detail("cluster", run);
  const chosen = Math.max(
    0,
    clusters.findIndex(({ name }) => name === wanted),
  );
  const names = clusters.map(({ name }): [string, string] => [name, printable(name)]);
  return (
    <WithCaveats caveats={run.caveats.ranks}>
      {clusters.length > 1 && (
        <div class="toolbar">
          <Select label="Cluster" value={clusters[chosen]?.name ?? ""} options={names} onChange={choose} />
        </div>
      )}
      {clusters.length > 0 && <ClusterView run={run} index={chosen} />}
      <RegionsByRank run={run} />
      {run.hosts > 1 && <NodesOverTime run={run} />}
    </WithCaveats>
  );
}

function RegionsByRank({ run }: { run: Run }) {
  const tables = tablesOf(run).filter((table) => table.hasRankTimes);
  const [key, choose] = detail("rank_table", run);
  const table = tableAmong(tables, key);
  const heatMap = useAnswer(() => table && ask(run, "ranksHeatMap", table.index), [table?.index]);
  return (
    <>
      {table && tables.length > 1 && (
        <div class="toolbar">
          <Select label="Table" value={table.key} options={tableChoices(tables)} onChange={choose} />
        </div>
      )}
      {heatMap && <HeatMapFigure heatMap={heatMap} />}
    </>
  );
}

function NodesOverTime({ run }: { run: Run }) {
  const { series, picker } = useTrial(run);
  const quantities = useAnswer(() => ask(run, "quantities", indicesOf(series)), [series]) ?? [];
  const [wanted, setWanted] = detail("quantity", run);
  const chosen = quantities.find(({ title }) => title === wanted) ?? quantities[0];
  const heatMap = useAnswer(() => chosen && ask(run, "nodesHeatMap", chosen.series), [chosen]);
  return (
    <>
      <div class="toolbar">
        {picker}
        <Select
          label="Quantity"
          value={chosen?.title ?? ""}
          options={quantities.map(({ title }) => [title, printable(title)])}
          onChange={setWanted}
        />
      </div>
      {heatMap && <HeatMapFigure heatMap={heatMap} />}
    </>
  );
}
