// Which runs a study uses, and the cores and simulated days of each.

import { printable } from "sampler-web";
import type { ShownColumn } from "../../engine/types";
import { edit } from "../../state/actions";
import { MOST_CORES } from "../../state/edits";
import { go } from "../../state/history";
import { complain } from "../../state/notices";
import { type Run, runs } from "../../state/runs";
import { about } from "../../state/store";
import type { Studies } from "../../state/study";
import { Caveats } from "../../ui/Caveats";
import { Entry } from "../../ui/controls";
import { duration } from "../../ui/format";
import { toCsv } from "../../ui/save";
import { Table } from "../../ui/Table";
import { configurationOf, isUsed, markNew, newRuns, timerOf } from "./choices";

const FIRST_ROWS = 40;

const OWN_COLUMNS: Partial<Record<keyof Studies, ShownColumn[]>> = {
  compare: [{ title: "New", style: "figure", optional: false }],
  scale: [{ title: "Configuration", style: "words", optional: true }],
};

const COLUMNS: ShownColumn[] = [
  { title: "Run", style: "name", optional: false },
  { title: "Wall time", style: "figure", optional: true },
  { title: "Cores", style: "figure", optional: false },
  { title: "Days", style: "figure", optional: false },
];

const daysOf = (run: Run) => run.summary.run.segments[0]?.simulated_days;

const caveatsOf = (run: Run) => run.caveats.time.map((caveat) => `${run.name}: ${caveat}`);

function csv() {
  const record = (run: Run) => [
    run.name,
    run.summary.run.seconds,
    run.summary.run.cores,
    isUsed(run),
    daysOf(run),
    timerOf(run),
  ];
  return toCsv([["name", "seconds", "cores", "used", "simulated_days", "region"], ...runs.value.map(record)]);
}

/** In a comparison several runs can be marked as repeats of the new one, and in a scaling study as one configuration. */
export function RunChoice({ kind }: { kind: keyof Studies }) {
  const candidates = newRuns();
  const cells = [use, time, cores, days, kind === "scale" ? configuration : (run: Run) => side(run, candidates)];
  return (
    <Caveats.Provider value={runs.value.flatMap(caveatsOf)}>
      <Table
        title="Runs to use"
        note="Give cores and simulated days where a run’s files do not say, or are wrong. The days are those of each segment."
        columns={[...COLUMNS, ...(OWN_COLUMNS[kind] ?? [])]}
        rows={runs.value}
        keyOf={(run) => run.source}
        cell={(run, _, index) => cells[index]?.(run)}
        firstRows={FIRST_ROWS}
        csv={csv}
      />
    </Caveats.Provider>
  );
}

function use(run: Run) {
  const toggle = () => go(about(run, { unused: isUsed(run) ? "1" : undefined }));
  return (
    <label title={printable(run.name)}>
      <input type="checkbox" checked={isUsed(run)} onChange={toggle} /> {printable(run.name)}
    </label>
  );
}

function side(run: Run, candidates: Run[]) {
  const isNew = candidates.includes(run);
  return (
    <input
      type="checkbox"
      aria-label={`${printable(run.name)} is new`}
      checked={isNew}
      disabled={!isUsed(run) || (isNew && candidates.length === 1)}
      onChange={() => go(markNew(isNew ? candidates.filter((other) => other !== run) : [...candidates, run]))}
    />
  );
}

function configuration(run: Run) {
  return (
    <Entry
      label={`Configuration of ${printable(run.name)}`}
      bare
      value={configurationOf(run)}
      placeholder=""
      onChange={(name) => go(about(run, { configuration: name || undefined }))}
    />
  );
}

const time = (run: Run) => duration(run.summary.run.seconds) + (timerOf(run) && ` in ${printable(timerOf(run))}`);
const cores = (run: Run) => entry(run, "Cores", "cores", run.summary.run.cores);
const days = (run: Run) => entry(run, "Simulated days", "days", daysOf(run));

function entry(run: Run, label: string, field: "cores" | "days", found: number | null | undefined) {
  return (
    <Entry
      label={`${label} of ${printable(run.name)}`}
      bare
      value={run.edits[field]}
      placeholder={String(found ?? "")}
      numeric={field === "cores" ? { min: 1, max: MOST_CORES, step: 1 } : { min: 1e-9, step: "any" }}
      onChange={(text) => edit(run, run.name, { [field]: text || undefined }).catch(complain)}
    />
  );
}
