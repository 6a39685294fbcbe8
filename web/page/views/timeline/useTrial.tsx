import { useMemo, useState } from "preact/hooks";
import type { SeriesSummary } from "../../engine/types";
import { ask, type Run } from "../../state/runs";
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
  const all = useAnswer(() => seriesWithReadings(run), [run.options]) ?? NONE;
  const trials = useMemo(() => [...new Set(all.map((each) => each.trial))], [all]);
  const [chosen, setChosen] = useState(0);
  const series = useMemo(() => all.filter((each) => each.trial === trials[chosen]), [all, chosen]);
  const options = trials.map((trial, at): [number, string] => [at, String(trial ?? "none")]);
  const picker = trials.length > 1 && (
    <Select label="Trial" value={chosen} options={options} onChange={(at) => setChosen(Number(at))} />
  );
  const extent = useAnswer(async () => {
    if (series.length === 0) return;
    const [origin = 0, length = 0] = await ask(run, "extent", indicesOf(series));
    return { origin, whole: [0, length] as Span };
  }, [series]);
  // Only Sampler's own recordings have energy, and they belong to no trial.
  return { series, picker, extent, energy: (trials[chosen] ?? null) === null ? run.summary.energy : null };
}
