// What Compare and Scaling share: asking for the study, saying why it cannot be made, and choosing its runs.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { printable } from "sampler-web";
import { Stopped } from "../../engine/engine";
import type { Options } from "../../engine/types";
import { type Run, runs } from "../../state/runs";
import { leftOut, type Studies, type StudySettings, study } from "../../state/study";
import { Entry } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { Subject } from "../../ui/Section";
import { Warnings } from "../../ui/Warnings";
import { RunChoice } from "./RunChoice";

const namedRegion = signal<string>();

export const included = () => runs.value.filter((run) => !leftOut.value.includes(run.key));

/** What `--region` would name: as typed here, or else as a run has it. */
export const region = () => (namedRegion.value ?? runs.value.find((run) => run.options.region)?.options.region) || null;

interface Props<Kind extends keyof Studies> {
  kind: Kind;
  studied: Run[];
  options: Options;
  settings: StudySettings[Kind];
  controls: ComponentChildren;
  children(outcome: Studies[Kind]): ComponentChildren;
}

export function Frame<Kind extends keyof Studies>({
  kind,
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
    <Subject.Provider value={answer === undefined || answer instanceof Error ? "runs" : printable(answer.title)}>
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
          <p class="lead">{printable(answer.lead)}</p>
          <Warnings warnings={answer.warnings} />
          {children(answer)}
        </>
      )}
      <RunChoice />
    </Subject.Provider>
  );
}
