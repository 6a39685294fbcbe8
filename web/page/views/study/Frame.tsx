// What Compare and Scaling share: asking for the study, saying why it cannot be made, and choosing its runs.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { type Options, type Outcome, printable } from "sampler-web";
import { Stopped } from "../../engine/engine";
import type { Studies } from "../../engine/studies";
import { complain } from "../../state/notices";
import { configure, MOST_CORES, type Run, runs } from "../../state/runs";
import { leftOut, study } from "../../state/study";
import { Entry } from "../../ui/controls";
import { duration } from "../../ui/format";
import { useAnswer } from "../../ui/hooks";
import { Subject } from "../../ui/Section";
import { Table } from "../../ui/Table";
import { Warnings } from "../../ui/Warnings";

const namedRegion = signal<string>();

export const included = () => runs.value.filter((run) => !leftOut.value.includes(run.key));

/** What `--region` would name: as typed here, or else as a run has it. */
export const region = () => (namedRegion.value ?? runs.value.find((run) => run.options.region)?.options.region) || null;

interface Props<Kind extends keyof Studies> {
  kind: Kind;
  subject: string;
  studied: Run[];
  options: Options;
  settings: object;
  controls: ComponentChildren;
  children(outcome: Outcome<Kind>): ComponentChildren;
}

export function Frame<Kind extends keyof Studies>({
  kind,
  subject,
  studied,
  options,
  settings,
  controls,
  children,
}: Props<Kind>) {
  const question = JSON.stringify([studied.map((run) => run.key), options, settings]);
  const answer = useAnswer(
    () =>
      study(kind, studied, options, settings).catch((error: Error) => (error instanceof Stopped ? undefined : error)),
    [question, runs.value],
  );
  const nameRegion = (name: string) => {
    namedRegion.value = name;
  };
  return (
    <Subject.Provider value={printable(subject)}>
      <div class="toolbar">
        {controls}
        <Entry label="Region" value={region()} onChange={nameRegion} placeholder="the whole run" />
      </div>
      {answer === undefined ? (
        <p class="note waiting">Working it out…</p>
      ) : answer instanceof Error ? (
        <p class="callout caution" role="status">
          {printable(answer.message)}
        </p>
      ) : (
        <>
          <p class="lead">{printable(answer.result.lead)}</p>
          <Warnings warnings={answer.result.warnings} />
          {children(answer)}
        </>
      )}
      <RunChoice />
    </Subject.Provider>
  );
}

function RunChoice() {
  const nameOf = (run: Run) => printable(run.summary.run.name);
  const isIn = (run: Run) => !leftOut.value.includes(run.key);
  const toggle = (run: Run) => {
    leftOut.value = isIn(run) ? [...leftOut.value, run.key] : leftOut.value.filter((key) => key !== run.key);
  };
  const entry = (run: Run, label: string, option: "cores" | "simulated_days", found: number | null | undefined) => (
    <Entry
      label={`${label} of ${nameOf(run)}`}
      bare
      value={run.options[option]}
      placeholder={String(found ?? "")}
      numeric={option === "cores" ? { min: 1, max: MOST_CORES, step: 1 } : { min: 1e-9, step: "any" }}
      onChange={(text) => configure(run, { ...run.options, [option]: Number(text) || null }).catch(complain)}
    />
  );
  return (
    <Table
      title="Runs to use"
      rows={runs.value}
      brief={40}
      note="Give cores and simulated days where a run’s files do not say, or are wrong. The days are those of each segment."
      columns={[
        {
          label: "Run",
          kind: "name",
          field: ["name", (run) => run.summary.run.name],
          show: (run) => (
            <label>
              <input type="checkbox" checked={isIn(run)} onChange={() => toggle(run)} /> {nameOf(run)}
            </label>
          ),
        },
        {
          label: "Time",
          kind: "figure",
          minor: true,
          field: ["seconds", (run) => run.summary.run.seconds],
          show: (run) => duration(run.summary.run.seconds),
        },
        { field: ["cores", (run) => run.summary.run.cores] },
        { field: ["used", isIn] },
        { label: "Cores", kind: "figure", show: (run) => entry(run, "Cores", "cores", run.summary.run.cores) },
        {
          label: "Days",
          kind: "figure",
          show: (run) => entry(run, "Simulated days", "simulated_days", run.summary.run.segments[0]?.simulated_days),
        },
      ]}
    />
  );
}
