import { counted, printable } from "sampler-web";
import { ChartFigures } from "../../charts/ChartFigures";
import { ask, type Run } from "../../state/runs";
import { Caveats } from "../../ui/Caveats";
import { CoreTable } from "../../ui/CoreTable";
import { Facts } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { Warnings } from "../../ui/Warnings";
import { followLink, Highlights } from "./Highlights";

export function Overview({ run }: { run: Run }) {
  const { overview, summary, caveats, dropped } = run;
  return (
    <>
      {overview.problem && <p class="callout bad">{overview.problem}</p>}
      <Facts facts={overview.facts} />
      {overview.lead && <p class="lead">{printable(overview.lead)}</p>}
      <Warnings warnings={summary.warnings} />
      <Caveats.Provider value={caveats.energy}>{overview.energy && <Energy run={run} />}</Caveats.Provider>
      <Caveats.Provider value={caveats.time}>
        <Highlights run={run} />
      </Caveats.Provider>
      <Caveats.Provider value={caveats.ranks}>
        <CoreTable table={overview.clusters} onLink={(link) => followLink(run, link)} />
      </Caveats.Provider>
      <Caveats.Provider value={caveats.time}>
        {overview.components && <Components run={run} />}
        <CoreTable table={overview.segments} />
      </Caveats.Provider>
      <Caveats.Provider value={caveats.energy}>
        <CoreTable table={overview.nodes} />
        <div class="pair">
          <CoreTable table={overview.usage} />
          <CoreTable table={overview.devices} />
        </div>
        <CoreTable table={overview.series} />
      </Caveats.Provider>
      {dropped.folders.length > 0 && (
        <p class="note listed">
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
      {run.overview.attribution.map((table) => (
        <CoreTable key={table.title} table={table} onLink={(link) => followLink(run, link)} />
      ))}
    </>
  );
}

function Components({ run }: { run: Run }) {
  const chart = useAnswer(() => ask(run, "layoutChart"), [], [run]);
  return (
    <div class="pair roomy">
      {chart && <ChartFigures chart={chart} />}
      <CoreTable table={run.overview.components} />
    </div>
  );
}
