// Every choice that the user has made, as one value. The URL, the history, a saved page and undo all come from it.

import { computed, signal } from "@preact/signals";

/** An open run. */
export interface Entry {
  /** No two have the same. */
  name: string;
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

/** With these runs at a place in the list, or else at its end. Each gets a name of its own. */
export function withRuns(old: State, added: Addition[], place = old.runs.length): State {
  const taken = new Set(old.runs.map((run) => run.name));
  const change: Change = {};
  const named = added.map(({ choices = {}, ...entry }) => {
    let name = entry.name;
    for (let number = 2; taken.has(name); number++) name = `${entry.name} (${number})`;
    taken.add(name);
    Object.assign(change, about({ name }, choices));
    return { ...entry, name };
  });
  return { ...changed(old, change), runs: old.runs.toSpliced(place, 0, ...named) };
}

/** Without a run and the choices about it. */
export function withoutRun(old: State, run: { name: string }): State {
  const isOwn = ([key, value]: [string, string]) => (key === "run" ? value : partsOf(key)[1]) === run.name;
  return {
    runs: old.runs.filter((entry) => entry.name !== run.name),
    choices: Object.fromEntries(Object.entries(old.choices).filter((pair) => !isOwn(pair))),
  };
}
