// How a visit begins and ends: with the runs that the page carries or the browser kept, and a question before any is lost.

import { effect, signal } from "@preact/signals";
import { carriedChoices, carriedEntries, fingerprint } from "../input/packed";
import { isEdit } from "./edits";
import { begin, choicesInUrl, push } from "./history";
import { forgetOld, keepState, keptSources, keptState } from "./kept";
import { areAllKept, checkKept, forgetKept } from "./sources";
import { COMPLETE, type State, state, withoutRuns, withRuns } from "./store";

/** What was open last time, in any tab, if the browser still has it. */
export const earlier = signal<State>();
/** Whether the browser has any run. */
export const hasKept = signal(false);

/** The state of some stored runs, in which the URL has the last word. */
function underUrl({ runs, choices: stored }: State): State {
  const inUrl = choicesInUrl();
  // A short URL that was typed must not drop the edits.
  const edits = Object.entries(stored).filter(([key]) => isEdit(key) && !inUrl[COMPLETE]);
  const choices = Object.keys(inUrl).length > 0 ? { ...Object.fromEntries(edits), ...inUrl } : stored;
  return withRuns({ runs: [], choices }, runs);
}

export function startSession() {
  begin(underUrl({ runs: carriedEntries(), choices: carriedChoices() }), fingerprint());

  addEventListener("beforeunload", (event) => {
    if (!areAllKept.value) event.preventDefault();
  });
  // Another tab may have had the browser forget.
  addEventListener("focus", () => checkKept().catch(() => {}));
  effect(() => {
    const now = state.value;
    if (now.runs.some((run) => run.opened > 0)) keepState(now).catch(() => {});
  });
}

/** Looks at what the browser has. Where it refuses storage, that is nothing. */
export async function lookForEarlier() {
  try {
    await forgetOld();
    const [latest, sources] = [await keptState(), await keptSources()];
    const runs = latest?.runs.filter((run) => sources.includes(run.source)) ?? [];
    hasKept.value = sources.length > 0;
    earlier.value = latest && runs.length > 0 ? { ...latest, runs } : undefined;
  } catch {
    hasKept.value = false;
  }
}

export function reopenEarlier() {
  const stored = earlier.value;
  if (!stored) return;
  // A bookmark may have been made with quite other runs open.
  const isAboutThem = stored.runs.some((run) => run.name === choicesInUrl().run);
  push(isAboutThem ? underUrl(stored) : stored);
}

/** Closes the runs that were opened here, and has the browser forget those of every tab. */
export async function forget() {
  const before = state.peek();
  const opened = before.runs.filter((run) => run.opened > 0).map((run) => run.name);
  const after = withoutRuns(before, opened);
  push(after.runs.length > 0 ? after : { runs: [], choices: {} });
  await forgetKept().catch(() => {});
  await lookForEarlier();
}
