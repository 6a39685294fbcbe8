// The content of runs, by the `source` of their entries.
//
// An open run is held by a Worker. Its bundle is in memory and in the browser, where it outlasts the run's closing:
// Back, or another tab, may want it.

import { computed, signal } from "@preact/signals";
import type { Engine } from "../engine/engine";
import { fromBlob } from "../input/dropped";
import { carriedRun, unpack } from "../input/packed";
import { forgetAll, keepBundle, keptBundle, keptSources } from "./kept";
import { type Held, read } from "./reading";
import { type Entry, entries } from "./store";

const held = new Map<string, Held>();
const bundles = new Map<string, Promise<Blob>>();
const kept = signal<ReadonlySet<string>>(new Set());
/** What this tab had when the user last asked, in any tab, to forget. It is kept again only if it is opened again. */
let forgotten = new Set<string>();

export const isStorageRefused = signal(false);

/** Whether a reload would bring every open run back. */
export const areAllKept = computed(() =>
  entries.value.every(({ source }) => kept.value.has(source) || carriedRun(source)),
);

const isOpen = (source: string) => entries.peek().some((entry) => entry.source === source);

function markKept(source: string) {
  kept.value = new Set(kept.peek()).add(source);
}

export function forgetKept() {
  forgotten = new Set([...held.keys(), ...bundles.keys()]);
  kept.value = new Set();
  return forgetAll();
}

/** Notices what the browser has lost, so that the page says so and leaving asks first. */
export async function checkKept() {
  const believed = kept.peek();
  if (believed.size === 0) return;
  const stored = new Set(await keptSources());
  const lost = [...believed].filter((source) => !stored.has(source));
  kept.value = new Set([...kept.peek()].filter((source) => !lost.includes(source)));
  for (const source of lost) forgotten.add(source);
  if (lost.some(isOpen)) isStorageRefused.value = true;
}

/** Takes a run that has just been read or made, and returns its source. */
export function hold(run: Held): string {
  const source = [...crypto.getRandomValues(new Uint32Array(2))].join("-");
  held.set(source, run);
  // Writing a bundle takes a core or two, so the first view is drawn first.
  run.engine.lull().then(() => keep(source));
  return source;
}

async function keep(source: string) {
  if (carriedRun(source) || kept.peek().has(source)) return;
  try {
    const bundle = await bundleOf(source);
    if (forgotten.has(source) && !isOpen(source)) return;
    await keepBundle(source, bundle);
    markKept(source);
  } catch {
    isStorageRefused.value = true;
  }
}

/** A run as it was opened, gzipped. */
export function bundleOf(source: string): Promise<Blob> {
  const bundle = bundles.get(source) ?? findBundle(source);
  bundles.set(source, bundle);
  return bundle;
}

async function findBundle(source: string): Promise<Blob> {
  const carried = carriedRun(source);
  if (carried) return unpack(carried);
  const run = held.get(source);
  if (run) return run.engine.call("bundle", run.id, false);
  const stored = await keptBundle(source).catch(() => undefined);
  if (!stored) throw new Error("this browser no longer has it; open its files again");
  markKept(source);
  return stored;
}

/** An entry's run, which is read again in `engine` if no Worker has it. */
export async function heldRun({ name, source }: Entry, engine: () => Engine): Promise<Held> {
  let run = held.get(source);
  if (!run) {
    [run] = await read(fromBlob(name.replaceAll("/", " "), await bundleOf(source)), engine());
    if (!run) throw new Error("it holds no run");
    held.set(source, run);
    keep(source);
  }
  return run;
}

/** Gives back the memory of a run that was closed. Its bundle stays. */
export async function release(source: string) {
  if (held.has(source)) await keep(source);
  const run = held.get(source);
  if (!run || isOpen(source)) return;
  held.delete(source);
  if ([...held.values()].some((other) => other.engine === run.engine)) await run.engine.call("remove", run.id);
  else run.engine.stop();
}
