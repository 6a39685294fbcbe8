// All ranks and nodes side by side.

import { useMemo, useState } from "preact/hooks";
import { printable } from "sampler-web";
import { ask, type Run, tablesOf } from "../../state/runs";
import { Select } from "../../ui/controls";
import { clock, duration, greatest, reading, tick, wholePercent } from "../../ui/format";
import { useAnswer } from "../../ui/hooks";
import { tableChoices } from "../regions/tables";
import { byQuantity } from "../timeline/charts";
import { shortDevice } from "../timeline/names";
import { useTrial } from "../timeline/useTrial";
import { ClusterView } from "./ClusterView";
import { type Grid, HeatMap } from "./HeatMap";

const TIME_BUCKETS = 160;

export function hasRanks(run: Run): boolean {
  return run.summary.clusters.length > 0 || run.tables.some((table) => table.hasRankTimes) || run.hosts > 1;
}

export function Ranks({ run }: { run: Run }) {
  const { clusters } = run.summary;
  const [chosen, setChosen] = useState(0);
  const whole = useAnswer(() => ask(run, "cluster", chosen), [chosen]);
  const names = clusters.map(({ name }, at): [number, string] => [at, printable(name)]);
  return (
    <>
      {clusters.length > 1 && (
        <div class="toolbar">
          <Select label="Cluster" value={chosen} options={names} onChange={(at) => setChosen(Number(at))} />
        </div>
      )}
      {whole && <ClusterView run={run} cluster={whole[0]} countRanges={whole[1]} />}
      <RegionsByRank run={run} />
      {run.hosts > 1 && <NodesOverTime run={run} />}
    </>
  );
}

function RegionsByRank({ run }: { run: Run }) {
  const tables = tablesOf(run).filter((table) => table.hasRankTimes);
  const [chosen, setChosen] = useState(tables[0]?.index);
  const grid = useAnswer(async (): Promise<Grid | undefined> => {
    if (chosen === undefined) return;
    const { rows, ranks, seconds } = await ask(run, "rankTimes", chosen);
    const at = (row: number, column: number) => seconds[row * ranks.length + column] ?? Number.NaN;
    const slowest = rows.map((_, row) => greatest(seconds.subarray(row * ranks.length, (row + 1) * ranks.length)));
    return {
      rows: rows.map(([name, depth]) => "  ".repeat(Math.min(depth, 8)) + printable(name)),
      columns: ranks.length,
      heat: (row, column) => at(row, column) / (slowest[row] || 1),
      level: wholePercent,
      figure: (row, column) => duration(at(row, column)),
      describe: (row, column) =>
        `Rank ${ranks[column]} · ${duration(at(row, column))} · ${printable(rows[row]?.[0] ?? "")}`,
      columnLabel: (column) => String(ranks[column]),
    };
  }, [chosen]);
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
      {grid && (
        <HeatMap
          title="Regions by rank"
          note="Each rank’s time in the largest regions, against the slowest rank’s in the same region."
          grid={grid}
        />
      )}
    </>
  );
}

function NodesOverTime({ run }: { run: Run }) {
  const { series, picker, extent } = useTrial(run);
  const quantities = useMemo(() => byQuantity(series), [series]);
  const [chosen, setChosen] = useState<string>();
  const [title, lines = []] = quantities.find(([each]) => each === chosen) ?? quantities[0] ?? [];
  const grid = useAnswer(async (): Promise<Grid | undefined> => {
    if (!extent) return;
    const [from, to] = extent.whole;
    const peaks = await ask(
      run,
      "peaks",
      lines.map((line) => line.index),
      from,
      to,
      TIME_BUCKETS,
    );
    const [most, step, unit] = [greatest(peaks) || 1, (to - from) / TIME_BUCKETS || 1, lines[0]?.unit ?? ""];
    const at = (row: number, column: number) => peaks[row * TIME_BUCKETS + column] ?? Number.NaN;
    const rows = lines.map(({ host, device }) => printable([host, shortDevice(device)].filter(Boolean).join(" ")));
    const time = (column: number) => clock(from + column * step, step, to);
    return {
      rows,
      columns: TIME_BUCKETS,
      heat: (row, column) => at(row, column) / most,
      level: (heat) => tick(reading(heat * most, unit)),
      describe: (row, column) => `${rows[row]} · ${reading(at(row, column), unit)} at ${time(column)}`,
      columnLabel: time,
    };
  }, [extent, title]);
  return (
    <>
      <div class="toolbar">
        {picker}
        <Select
          label="Quantity"
          value={title ?? ""}
          options={quantities.map(([each]) => [each, each])}
          onChange={setChosen}
        />
      </div>
      {grid && <HeatMap title={`${title}, node by node`} note="The highest value in each interval." grid={grid} />}
    </>
  );
}
