import { signal } from "@preact/signals";
import { printable } from "sampler-web";
import { ChartFigures } from "../../charts/ChartFigures";
import type { ShownScaling } from "../../engine/types";
import { CoreTable } from "../../ui/CoreTable";
import { Choice, Entry } from "../../ui/controls";
import { Frame, included, region } from "./Frame";

const kind = signal("strong");
const targetPercent = signal<number>();

export function Scaling() {
  const choose = (to: string) => {
    kind.value = to;
  };
  const aim = (text: string) => {
    targetPercent.value = text ? Number(text) : undefined;
  };
  const kinds: [string, string][] = [
    ["strong", "Strong"],
    ["weak", "Weak"],
  ];
  return (
    <Frame
      kind="scale"
      studied={included()}
      options={{ region: region() }}
      settings={{ weak: kind.value === "weak", ...(targetPercent.value && { efficiency: targetPercent.value / 100 }) }}
      controls={
        <>
          <Choice label="Kind of scaling" value={kind.value} options={kinds} onChange={choose} />
          <Entry
            label="Least efficiency (%)"
            value={targetPercent.value}
            placeholder="70"
            numeric={{ min: 1, max: 100, step: "any" }}
            onChange={aim}
          />
        </>
      }
    >
      {(scaling) => <Findings {...scaling} />}
    </Frame>
  );
}

function Findings({ findings, charts, runs, regions }: ShownScaling) {
  return (
    <>
      {findings.length > 0 && <p class="findings">{printable(findings.join(" "))}</p>}
      <div class="pair charts">
        {charts.map((chart) => (
          <ChartFigures key={chart.name} chart={chart} />
        ))}
      </div>
      <CoreTable table={runs} />
      <CoreTable table={regions} />
    </>
  );
}
