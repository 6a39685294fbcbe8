import { ChartFigures } from "../../charts/ChartFigures";
import type { ShownTrend } from "../../engine/types";
import { CoreTable } from "../../ui/CoreTable";
import { fraction, included, region } from "./choices";
import { Frame, GateEntry, Verdict } from "./Frame";

export function Trend() {
  return (
    <Frame
      kind="trend"
      studied={included()}
      options={{ region: region() }}
      settings={{ fail_over: fraction("gate") }}
      controls={<GateEntry />}
    >
      {(trend) => <History {...trend} />}
    </Frame>
  );
}

function History({ gate, steps, runs, charts }: ShownTrend) {
  return (
    <>
      <Verdict gate={gate} />
      {charts.map((chart) => (
        <ChartFigures key={chart.name} chart={chart} />
      ))}
      <CoreTable table={steps} />
      <CoreTable table={runs} />
    </>
  );
}
