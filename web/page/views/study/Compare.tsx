import { signal } from "@preact/signals";
import { printable } from "sampler-web";
import { ChartFigures } from "../../charts/ChartFigures";
import type { ShownComparison } from "../../engine/types";
import type { Run } from "../../state/runs";
import { CoreTable } from "../../ui/CoreTable";
import { Entry, Select } from "../../ui/controls";
import { Frame, included, region } from "./Frame";

const candidateKey = signal<number>();
const gatePercent = signal<number>();

export function Compare() {
  const all = included();
  const candidate = all.find((run) => run.key === candidateKey.value) ?? all.at(-1);
  const baselines = all.filter((run) => run !== candidate);
  const nameOf = (run: Run | undefined) => run?.summary.run.name ?? "";
  const against = baselines.length === 1 ? nameOf(baselines[0]) : `${baselines.length} baselines`;
  const choose = (key: string) => {
    candidateKey.value = Number(key);
  };
  const gate = (text: string) => {
    gatePercent.value = text ? Number(text) : undefined;
  };
  const named = region();
  return (
    <Frame
      kind="compare"
      studied={candidate ? [...baselines, candidate] : []}
      options={{}}
      settings={{
        regions: named ? [named] : [],
        fail_over: gatePercent.value === undefined ? null : gatePercent.value / 100,
      }}
      controls={
        <>
          <Select
            label="New run"
            value={candidate?.key ?? ""}
            options={all.map((run) => [run.key, printable(nameOf(run))])}
            onChange={choose}
          />
          <span class="note against">against {printable(against)}</span>
          <Entry
            label="Fail over (%)"
            value={gatePercent.value}
            placeholder="none"
            numeric={{ min: 0, step: "any" }}
            onChange={gate}
          />
        </>
      }
    >
      {(comparison) => <Changes {...comparison} />}
    </Frame>
  );
}

function Changes({ gate, run, causes, waiting, regions, charts }: ShownComparison) {
  return (
    <>
      {gate && <p class={gate[1] === "bad" ? "callout bad" : "callout"}>{gate[0]}</p>}
      <div class="pair">
        <div class="stack">
          <CoreTable table={run} />
          <CoreTable table={causes} />
        </div>
        <div class="stack">
          {charts.map((chart) => (
            <ChartFigures key={chart.name} chart={chart} />
          ))}
          <CoreTable table={waiting} />
        </div>
      </div>
      {regions.map((table) => (
        <CoreTable key={table.title} table={table} />
      ))}
    </>
  );
}
