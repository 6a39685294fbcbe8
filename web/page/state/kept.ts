// What this browser keeps so that a reload loses nothing: each run's bundle, and the latest state.
//
// Every function fails where the browser refuses storage.

import type { State } from "./store";

const DATABASE = "sampler-viewer";
const BUNDLES = "bundles";
const STATES = "states";
const LATEST = "latest";
const KEPT_FOR_MS = 30 * 86_400_000;

interface Kept<T> {
  value: T;
  time: number;
}

let opened: Promise<IDBDatabase> | undefined;

function openDatabase() {
  return new Promise<IDBDatabase>((resolve, reject) => {
    const request = indexedDB.open(DATABASE);
    request.onupgradeneeded = () => {
      for (const name of [BUNDLES, STATES]) request.result.createObjectStore(name).createIndex("time", "time");
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Gives a request's result once its transaction is complete. */
async function inStore<T>(name: string, ask: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  opened ??= openDatabase();
  const transaction = (await opened).transaction(name, "readwrite");
  const request = ask(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

const put = <T>(name: string, key: string, value: T) =>
  inStore(name, (store) => store.put({ value, time: Date.now() } satisfies Kept<T>, key));

const get = async <T>(name: string, key: string) =>
  (await inStore<Kept<T> | undefined>(name, (store) => store.get(key)))?.value;

export const keepBundle = (source: string, bundle: Blob) => put(BUNDLES, source, bundle);
export const keptBundle = (source: string) => get<Blob>(BUNDLES, source);
export const keptSources = () => inStore(BUNDLES, (store) => store.getAllKeys());

export const keepState = (state: State) => put(STATES, LATEST, state);
export const keptState = () => get<State>(STATES, LATEST);

export async function forgetAll() {
  for (const name of [BUNDLES, STATES]) await inStore(name, (store) => store.clear());
}

export async function forgetOld() {
  const old = IDBKeyRange.upperBound(Date.now() - KEPT_FOR_MS);
  for (const name of [BUNDLES, STATES]) {
    const keys = await inStore(name, (store) => store.index("time").getAllKeys(old));
    for (const key of keys) await inStore(name, (store) => store.delete(key));
  }
}
