import { printable } from "sampler-web";
import { ChartFigures } from "../../charts/ChartFigures";
import type { ShownScaling } from "../../engine/types";
import { go } from "../../state/history";
import { choice } from "../../state/store";
import { CoreTable } from "../../ui/CoreTable";
import { Choice, Entry } from "../../ui/controls";
import { fraction, included, region } from "./choices";
import { Frame } from "./Frame";

export function Scaling() {
  const weak = choice("scaling") === "weak";
  const efficiency = fraction("efficiency");
  const kinds: [string, string][] = [
    ["strong", "Strong"],
    ["weak", "Weak"],
  ];
  return (
    <Frame
      kind="scale"
      studied={included()}
      options={{ region: region() }}
      settings={{ weak, ...(efficiency && { efficiency }) }}
      controls={
        <>
          <Choice
            label="Kind of scaling"
            value={weak ? "weak" : "strong"}
            options={kinds}
            onChange={(scaling) => go({ scaling })}
          />
          <Entry
            label="Least efficiency (%)"
            value={choice("efficiency")}
            placeholder="70"
            numeric={{ min: 1, max: 100, step: "any" }}
            onChange={(percent) => go({ efficiency: percent || undefined })}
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
