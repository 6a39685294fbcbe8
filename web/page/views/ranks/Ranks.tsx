// All ranks and nodes side by side.

import { useState } from "preact/hooks";
import { printable } from "sampler-web";
import { HeatMapFigure } from "../../charts/HeatMapFigure";
import { ask, type Run, tablesOf } from "../../state/runs";
import { Select } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { tableChoices } from "../regions/tables";
import { indicesOf, useTrial } from "../timeline/useTrial";
import { ClusterView } from "./ClusterView";

export function hasRanks(run: Run): boolean {
  return run.summary.clusters.length > 0 || run.tables.some((table) => table.hasRankTimes) || run.hosts > 1;
}

export function Ranks({ run }: { run: Run }) {
  const { clusters } = run.summary;
  const [chosen, setChosen] = useState(0);
  const names = clusters.map(({ name }, at): [number, string] => [at, printable(name)]);
  return (
    <>
      {clusters.length > 1 && (
        <div class="toolbar">
          <Select label="Cluster" value={chosen} options={names} onChange={(at) => setChosen(Number(at))} />
        </div>
      )}
      {clusters.length > 0 && <ClusterView run={run} index={chosen} />}
      <RegionsByRank run={run} />
      {run.hosts > 1 && <NodesOverTime run={run} />}
    </>
  );
}

function RegionsByRank({ run }: { run: Run }) {
  const tables = tablesOf(run).filter((table) => table.hasRankTimes);
  const [chosen, setChosen] = useState(tables[0]?.index);
  const heatMap = useAnswer(() => (chosen === undefined ? undefined : ask(run, "ranksHeatMap", chosen)), [chosen]);
  return (
    <>
      {tables.length > 1 && (
        <div class="toolbar">
          <Select
            label="Table"
            value={chosen ?? 0}
            options={tableChoices(tables)}
            onChange={(at) => setChosen(Number(at))}
          />
        </div>
      )}
      {heatMap && <HeatMapFigure heatMap={heatMap} />}
    </>
  );
}

function NodesOverTime({ run }: { run: Run }) {
  const { series, picker } = useTrial(run);
  const quantities = useAnswer(() => ask(run, "quantities", indicesOf(series)), [series]) ?? [];
  const [wanted, setWanted] = useState<string>();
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
