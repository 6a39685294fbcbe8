// What is on screen, kept in the URL's fragment so that it can be bookmarked, sent, and left with Back.

import { signal } from "@preact/signals";

/** `run`, `table` and `row` count from 0. */
export type Route = Partial<Record<"view" | "run" | "table" | "form" | "row", string | undefined>>;

const fromUrl = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const route = signal(fromUrl());

export function linkTo(to: Route): string {
  return `#${new URLSearchParams(Object.entries(to).filter((part): part is [string, string] => part[1] !== undefined))}`;
}

/** A link to another view of the same run. */
export function linkWithin(to: Route): string {
  return linkTo({ run: route.value.run, ...to });
}

/** Browsers refuse more than a few changes of address a second, which a held key would make. */
const WRITE_DELAY_MS = 100;

let pendingWrite: number | undefined;

function dropWrite() {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
}

function write() {
  if (pendingWrite !== undefined) history.replaceState(null, "", linkTo(route.value));
  dropWrite();
}

addEventListener("hashchange", () => {
  dropWrite();
  route.value = fromUrl();
});

// The address must be up to date before a link is followed: one that equals it does nothing.
addEventListener("click", write, { capture: true });

/** Changes a detail without adding to the history. */
export function amend(change: Route) {
  route.value = { ...route.value, ...change };
  dropWrite();
  pendingWrite = setTimeout(write, WRITE_DELAY_MS);
}
