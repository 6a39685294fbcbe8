// Comparing needs runs in one Worker, and each drop has its own. So they are copied, as bundles, into one more.

import { effect, signal } from "@preact/signals";
import { Engine } from "../engine/engine";
import type { CompareSettings, Options, ScaleSettings, ShownComparison, ShownScaling } from "../engine/types";
import { type Run, runs } from "./runs";

/** What each kind of study gives. */
export interface Studies {
  compare: ShownComparison;
  scale: ShownScaling;
}

export interface StudySettings {
  compare: CompareSettings;
  scale: ScaleSettings;
}

/** The keys of the runs that the user has left out of both studies. */
export const leftOut = signal<number[]>([]);

let engine: Engine | undefined;
/** Each copy's id, by the key of its run. */
const copies = new Map<number, Promise<number>>();

async function copy(run: Run, to: Engine) {
  const bundle = await run.engine.call("bundle", run.id);
  const [only, ...others] = await to.call("open", ["run"], [], [bundle], false);
  if (!only || others.length > 0) throw new Error(`${run.summary.run.name} is not one run; split it first`);
  return only.id;
}

// The copy of a run that is removed would hold its memory.
effect(() => {
  const open = new Set(runs.value.map((run) => run.key));
  if ([...copies.keys()].every((key) => open.has(key))) return;
  engine?.stop();
  engine = undefined;
  copies.clear();
});

/** Each run brings its own cores and simulated time. */
export async function study<Kind extends keyof Studies>(
  kind: Kind,
  studied: Run[],
  options: Options,
  settings: StudySettings[Kind],
) {
  engine ??= new Engine();
  const to = engine;
  const ids = await Promise.all(
    studied.map(async (run) => {
      const copied = copies.get(run.key) ?? copy(run, to);
      copies.set(run.key, copied);
      await to.call("ask", await copied, "rename", [run.summary.run.name]);
      return copied;
    }),
  );
  const own = {
    cores: studied.map((run) => run.options.cores ?? null),
    simulated_days: studied.map((run) => run.options.simulated_days ?? null),
  };
  const model = studied.at(-1)?.options.model ?? {};
  return (await to.call("study", kind, ids, { model, ...options }, { ...settings, ...own })) as Studies[Kind];
}
