// Keeps the state in the browser's history: its choices in the URL's fragment, and its runs beside that.

import { signal } from "@preact/signals";
import { notices } from "./notices";
import { type Change, type Choices, changed, choice, choicesOf, keyOf, type State, state, withRuns } from "./store";

/** What an entry of the history holds beside its URL. */
interface Remembered extends Pick<State, "runs"> {
  /** When it was written, in milliseconds since 1970. */
  time: number;
  step: string | undefined;
  /** The runs that the page carried. Its file may have been written again since. */
  page: string;
}

/** Browsers refuse more than a few changes of address a second, which a held key would make. */
const WRITE_DELAY_MS = 100;

/** What led to this entry, if going back would undo it. */
export const lastStep = signal<string>();

let page = "";
let pendingWrite: number | undefined;

export const choicesInUrl = (): Choices => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

const addressOf = ({ choices }: State) => `#${new URLSearchParams(choices).toString().replaceAll("%40", "@")}`;

/** The address of the present state with a change. */
export const linkTo = (change: Change) => addressOf(changed(state.value, change));

function remembered(): Remembered {
  return { runs: state.peek().runs, time: Date.now(), step: lastStep.peek(), page };
}

function write() {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  history.replaceState(remembered(), "", addressOf(state.peek()));
}

function finishWriting() {
  if (pendingWrite !== undefined) write();
}

/** Changes the state without adding to the history. */
export function replace(to: State) {
  state.value = to;
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(write, WRITE_DELAY_MS);
}

/** Changes a detail, such as a selection or a zoom, without adding to the history. */
export const amend = (change: Change) => replace(changed(state.peek(), change));

/** Changes the state so that Back restores it. `step` says what was done, where that is worth an Undo button. */
export function push(to: State, step?: string) {
  finishWriting();
  notices.value = [];
  state.value = to;
  lastStep.value = step;
  history.pushState(remembered(), "", addressOf(to));
}

export const go = (change: Change) => push(changed(state.peek(), change));

/** A detail of how one run is shown, and a function that amends it. */
export function detail(what: string, run: { name: string }): [string | undefined, (to: string | undefined) => void] {
  return [choice(keyOf(what, run)), (to) => amend({ [keyOf(what, run)]: to || undefined })];
}

/** Going back never closes a run that was opened since. A link has only a URL, and leaves the runs alone. */
function follow(entry: Remembered | null) {
  const now = state.peek();
  const choices = choicesInUrl();
  notices.value = [];
  lastStep.value = entry?.step;
  if (entry?.page === page) {
    const later = now.runs.filter((run) => run.opened > entry.time);
    const kept = later.map((run) => ({ ...run, choices: choicesOf(run, now.choices) }));
    state.value = withRuns({ runs: entry.runs, choices }, kept);
  } else {
    state.value = { runs: now.runs, choices };
  }
  write();
}

/** A notebook embeds the page as a blob, whose own links a browser may refuse to follow. */
function followLink(event: MouseEvent) {
  const link = event.target instanceof Element ? event.target.closest("a[href^='#']") : null;
  if (!link || event.defaultPrevented) return;
  event.preventDefault();
  history.pushState(null, "", link.getAttribute("href"));
  follow(null);
}

/** Takes up the state that a reload interrupted, or else `first`. `carried` tells this page's own runs from another's. */
export function begin(first: State, carried: string) {
  page = carried;
  const entry: Remembered | null = history.state;
  state.value = entry?.page === page ? { runs: entry.runs, choices: choicesInUrl() } : first;
  write();
  addEventListener("popstate", (event) => follow(event.state));
  // The address must be up to date before a link is followed or the page is left.
  addEventListener("click", finishWriting, { capture: true });
  addEventListener("beforeunload", finishWriting);
  if (location.protocol === "blob:") addEventListener("click", followLink);
}
