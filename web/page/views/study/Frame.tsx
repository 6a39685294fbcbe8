// What the studies share: asking for one, saying why it cannot be made, and choosing its runs.

import type { ComponentChildren } from "preact";
import { printable } from "sampler-web";
import { Stopped } from "../../engine/engine";
import type { Options, TextTone } from "../../engine/types";
import { awaited } from "../../state/awaited";
import { MOST_CORES } from "../../state/edits";
import { go } from "../../state/history";
import { type Run, runs } from "../../state/runs";
import { type Change, choice } from "../../state/store";
import { type Studies, type StudySettings, study } from "../../state/study";
import { WithCaveats } from "../../ui/Caveats";
import { Entry } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { Subject } from "../../ui/Section";
import { region, timerOf } from "./choices";
import { RunChoice } from "./RunChoice";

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
  const question = JSON.stringify([studied.map(({ source, name, edits }) => [source, name, edits]), options, settings]);
  const asFailure = (error: Error) => (error instanceof Stopped ? undefined : error);
  // The last answer stays until the next comes, so that the page keeps its height and its place.
  const answer = useAnswer(
    async () => ({ question, outcome: await study(kind, studied, options, settings).catch(asFailure) }),
    [kind],
    [question, runs.value.length],
  );
  const outcome = awaited.value.length > 0 ? new Error("Not all the runs of this study are open.") : answer?.outcome;
  const timer = studied.map(timerOf).find(Boolean);
  const timed = kind !== "layout" && (region() ?? timer);
  const title = outcome === undefined || outcome instanceof Error ? "runs" : outcome.title;
  return (
    <Subject.Provider value={printable(timed ? `${title}, in ${timed}` : title)}>
      <div class="toolbar">
        {controls}
        {kind !== "layout" && (
          <Entry
            label="Region"
            value={region()}
            suggestions={studied.at(-1)?.likelyRegions}
            onChange={(name) => go({ region: name || undefined })}
            placeholder={timer ? printable(timer) : "the whole run"}
          />
        )}
      </div>
      <div class="stack" aria-busy={answer?.question !== question}>
        {outcome === undefined ? (
          <p class="note waiting">Working it out…</p>
        ) : outcome instanceof Error ? (
          <p class="callout caution" role="status">
            {printable(outcome.message)}
          </p>
        ) : (
          <>
            <p class="lead">{printable(outcome.lead)}</p>
            <WithCaveats caveats={outcome.warnings}>{children(outcome)}</WithCaveats>
          </>
        )}
      </div>
      <RunChoice kind={kind} />
    </Subject.Provider>
  );
}

/** `also` is chosen together with the gate. */
export function GateEntry({ also }: { also?: Change }) {
  return (
    <Entry
      label="Fail over (%)"
      value={choice("gate")}
      placeholder="none"
      numeric={{ min: 0, step: "any" }}
      onChange={(percent) => go({ ...also, gate: percent || undefined })}
    />
  );
}

/** A count of cores, which is the choice of this `name`. */
export function CoresEntry({ name, label, placeholder }: { name: string; label: string; placeholder: string }) {
  return (
    <Entry
      label={label}
      value={choice(name)}
      placeholder={placeholder}
      numeric={{ min: 1, max: MOST_CORES, step: 1 }}
      onChange={(cores) => go({ [name]: cores || undefined })}
    />
  );
}

export function Verdict({ gate }: { gate: [string, TextTone] | null }) {
  return gate && <p class={`callout ${gate[1] === "good" ? "" : gate[1]}`}>{printable(gate[0])}</p>;
}
