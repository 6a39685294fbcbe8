import { signal } from "@preact/signals";
import { type Outcome, printable } from "sampler-web";
import { ChartFigures } from "../../charts/ChartFigures";
import type { RegionScaling, ScalingPoint } from "../../engine/studies";
import { Choice, Entry } from "../../ui/controls";
import { count, joules, type Maybe, number, percent } from "../../ui/format";
import { type Column, figure, minor, Table, text } from "../../ui/Table";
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
      subject={`${kind.value} scaling`}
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
      {(outcome) => <Scales outcome={outcome} />}
    </Frame>
  );
}

function Scales({ outcome: { result, timeFrom, regionsLeftOut, charts } }: { outcome: Outcome<"scale"> }) {
  const { runs, target_efficiency: target } = result;
  const cores = runs.map((run) => run.cores);
  const perDay = result.per_simulated_day ? " for a simulated day" : "";
  const efficiency = <T,>(label: string, name: string, value: (row: T) => Maybe): Column<T> => ({
    ...figure(label, name, value, percent),
    show: (row) => <span class={(value(row) ?? 1) < target ? "caution" : undefined}>{percent(value(row))}</span>,
  });
  const modelled = runs.some((run) => run.modelled);
  const notes = [
    `Time is from ${timeFrom}.`,
    perDay && "Time, core-hours and energy are for one simulated day.",
    modelled && "Some of the energy is modelled.",
  ];
  return (
    <>
      {result.findings.length > 0 && <p class="findings">{printable(result.findings.join(" "))}</p>}
      <div class="pair charts">
        {charts.map((chart) => (
          <ChartFigures key={chart.name} chart={chart} />
        ))}
      </div>
      <Table<ScalingPoint>
        title="By core count"
        rows={runs}
        brief={40}
        note={notes.filter(Boolean).join(" ")}
        columns={[
          minor(text("Run", "name", (run) => (run.names.length > 1 ? `median of ${run.names.length}` : run.name))),
          figure("Cores", "cores", (run) => run.cores, count),
          figure("Time (s)", "time", (run) => run.time, number),
          minor(figure("Quickest", "time_min", (run) => run.time_range?.[0], number)),
          minor(figure("Slowest", "time_max", (run) => run.time_range?.[1], number)),
          figure("Speed-up", "speedup", (run) => run.speedup, number),
          efficiency("Efficiency", "efficiency", (run) => run.efficiency),
          minor(figure("Core-hours", "core_hours", (run) => run.core_hours, number)),
          minor(figure("SYPD", "sypd", (run) => run.sypd, number)),
          minor(figure("CHSY", "chsy", (run) => run.chsy, number)),
          minor(figure("Energy", "energy", (run) => run.energy, joules)),
        ]}
      />
      {result.regions.length > 0 && (
        <Table<RegionScaling>
          title="Each region’s efficiency"
          rows={result.regions}
          note={`Time is the slowest rank’s on ${count(cores.at(-1))} cores, and Lost is the part that ideal scaling would remove.${regionsLeftOut ? ` ${count(regionsLeftOut)} that lose less are left out; \`sampler scale\` has them.` : ""}`}
          columns={[
            {
              label: "Region",
              kind: "name",
              field: ["label", (row) => row.label],
              show: (row) => (
                <span title={printable(row.path.join(" › "))}>
                  {printable(row.label)} {row.limits && <span class="within">limits scaling</span>}
                </span>
              ),
            },
            { field: ["profile", (row) => row.profile] },
            { field: ["limits", (row) => row.limits] },
            minor(figure("Time (s)", "seconds", (row) => row.seconds.at(-1), number)),
            figure("Lost (s)", "lost_seconds", (row) => row.lost_seconds, number),
            ...cores.slice(1).map((many, at) => ({
              ...efficiency<RegionScaling>(
                `On ${count(many)}`,
                `efficiency_on_${many}`,
                (row) => row.efficiency[at + 1],
              ),
              minor: many !== cores.at(-1),
            })),
          ]}
        />
      )}
    </>
  );
}
