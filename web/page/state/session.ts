// How a visit begins and ends: with the runs that the page carries or the browser kept, and a question before any is lost.

import { effect, signal } from "@preact/signals";
import { carriedChoices, carriedEntries, fingerprint } from "../input/packed";
import { isEdit } from "./edits";
import { begin, choicesInUrl, push } from "./history";
import { forgetAll, forgetOld, keepState, keptSources, keptState } from "./kept";
import { areAllKept } from "./sources";
import { type State, state, withRuns } from "./store";

/** What was open last time, in any tab, if the browser still has it. */
export const earlier = signal<State>();
/** Whether the browser has any run. */
export const hasKept = signal(false);

export function startSession() {
  const saved = carriedChoices();
  const inUrl = choicesInUrl();
  // A short URL that was typed must not drop the edits that the page was saved with.
  const edits = Object.fromEntries(Object.entries(saved).filter(([key]) => isEdit(key)));
  const choices = Object.keys(inUrl).length > 0 ? { ...edits, ...inUrl } : saved;
  begin(withRuns({ runs: [], choices }, carriedEntries()), fingerprint());

  addEventListener("beforeunload", (event) => {
    if (!areAllKept.value) event.preventDefault();
  });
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
  if (earlier.value) push(earlier.value);
}

/** Closes the runs that were opened here, and has the browser forget those of every tab. */
export async function forget() {
  const carried = state.peek().runs.filter((run) => run.opened === 0);
  push({ runs: carried, choices: carried.length > 0 ? state.peek().choices : {} });
  await forgetAll().catch(() => {});
  await lookForEarlier();
}
