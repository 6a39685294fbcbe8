// What the studies share of the state.

import { MOST_CORES } from "../../state/edits";
import { type Run, runs } from "../../state/runs";
import { choice, keyOf } from "../../state/store";

export const isUsed = (run: Run) => choice(keyOf("unused", run)) === undefined;

export const included = () => runs.value.filter(isUsed);

/** What `--region` would name. */
export const region = () => choice("region") ?? null;

/** The region that times a run, by an edit or by its bundle. A study takes it for all its runs. */
export const timerOf = (run: Run) => run.edits.timer ?? run.given.region ?? "";

/** A percentage that was chosen, as a fraction. */
export function fraction(key: string): number | null {
  const percent = Number.parseFloat(choice(key) ?? "");
  return percent >= 0 ? percent / 100 : null;
}

/** The runs that were marked as new. Until one is, that is the last, with any repeats that were opened with it. */
export function newRuns(): Run[] {
  const all = included();
  const marked = all.filter((run) => choice(keyOf("new", run)) !== undefined);
  const last = all.at(-1);
  if (marked.length > 0 || !last) return marked;
  const first = all.findLastIndex((run) => run.repeat?.series !== last.repeat?.series) + 1;
  return last.repeat && first > 0 ? all.slice(first) : [last];
}

/** The change that makes just these runs the new ones. */
export const markNew = (chosen: Run[]) =>
  Object.fromEntries(runs.value.map((run) => [keyOf("new", run), chosen.includes(run) ? "1" : undefined]));

/** The name that was given to a run's configuration. */
export const configurationOf = (run: Run) => choice(keyOf("configuration", run));

/** A number above 0 that was chosen. */
export function positive(key: string): number | null {
  const value = Number(choice(key));
  return value > 0 && value < MOST_CORES ? value : null;
}

/** The same, if it is whole. */
export const whole = (key: string) => (Number.isInteger(positive(key)) ? positive(key) : null);
