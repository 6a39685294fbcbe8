// The example recordings, with faults put into them.

import { readFileSync } from "node:fs";
import { inRepository } from "./viewer.mjs";

/** A recording in which each channel that `isLost` has no reading from the chunk `from` on. */
export function withLostChannels(example, isLost, from = 0) {
  const bundle = JSON.parse(readFileSync(inRepository(example), "utf8"));
  const entries = bundle.sections.flatMap((section) => section.recording ?? []);
  const channels = entries.flatMap((entry) => entry.channels ?? []);
  for (const chunk of entries.flatMap((entry) => entry.chunk ?? []).slice(from)) {
    chunk.columns = chunk.columns.map((column, at) => (isLost(channels[at]) ? column.map(() => null) : column));
  }
  return JSON.stringify(bundle);
}
