import { useMemo } from "preact/hooks";
import type { SeriesSummary } from "../../engine/types";
import { amend, detail } from "../../state/history";
import { ask, type Run } from "../../state/runs";
import { about } from "../../state/store";
import { Select } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import type { Span } from "./axis";

/** A series with its index in the summary, by which the core is asked about it. */
export type Numbered = SeriesSummary & { index: number };

const NONE: Numbered[] = [];

export const indicesOf = (series: Numbered[]) => series.map((each) => each.index);

async function seriesWithReadings(run: Run): Promise<Numbered[]> {
  const all = await ask(run, "series");
  return all.map((each, index) => ({ ...each, index })).filter((each) => each.samples > 0);
}

/** The series that share a time axis. Trials may be months apart, so one is shown at a time. */
export function useTrial(run: Run) {
  const all = useAnswer(() => seriesWithReadings(run), [run]) ?? NONE;
  const trials = useMemo(() => [...new Set(all.map((each) => each.trial))], [all]);
  const [wanted] = detail("trial", run);
  const nameOf = (trial: number | null | undefined) => String(trial ?? "none");
  const chosen = trials.some((trial) => nameOf(trial) === wanted) ? wanted : nameOf(trials[0]);
  const series = useMemo(() => all.filter((each) => nameOf(each.trial) === chosen), [all, chosen]);
  const options = trials.map((trial): [string, string] => [nameOf(trial), nameOf(trial)]);
  const choose = (trial: string) => amend(about(run, { trial, span: undefined }));
  const picker = trials.length > 1 && <Select label="Trial" value={chosen ?? ""} options={options} onChange={choose} />;
  const extent = useAnswer(async () => {
    if (series.length === 0) return;
    const [origin = 0, length = 0] = await ask(run, "extent", indicesOf(series));
    return { origin, whole: [0, length] as Span };
  }, [series]);
  // Only Sampler's own recordings have energy, and they belong to no trial.
  return { series, picker, extent, energy: chosen === nameOf(null) ? run.summary.energy : null };
}
