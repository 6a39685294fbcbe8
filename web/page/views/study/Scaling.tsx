import { printable } from "sampler-web";
import { ChartFigures } from "../../charts/ChartFigures";
import type { ShownScaling } from "../../engine/types";
import { go } from "../../state/history";
import { choice } from "../../state/store";
import { CoreTable } from "../../ui/CoreTable";
import { Choice, Entry } from "../../ui/controls";
import { configurationOf, fraction, included, positive, region, whole } from "./choices";
import { CoresEntry, Frame } from "./Frame";

export function Scaling() {
  const weak = choice("scaling") === "weak";
  const efficiency = fraction("efficiency");
  const names = included().map(configurationOf);
  const plot = choice("plot");
  const kinds: [string, string][] = [
    ["strong", "Strong"],
    ["weak", "Weak"],
  ];
  return (
    <Frame
      kind="scale"
      studied={included()}
      options={{ region: region() }}
      settings={{
        weak,
        ...(efficiency && { efficiency }),
        years: positive("years"),
        node_size: whole("node"),
        configurations: names.some(Boolean) ? names.map((name) => name ?? "unnamed") : [],
        plot: plot ? [plot] : [],
      }}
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
          <Entry
            label="Planned years"
            value={choice("years")}
            placeholder="none"
            numeric={{ min: 1e-9, step: "any" }}
            onChange={(years) => go({ years: years || undefined })}
          />
          <CoresEntry name="node" label="Node size" placeholder="cores" />
          <Entry
            label="Also draw"
            value={plot}
            placeholder="a region"
            suggestions={included().at(-1)?.likelyRegions}
            onChange={(name) => go({ plot: name || undefined })}
          />
        </>
      }
    >
      {(scaling) => <Findings {...scaling} />}
    </Frame>
  );
}

function Findings({ findings, charts, tables }: ShownScaling) {
  return (
    <>
      {findings.length > 0 && <p class="findings">{printable(findings.join(" "))}</p>}
      <div class="pair charts">
        {charts.map((chart) => (
          <ChartFigures key={chart.name} chart={chart} />
        ))}
      </div>
      {tables.map((table) => (
        <CoreTable key={table.title} table={table} />
      ))}
    </>
  );
}
