// The runs that a URL speaks of and that are not open. A study without them would not be the one that was meant.

import { computed } from "@preact/signals";
import { EDITS, SIDES } from "./edits";
import { push } from "./history";
import { partsOf, state, WAS, withoutRuns } from "./store";

/** The choices about a run that change what a study finds. */
const WEIGHTY = [WAS, ...SIDES, ...EDITS];

export const awaited = computed(() => {
  const { runs, choices } = state.value;
  const names = new Set<string>();
  for (const [what, name] of Object.keys(choices).map(partsOf)) {
    if (name !== undefined && WEIGHTY.includes(what)) names.add(name);
  }
  for (const { name } of runs) names.delete(name);
  return [...names];
});

export const stopAwaiting = () => push(withoutRuns(state.peek(), awaited.peek()));
