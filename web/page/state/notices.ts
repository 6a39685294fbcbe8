// What went wrong, shown until it is dismissed.

import { signal } from "@preact/signals";
import { Stopped } from "../engine/engine";

export const notices = signal<string[]>([]);

export function complain(error: unknown) {
  if (error instanceof Stopped) return;
  const message = error instanceof Error ? error.message : String(error);
  notices.value = [...notices.value.filter((other) => other !== message), message];
}

export function dismiss(message: string) {
  notices.value = notices.value.filter((other) => other !== message);
}
