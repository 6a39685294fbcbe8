// Which runs a study uses, and the cores and simulated days of each.

import { printable } from "sampler-web";
import type { ShownColumn } from "../../engine/types";
import { complain } from "../../state/notices";
import { configure, MOST_CORES, type Run, runs } from "../../state/runs";
import { leftOut } from "../../state/study";
import { Entry } from "../../ui/controls";
import { duration } from "../../ui/format";
import { toCsv } from "../../ui/save";
import { Table } from "../../ui/Table";

const FIRST_ROWS = 40;

const COLUMNS: ShownColumn[] = [
  { title: "Run", style: "name", optional: false },
  { title: "Wall time", style: "figure", optional: true },
  { title: "Cores", style: "figure", optional: false },
  { title: "Days", style: "figure", optional: false },
];

const nameOf = (run: Run) => printable(run.summary.run.name);
const isUsed = (run: Run) => !leftOut.value.includes(run.key);

function toggle(run: Run) {
  leftOut.value = isUsed(run) ? [...leftOut.value, run.key] : leftOut.value.filter((key) => key !== run.key);
}

export function RunChoice() {
  const record = (run: Run) => [run.summary.run.name, run.summary.run.seconds, run.summary.run.cores, isUsed(run)];
  return (
    <Table
      title="Runs to use"
      note="Give cores and simulated days where a run’s files do not say, or are wrong. The days are those of each segment."
      columns={COLUMNS}
      rows={runs.value.map(cellsOf)}
      cell={(cells, _, index) => cells[index]}
      firstRows={FIRST_ROWS}
      csv={() => toCsv([["name", "seconds", "cores", "used"], ...runs.value.map(record)])}
    />
  );
}

function cellsOf(run: Run) {
  const { seconds, cores, segments } = run.summary.run;
  const choice = (
    <label>
      <input type="checkbox" checked={isUsed(run)} onChange={() => toggle(run)} /> {nameOf(run)}
    </label>
  );
  return [
    choice,
    duration(seconds),
    entry(run, "Cores", "cores", cores),
    entry(run, "Simulated days", "simulated_days", segments[0]?.simulated_days),
  ];
}

function entry(run: Run, label: string, option: "cores" | "simulated_days", found: number | null | undefined) {
  return (
    <Entry
      label={`${label} of ${nameOf(run)}`}
      bare
      value={run.options[option]}
      placeholder={String(found ?? "")}
      numeric={option === "cores" ? { min: 1, max: MOST_CORES, step: 1 } : { min: 1e-9, step: "any" }}
      onChange={(text) => configure(run, { ...run.options, [option]: Number(text) || null }).catch(complain)}
    />
  );
}
