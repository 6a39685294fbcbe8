import { signal } from "@preact/signals";
import { count, type Outcome, printable } from "sampler-web";
import { ChartFigures } from "../../charts/ChartFigures";
import type { Cause, Causes, Change, Comparison, RegionChange } from "../../engine/studies";
import type { Run } from "../../state/runs";
import { Bar } from "../../ui/bars";
import { Entry, Select } from "../../ui/controls";
import { change, joules, type Maybe, number, percent, signed } from "../../ui/format";
import { type Column, figure, minor, Table, text } from "../../ui/Table";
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
      subject={`${nameOf(candidate)} against ${against}`}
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
      {(outcome) => <Changes outcome={outcome} />}
    </Frame>
  );
}

function Changes({ outcome: { result, timeFrom, regionsLeftOut, charts } }: { outcome: Outcome<"compare"> }) {
  const { causes, regions } = result;
  const perDay = result.per_simulated_day ? " Times and energy are for one simulated day." : "";
  const cut = regionsLeftOut
    ? ` ${count(regionsLeftOut)} that changed less are left out; \`sampler compare\` has them.`
    : "";
  const tables = new Set(regions.map((each) => each.profile));
  const totals = totalsOf(result);
  return (
    <>
      {result.fail_over !== null && (
        <p class={`callout ${result.verdict === "regression" ? "bad" : ""}`}>
          {result.verdict === "regression" ? "Failed" : "Passed"} the gate of {percent(result.fail_over)}.
        </p>
      )}
      <div class="pair">
        <div class="stack">
          {totals.length > 0 && (
            <Table<Total>
              title="The run"
              rows={totals}
              note={`${timeFrom ? `Time is from ${timeFrom}.` : ""}${result.runs.length > 2 ? " Base is the baselines’ median." : ""}${perDay}`}
              columns={[
                {
                  label: "Figure",
                  kind: "name",
                  field: ["figure", (each) => each.label],
                  show: ({ label, remark }) => (
                    <span title={remark ?? undefined}>
                      {label} {remark && <span class="within">{remark}</span>}
                    </span>
                  ),
                },
                ...changeColumns<Total>((each) => each.word),
              ]}
            />
          )}
          {causes && causes.regions.length > 0 && <CauseTable causes={causes} waiting={false} />}
        </div>
        <div class="stack">
          {charts.map((chart) => (
            <ChartFigures key={chart.name} chart={chart} />
          ))}
          {causes && causes.waiting.length > 0 && <CauseTable causes={causes} waiting />}
        </div>
      </div>
      {regions.length > 0 && (
        <Table<RegionChange>
          title="Regions, by how much they changed"
          rows={regions}
          brief={15}
          note={`Each figure is the slowest rank’s ${regions.every((each) => each.unit === "s") ? "seconds" : "seconds or samples"}, children included.${perDay}${cut}`}
          columns={[
            {
              label: "Region",
              kind: "name",
              field: ["label", (each) => each.label],
              show: (each) => <span title={printable(each.path.join(" › "))}>{printable(each.label)}</span>,
            },
            { ...minor(text("Table", "profile", (each) => each.profile)), ...(tables.size < 2 && { label: "" }) },
            { field: ["path", (each) => each.path.join(" > ")] },
            ...changeColumns(() => number),
            {
              label: "Verdict",
              kind: "figure",
              minor: true,
              show: ({ verdict }) => verdict !== "ok" && <span class={TONES[verdict]}>{verdict}</span>,
            },
          ]}
        />
      )}
    </>
  );
}

const TONES: Partial<Record<Change["verdict"], string>> = { regression: "bad", slower: "caution", faster: "good" };

type Word = (value: Maybe) => string;

function changeColumns<T extends Change>(wordOf: (row: T) => Word): Column<T>[] {
  const side = (label: string, name: "base" | "new"): Column<T> => ({
    label,
    kind: "figure",
    field: [name, (row) => row[name]],
    show: (row) => wordOf(row)(row[name]),
  });
  return [
    side("Base", "base"),
    { field: ["base_min", (row) => row.base_min] },
    { field: ["base_max", (row) => row.base_max] },
    side("New", "new"),
    {
      label: "Change",
      kind: "figure",
      field: ["change", (row) => row.change],
      show: (row) => <span class={TONES[row.verdict]}>{change(row.change)}</span>,
    },
    { field: ["verdict", (row) => row.verdict] },
  ];
}

type Total = Change & { label: string; word: Word; remark: string | null };

function totalsOf({ seconds, energy, throughput, fail_over }: Comparison): Total[] {
  const total = (label: string, figures: Change | undefined, word: Word, remark: string | null = null) =>
    figures && (figures.base ?? figures.new) !== null ? [{ ...figures, label, word, remark }] : [];
  const doubt = !energy?.comparable ? "not like for like" : energy.modelled ? "not all measured" : null;
  return [
    ...total("Time (s)", seconds, number),
    ...total("Energy", energy?.joules, joules, doubt),
    ...(energy?.components ?? []).flatMap((part) => total(`${part.name} energy`, part, joules, part.reason)),
    ...total("Gated energy", fail_over === null ? undefined : energy?.gated, joules),
    ...total("Simulated years a day", throughput?.sypd, number),
    ...total("Core-hours a year", throughput?.chsy, number),
    ...total("Energy a year", throughput?.jpsy, joules, doubt),
  ];
}

function CauseTable({ causes, waiting }: { causes: Causes; waiting: boolean }) {
  const ranking = causes.overlapping
    ? "These timers overlap, so their shares of the change do not add up."
    : "Ranked by the change in each region’s own time over all its ranks, children left out.";
  const bar: Column<Cause> = {
    label: "Size",
    kind: "bar",
    minor: true,
    show: (each) => <Bar value={each.share} scale={1} tone={causes.slower ? "caution" : undefined} />,
  };
  return (
    <Table<Cause>
      title={waiting ? "Waiting" : causes.slower ? "Where time was added" : "Where time was saved"}
      rows={waiting ? causes.waiting : causes.regions}
      brief={5}
      note={waiting ? "These wait for other components, so they are effects rather than causes." : ranking}
      columns={[
        text(waiting ? "Connector" : "Region", "label", (each) => each.label),
        figure(`${causes.overlapping ? "Mean" : "Own"} (${causes.unit})`, "seconds", (each) => each.seconds, signed),
        { field: ["rank_seconds", (each) => each.rank_seconds] },
        figure("Share", "share", (each) => each.share, percent),
        ...(waiting ? [] : [bar]),
      ]}
    />
  );
}
