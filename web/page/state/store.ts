// Every choice that the user has made, as one value. The URL, the history, a saved page and undo all come from it.

import { computed, signal } from "@preact/signals";

/** An open run. */
export interface Entry {
  /** No two have the same. */
  name: string;
  /** What a URL knows it by if its name is not its files' own: that name and its time. */
  origin: string;
  /** Tells its content from that of every other run; see `sources.ts`. */
  source: string;
  /** When its files were opened, in milliseconds since 1970. */
  opened: number;
}

/** As the URL has them. The key of a choice about one run is `WHAT@NAME`, and no value is a position. */
export type Choices = Record<string, string>;

export interface State {
  runs: Entry[];
  choices: Choices;
}

/** An undefined value takes a choice back. */
export type Change = Record<string, string | undefined>;

/** The choice that gives a name to the run of an `origin`, whenever that is opened. */
export const WAS = "was";

/** The choice that tells a URL which the page wrote, and which so has every choice, from a short one that was typed. */
export const COMPLETE = "complete";

export const state = signal<State>({ runs: [], choices: {} });
export const entries = computed(() => state.value.runs);

export const choice = (key: string): string | undefined => state.value.choices[key];

export const keyOf = (what: string, run: { name: string }) => `${what}@${run.name}`;

/** What a key chooses, and the name of its run if it has one. */
export function partsOf(key: string): [what: string, name: string | undefined] {
  const at = key.indexOf("@");
  return at < 0 ? [key, undefined] : [key.slice(0, at), key.slice(at + 1)];
}

/** A change to the choices about one run. */
export function about(run: { name: string }, change: Change): Change {
  return Object.fromEntries(Object.entries(change).map(([what, value]) => [keyOf(what, run), value]));
}

/** The choices about one run, without its name. */
export function choicesOf(run: { name: string }, choices: Choices): Choices {
  const own: Choices = {};
  for (const [key, value] of Object.entries(choices)) {
    const [what, name] = partsOf(key);
    if (name === run.name) own[what] = value;
  }
  return own;
}

export function changed({ runs, choices }: State, change: Change): State {
  const all = Object.entries({ ...choices, ...change });
  return { runs, choices: Object.fromEntries(all.filter((pair): pair is [string, string] => pair[1] !== undefined)) };
}

/** A run to add, with the choices about it. Its name may be taken. */
export type Addition = Entry & { choices?: Choices };

/** The origin of the run for which each name is held. */
function heldNames(choices: Choices): Map<string, string> {
  const held = new Map<string, string>();
  for (const [key, origin] of Object.entries(choices)) {
    const [what, name] = partsOf(key);
    if (what === WAS && name !== undefined) held.set(name, origin);
  }
  return held;
}

/** The name that is held for a run, or else its own, with a number if that is not free. */
function freeName(run: Entry, taken: Set<string>, held: Map<string, string>): string {
  const own = [run.name, ...held.keys()].find((name) => held.get(name) === run.origin && !taken.has(name));
  if (own !== undefined) return own;
  let name = run.name;
  for (let number = 2; taken.has(name) || held.has(name); number++) name = `${run.name} (${number})`;
  return name;
}

/** With these runs at a place in the list, or else at its end. Each gets a name of its own. */
export function withRuns(old: State, added: Addition[], place = old.runs.length): State {
  const taken = new Set(old.runs.map((run) => run.name));
  const held = heldNames(old.choices);
  const change: Change = added.length > 0 ? { [COMPLETE]: "1" } : {};
  const named = added.map(({ choices = {}, ...entry }) => {
    const name = freeName(entry, taken, held);
    taken.add(name);
    Object.assign(change, about({ name }, name === entry.name ? choices : { ...choices, [WAS]: entry.origin }));
    return { ...entry, name };
  });
  return { ...changed(old, change), runs: old.runs.toSpliced(place, 0, ...named) };
}

/** Without the runs of these names, and the choices about them. */
export function withoutRuns(old: State, names: string[]): State {
  const gone = new Set<string | undefined>(names);
  const isTheirs = ([key, value]: [string, string]) => gone.has(key === "run" ? value : partsOf(key)[1]);
  const runs = old.runs.filter((entry) => !gone.has(entry.name));
  const choices = Object.fromEntries(Object.entries(old.choices).filter((pair) => !isTheirs(pair)));
  return changed({ runs, choices }, runs.length === 0 ? { [COMPLETE]: undefined } : {});
}

/** With this name for a run, which no other may have, and only these choices about it. */
export function withRenamed(old: State, run: Entry, name: string, choices: Choices): State {
  const runs = old.runs.map((entry) => (entry.source === run.source ? { ...entry, name } : entry));
  const change = about({ name }, name === run.name ? choices : { ...choices, [WAS]: run.origin });
  if (old.choices.run === run.name) change.run = name;
  return changed({ ...withoutRuns(old, [run.name]), runs }, { ...change, [COMPLETE]: "1" });
}
