// A study needs its runs in one Worker, and each drop has its own. So they are copied, as bundles, into one more.

import { effect } from "@preact/signals";
import { Engine } from "../engine/engine";
import type {
  CompareSettings,
  LayoutSettings,
  Options,
  ScaleSettings,
  ShownComparison,
  ShownLayout,
  ShownScaling,
  ShownTrend,
  TrendSettings,
} from "../engine/types";
import { argumentsOf } from "./edits";
import type { Run } from "./runs";
import { bundleOf } from "./sources";
import { entries } from "./store";

/** What each kind of study gives. */
export interface Studies {
  compare: ShownComparison;
  trend: ShownTrend;
  scale: ShownScaling;
  layout: ShownLayout;
}

export interface StudySettings {
  compare: CompareSettings;
  trend: TrendSettings;
  scale: ScaleSettings;
  layout: LayoutSettings;
}

let engine: Engine | undefined;
/** Each copy's id, by the source of its run. */
const copies = new Map<string, Promise<number>>();

async function copy(run: Run, to: Engine) {
  const [only, ...others] = await to.call("open", ["run"], [], [await bundleOf(run.source)], false);
  if (!only || others.length > 0) throw new Error(`${run.name} is not one run; split it first`);
  return only.id;
}

// The copy of a run that is removed would hold its memory.
effect(() => {
  const open = new Set(entries.value.map((run) => run.source));
  if ([...copies.keys()].every((source) => open.has(source))) return;
  engine?.stop();
  engine = undefined;
  copies.clear();
});

/** Each run brings its own edits. */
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
      const copied = copies.get(run.source) ?? copy(run, to);
      copies.set(run.source, copied);
      await to.call("ask", await copied, "edit", argumentsOf(run.name, run.edits));
      return copied;
    }),
  );
  return (await to.call("study", kind, ids, options, settings)) as Studies[Kind];
}
