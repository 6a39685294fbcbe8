import { counted, printable } from "sampler-web";
import { ChartFigures } from "../../charts/ChartFigures";
import { ask, type Run } from "../../state/runs";
import { CoreTable } from "../../ui/CoreTable";
import { Facts } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { Warnings } from "../../ui/Warnings";
import { Highlights } from "./Highlights";

export function Overview({ run }: { run: Run }) {
  const { overview, summary, dropped } = run;
  return (
    <>
      {overview.problem && <p class="callout bad">{overview.problem}</p>}
      <Facts facts={overview.facts} />
      {overview.lead && <p class="lead">{printable(overview.lead)}</p>}
      <Warnings warnings={summary.warnings} />
      {overview.energy && <Energy run={run} />}
      <Highlights run={run} />
      <CoreTable table={overview.clusters} />
      {overview.components && <Components run={run} />}
      <CoreTable table={overview.segments} />
      <CoreTable table={overview.nodes} />
      <div class="pair">
        <CoreTable table={overview.usage} />
        <CoreTable table={overview.devices} />
      </div>
      <CoreTable table={overview.series} />
      {dropped.folders.length > 0 && (
        <p class="note">
          The browser listed {counted(dropped.files.length, "file")} in what was opened. It may have left out links, and
          names with a colon, without saying so; <code>sampler view</code> reads those too.
        </p>
      )}
    </>
  );
}

function Energy({ run }: { run: Run }) {
  const chart = useAnswer(() => ask(run, "energyChart"), [], [run]);
  return (
    <>
      <div class="pair">
        {chart && <ChartFigures chart={chart} />}
        <CoreTable table={run.overview.energy} />
      </div>
      <Facts facts={run.overview.besideEnergy} />
    </>
  );
}

function Components({ run }: { run: Run }) {
  const chart = useAnswer(() => ask(run, "layoutChart"), [], [run]);
  return (
    <div class="pair">
      {chart && <ChartFigures chart={chart} />}
      <CoreTable table={run.overview.components} />
    </div>
  );
}
