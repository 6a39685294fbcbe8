import { counted, printable } from "sampler-web";
import { ChartFigures } from "../../charts/ChartFigures";
import type { ShownComparison } from "../../engine/types";
import { go } from "../../state/history";
import type { Run } from "../../state/runs";
import { CoreTable } from "../../ui/CoreTable";
import { Select } from "../../ui/controls";
import { fraction, included, markNew, newRuns, region } from "./choices";
import { Frame, GateEntry, Verdict } from "./Frame";

const describe = (side: Run[], noun: string) =>
  side.length === 1 ? printable(side[0]?.name ?? "") : counted(side.length, noun);

export function Compare() {
  const all = included();
  const candidates = newRuns();
  const baselines = all.filter((run) => !candidates.includes(run));
  const options = all.map(({ name }): [string, string] => [name, printable(name)]);
  if (candidates.length > 1) options.unshift(["", describe(candidates, "run")]);
  const named = region();
  return (
    <Frame
      kind="compare"
      studied={[...baselines, ...candidates]}
      options={{}}
      settings={{ regions: named ? [named] : [], fail_over: fraction("gate"), candidates: candidates.length }}
      controls={
        <>
          <Select
            label="New run"
            value={candidates.length > 1 ? "" : (candidates[0]?.name ?? "")}
            options={options}
            onChange={(name) => go(markNew(all.filter((run) => run.name === name)))}
          />
          <span class="note against">against {describe(baselines, "baseline")}</span>
          {/* A verdict must not hang on the order in which the files are opened. */}
          <GateEntry also={markNew(candidates)} />
        </>
      }
    >
      {(comparison) => <Changes {...comparison} />}
    </Frame>
  );
}

function Changes({ gate, run, windows, energy, causes, waiting, regions, charts }: ShownComparison) {
  return (
    <>
      <Verdict gate={gate} />
      <CoreTable table={run} />
      <div class="pair">
        <div class="stack">
          <CoreTable table={causes} />
          <CoreTable table={waiting} />
          <CoreTable table={windows} />
          <CoreTable table={energy} />
        </div>
        <div class="stack">
          {charts.map((chart) => (
            <ChartFigures key={chart.name} chart={chart} />
          ))}
        </div>
      </div>
      {regions.map((table) => (
        <CoreTable key={table.title} table={table} />
      ))}
    </>
  );
}
