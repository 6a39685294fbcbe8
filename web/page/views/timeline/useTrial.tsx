import { useMemo, useState } from "preact/hooks";
import { ask, type Run } from "../../state/runs";
import { Select } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import type { Span } from "./axis";
import { type Numbered, numbered } from "./charts";

const NONE: Numbered[] = [];

/** The series that share a time axis. Trials may be months apart, so one is shown at a time. */
export function useTrial(run: Run) {
  const all = useAnswer(async () => numbered(await ask(run, "series")), [run.options]) ?? NONE;
  const trials = useMemo(() => [...new Set(all.map((each) => each.trial))], [all]);
  const [chosen, setChosen] = useState(0);
  const series = useMemo(() => all.filter((each) => each.trial === trials[chosen]), [all, chosen]);
  const options = trials.map((trial, at): [number, string] => [at, String(trial ?? "none")]);
  const picker = trials.length > 1 && (
    <Select label="Trial" value={chosen} options={options} onChange={(at) => setChosen(Number(at))} />
  );
  const extent = useAnswer(async () => {
    if (series.length === 0) return;
    const indices = series.map((each) => each.index);
    const [origin = 0, length = 0] = await ask(run, "extent", indices);
    return { origin, whole: [0, length] as Span };
  }, [series]);
  // Only Sampler's own recordings have energy, and they belong to no trial.
  return { series, picker, extent, energy: (trials[chosen] ?? null) === null ? run.summary.energy : null };
}
