// The runs that are open, and the reads that will become runs.

import { batch, computed, type Signal, signal } from "@preact/signals";
import { type Engine, takeEngine } from "../engine/engine";
import type { Digest, Options, Outline, ProfileSummary } from "../engine/types";
import type { Questions } from "../engine/worker";
import { type Dropped, fromBlob } from "../input/dropped";
import { packedRuns, unpackRun } from "../input/packed";
import { complain, notices } from "./notices";
import { amend, route } from "./route";

/** A run as it stands. Renaming or configuring it gives a new object with the same `key`. */
export interface Run extends Digest {
  key: number;
  engine: Engine;
  id: number;
  options: Options;
  dropped: Dropped;
}

export interface Reading {
  name: string;
  bytes: number;
  done: Signal<number>;
  cancel(): void;
}

export type RunTable = Outline & ProfileSummary & { index: number };

export const runs = signal<Run[]>([]);
export const readings = signal<Reading[]>([]);
export const current = computed(() => runs.value[Number(route.value.run ?? 0)] ?? runs.value[0]);

/** The core counts them in 32 bits. */
export const MOST_CORES = 2 ** 32 - 1;

/** The example marks three months. */
const EXAMPLE: Options = { simulated_days: 90 };

let lastKey = 0;

export function ask<Q extends keyof Questions>(run: Run, question: Q, ...args: Parameters<Questions[Q]>) {
  return run.engine.call("ask", run.id, question, args) as Promise<ReturnType<Questions[Q]>>;
}

export function tablesOf({ summary, tables }: Run): RunTable[] {
  const profiles = [...summary.totals, ...summary.profiles];
  return tables.map((outline, index) => ({ ...outline, ...(profiles[index] as ProfileSummary), index }));
}

/** Reads the runs that some files hold. Gives none if that fails or is cancelled. */
async function read(dropped: Dropped, options: Options): Promise<Run[]> {
  const engine = takeEngine();
  const paths = dropped.files.map((file) => file.path);
  const blobs = dropped.files.map((file) => file.blob);
  const reading: Reading = {
    name: [...dropped.folders, ...paths.filter((path) => !path.includes("/"))].join(", "),
    bytes: blobs.reduce((sum, blob) => sum + blob.size, 0),
    done: signal(0),
    cancel: () => engine.stop(),
  };
  engine.onProgress = (bytes) => {
    reading.done.value = bytes;
  };
  readings.value = [...readings.value, reading];
  try {
    const opened = await engine.call("open", paths, dropped.folders, blobs, true);
    const found = opened.map(({ id, digest }) => ({ ...digest, key: ++lastKey, engine, id, options: {}, dropped }));
    return await Promise.all(found.map((run) => configured(run, options)));
  } catch (error) {
    engine.stop();
    complain(error);
    return [];
  } finally {
    readings.value = readings.value.filter((other) => other !== reading);
  }
}

async function configured(run: Run, options: Options): Promise<Run> {
  if (JSON.stringify(options) === JSON.stringify(run.options)) return run;
  await ask(run, "configure", options);
  return { ...run, ...(await ask(run, "digest")), options };
}

function show(index: number) {
  amend({ run: String(index), table: undefined, row: undefined });
}

export async function open(dropped: Dropped | Promise<Dropped>) {
  notices.value = [];
  const found = await Promise.resolve(dropped).then((files) => read(files, {}), complain);
  if (!found?.length) return;
  batch(() => {
    runs.value = [...runs.value, ...found];
    show(runs.value.length - found.length);
  });
}

/** Opens the runs that the page carries. They keep their order, so the URL's `run` means the same each time. */
export async function openPacked() {
  const opened = [];
  for (const element of packedRuns("run")) {
    const { name, file, options } = await unpackRun(element);
    opened.push(await read(fromBlob(name.replaceAll("/", " "), file), options));
  }
  runs.value = [...runs.value, ...opened.flat()];
}

/** The example's files are one run, as if they had been dropped together. */
export async function openExample() {
  const packed = await Promise.all(packedRuns("example").map(unpackRun));
  const found = await read(
    { files: packed.map(({ name, file }) => ({ path: name, blob: file })), folders: [] },
    EXAMPLE,
  );
  runs.value = [...runs.value, ...found];
}

function replace(old: Run, by: Run[]) {
  runs.value = runs.value.flatMap((run) => (run.key === old.key ? by : [run]));
}

/** Fails, and changes nothing, if the options do not fit the run. */
export async function configure(run: Run, options: Options) {
  const changed = await configured(run, options);
  replace(run, [changed]);
  return changed;
}

export async function rename(run: Run, name: string) {
  await ask(run, "rename", name);
  replace(run, [{ ...run, ...(await ask(run, "digest")) }]);
}

export async function split(run: Run, byFolder: boolean) {
  const parts = await run.engine.call("split", run.id, byFolder);
  // The whole's cores, simulated time and region need not be those of its parts.
  const options = run.options.model ? { model: run.options.model } : {};
  const whole = parts.map(({ id, digest }) =>
    configured({ ...run, ...digest, id, key: ++lastKey, options: {} }, options),
  );
  const inOrder = new Intl.Collator("en", { numeric: true });
  const named = (await Promise.all(whole)).sort((a, b) => inOrder.compare(a.summary.run.name, b.summary.run.name));
  batch(() => {
    show(runs.value.findIndex((other) => other.key === run.key));
    replace(run, named);
  });
  await run.engine.call("remove", run.id);
}

export function remove(run: Run) {
  const kept = current.value?.key === run.key ? undefined : current.value;
  batch(() => {
    const place = runs.value.findIndex((other) => other.key === run.key);
    replace(run, []);
    if (kept) amend({ run: String(runs.value.indexOf(kept)) });
    else show(Math.max(0, place - 1));
  });
  if (runs.value.some((other) => other.engine === run.engine)) run.engine.call("remove", run.id).catch(complain);
  else run.engine.stop();
}
