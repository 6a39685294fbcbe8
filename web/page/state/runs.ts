// The open runs with their figures. They follow the state: each is read, named and edited as that says.

import { computed, effect, signal } from "@preact/signals";
import { type Engine, Stopped, takeEngine } from "../engine/engine";
import type { Digest, Outline, ProfileSummary } from "../engine/types";
import type { Questions } from "../engine/worker";
import { argumentsOf, editsIn, isEdit } from "./edits";
import { replace } from "./history";
import { complain } from "./notices";
import type { Held } from "./reading";
import { heldRun, release } from "./sources";
import { type Choices, choice, choicesOf, type Entry, entries, state, withoutRuns } from "./store";

/** A run as it stands. Each edit gives a new object. */
export interface Run extends Digest, Entry, Omit<Held, "digest"> {
  edits: Choices;
  /** Why its edits could not be applied, if they could not. */
  refusal: string | undefined;
}

/** `key` is what the state calls it. */
export type RunTable = Outline & ProfileSummary & { index: number; key: string };

const bySource = signal<ReadonlyMap<string, Run>>(new Map());

const everShown = new WeakSet<Digest>();

export const runs = computed(() => entries.value.flatMap(({ source }) => bySource.value.get(source) ?? []));
export const current = computed(() => runs.value.find((run) => run.name === choice("run")) ?? runs.value[0]);

export function ask<Q extends keyof Questions>(run: Run, question: Q, ...args: Parameters<Questions[Q]>) {
  return run.engine.call("ask", run.id, question, args) as Promise<ReturnType<Questions[Q]>>;
}

export function tablesOf({ summary, tables }: Run): RunTable[] {
  const profiles = [...summary.totals, ...summary.profiles];
  const seen = new Map<string, number>();
  return tables.map((outline, index) => {
    const nth = (seen.get(outline.fullTitle) ?? 0) + 1;
    seen.set(outline.fullTitle, nth);
    const key = nth > 1 ? `${outline.fullTitle} (${nth})` : outline.fullTitle;
    return { ...outline, ...(profiles[index] as ProfileSummary), index, key };
  });
}

/** The run with another name or other edits. Fails, and changes nothing, if they do not fit it. */
export async function edited(run: Run, name: string, edits: Choices): Promise<Run> {
  await ask(run, "edit", ...argumentsOf(name, edits));
  return { ...run, ...(await ask(run, "digest")), name, edits, refusal: undefined };
}

export function show(run: Run) {
  bySource.value = new Map(bySource.peek()).set(run.source, run);
}

const wantedEdits = (entry: Entry) => editsIn(choicesOf(entry, state.value.choices));

async function open(entry: Entry, engine: () => Engine): Promise<Run> {
  const { digest, ...place } = await heldRun(entry, engine);
  const run = { ...digest, ...entry, ...place, edits: {}, refusal: undefined };
  // A run that was closed a moment ago is still in its Worker, with its edits.
  const isAsRead = !everShown.has(digest) && digest.summary.run.name === entry.name;
  everShown.add(digest);
  return isAsRead ? run : edited(run, entry.name, {});
}

async function update(entry: Entry, engine: () => Engine) {
  const known = bySource.peek().get(entry.source);
  let run = known ?? (await open(entry, engine));
  const edits = wantedEdits(entry);
  if (run.name !== entry.name || JSON.stringify(run.edits) !== JSON.stringify(edits)) {
    try {
      run = await edited(run, entry.name, edits);
    } catch (error) {
      if (error instanceof Stopped) throw error;
      run = { ...(await edited(run, entry.name, {})), edits, refusal: (error as Error).message };
    }
  }
  if (run !== known) show(run);
}

async function updateAll() {
  let shared: Engine | undefined;
  const engine = () => {
    shared ??= takeEngine();
    return shared;
  };
  for (const { source } of entries.peek()) {
    // The state may have changed while an earlier run was being read.
    const entry = entries.peek().find((each) => each.source === source);
    if (!entry) continue;
    await update(entry, engine).catch((error: Error) => {
      replace(withoutRuns(state.peek(), [entry.name]));
      if (!(error instanceof Stopped)) complain(`${entry.name} cannot be opened: ${error.message}`);
    });
  }
  const wanted = new Set(entries.peek().map((entry) => entry.source));
  const closed = [...bySource.peek().keys()].filter((source) => !wanted.has(source));
  if (closed.length > 0) bySource.value = new Map([...bySource.peek()].filter(([source]) => wanted.has(source)));
  for (const source of closed) release(source).catch(complain);
}

let queue: Promise<unknown> = Promise.resolve();

/** Does something to the runs when all that came before it is done. */
export function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

/** Changes only when a run is to be opened, closed, renamed or edited. */
const plan = computed(() => {
  const { runs: wanted, choices } = state.value;
  const edits = Object.entries(choices).filter(([key]) => isEdit(key));
  return JSON.stringify([wanted, edits]);
});

effect(() => {
  void plan.value;
  inTurn(updateAll);
});
