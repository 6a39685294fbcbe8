import { counted, printable } from "sampler-web";
import type { Cluster, RunSummary, Segment } from "../../engine/summary";
import type { Run } from "../../state/runs";
import { Facts } from "../../ui/controls";
import { amount, count, duration, isKnown, joules, number, percent, reading } from "../../ui/format";
import { figure, minor, Table, text } from "../../ui/Table";
import { Warnings } from "../../ui/Warnings";
import { Components } from "./Components";
import { EnergyUse, provenance } from "./EnergyUse";
import { Highlights } from "./Highlights";
import { Resources } from "./Resources";
import { SeriesTable } from "./SeriesTable";

export function Overview({ run }: { run: Run }) {
  const { summary } = run;
  const problem = problemOf(summary.run);
  return (
    <>
      {problem && <p class="callout bad">{problem}</p>}
      <Headline run={run} />
      {summary.coupling && summary.coupling.bottleneck.length > 0 && (
        <p class="lead">{printable(summary.coupling.lead)}</p>
      )}
      <Warnings warnings={summary.warnings} />
      {summary.energy && <EnergyUse energy={summary.energy} />}
      <Highlights run={run} />
      {summary.clusters.length > 0 && <Clusters clusters={summary.clusters} sizes={run.clusterSizes} />}
      {summary.coupling && <Components coupling={summary.coupling} />}
      {summary.run.segments.length > 1 && <Segments segments={summary.run.segments} />}
      {summary.usage && <Resources usage={summary.usage} energy={summary.energy} />}
      {summary.series.length > 0 && (
        <SeriesTable
          title="Readings"
          note="The readings of several hosts, devices or trials are pooled, not added."
          series={summary.series}
        />
      )}
      {run.dropped.folders.length > 0 && (
        <p class="note">
          The browser listed {counted(run.dropped.files.length, "file")} in what was opened. It may have left out links,
          and names with a colon, without saying so; <code>sampler view</code> reads those too.
        </p>
      )}
    </>
  );
}

function problemOf({ complete, exit_status }: RunSummary) {
  const failure = exit_status ? `The job failed with status ${exit_status}. ` : "";
  return `${failure}${complete ? "" : "Incomplete: these figures cover only a part of the run."}`;
}

function Headline({ run: { summary, timeFrom, coresFrom } }: { run: Run }) {
  const { run, energy, throughput } = summary;
  const exact = isKnown(run.seconds) && run.seconds >= 120 ? `${number(run.seconds)} s, ` : "";
  return (
    <Facts
      facts={[
        isKnown(run.seconds)
          ? { label: "Time", value: duration(run.seconds), note: `${exact}from ${timeFrom}` }
          : summary.profiles.some((profile) => profile.unit === "s") && {
              label: "Time",
              value: "unknown",
              note: "Choose Edit to name the region that spans the run",
            },
        isKnown(run.cores) && { label: "Cores", value: count(run.cores), note: `from ${coresFrom}` },
        isKnown(energy?.joules) && { label: "Energy", value: joules(energy.joules), note: provenance(energy) },
        isKnown(energy?.emissions?.grams) && {
          label: "Emissions",
          value: reading(energy.emissions.grams, "g"),
          note: "of CO2 equivalent",
        },
        throughput && {
          label: "Speed",
          value: `${number(throughput.sypd)} SYPD`,
          note: `simulated years a day, over ${amount(throughput.simulated_days)} model ${throughput.simulated_days === 1 ? "day" : "days"}`,
        },
        isKnown(throughput?.chsy) && {
          label: "Cost",
          value: `${number(throughput.chsy)} CHSY`,
          note: "core-hours for a simulated year",
        },
        isKnown(throughput?.jpsy) && {
          label: "Energy cost",
          value: joules(throughput.jpsy),
          note: `for a simulated year${energy?.modelled_joules ? ", not all measured" : ""}`,
        },
      ]}
    />
  );
}

function Clusters({ clusters, sizes }: { clusters: Cluster[]; sizes: number[] }) {
  return (
    <Table<Cluster>
      title="Clusters"
      rows={clusters}
      note="CPU use of 100% is one core. Balance is the members’ mean use over the busiest one’s."
      columns={[
        text("Cluster", "name", (each) => each.name),
        figure("Members", "members", (each) => sizes[clusters.indexOf(each)], count),
        figure(
          "Busiest",
          "busiest",
          (each) => each.busiest,
          (index) => String(index ?? ""),
        ),
        figure("Its CPU", "cpu", (each) => each.members[0]?.cpu, percent),
        figure("Balance", "balance", (each) => each.balance, percent),
      ]}
    />
  );
}

function Segments({ segments }: { segments: Segment[] }) {
  const fault = (each: Segment) =>
    each.exit_status ? `status ${each.exit_status}` : each.complete ? null : "incomplete";
  return (
    <Table<Segment>
      title="Segments"
      rows={segments}
      columns={[
        text("Segment", "name", (each) => each.name),
        figure("Time (s)", "seconds", (each) => each.seconds, number),
        minor(figure("Cores", "cores", (each) => each.cores, count)),
        minor(figure("Days", "simulated_days", (each) => each.simulated_days, amount)),
        figure("SYPD", "sypd", (each) => each.sypd, number),
        text("Fault", "fault", fault),
      ]}
    />
  );
}
