// Reads files in a Worker, and shows how far that has come.

import { type Signal, signal } from "@preact/signals";
import type { Engine } from "../engine/engine";
import type { Digest } from "../engine/types";
import type { Dropped } from "../input/dropped";

/** A run that a Worker holds. */
export interface Held {
  engine: Engine;
  id: number;
  /** As it was opened. */
  digest: Digest;
  dropped: Dropped;
}

export interface Reading {
  name: string;
  bytes: number;
  done: Signal<number>;
  cancel(): void;
}

export const readings = signal<Reading[]>([]);

/** The runs that some files hold. Cancelling stops the engine. */
export async function read(dropped: Dropped, engine: Engine): Promise<Held[]> {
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
    return opened.map((run) => ({ ...run, engine, dropped }));
  } finally {
    readings.value = readings.value.filter((other) => other !== reading);
  }
}
