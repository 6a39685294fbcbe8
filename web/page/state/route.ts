// What is on screen, kept in the URL's fragment so that it can be bookmarked, sent, and left with Back.

import { signal } from "@preact/signals";

/** `run`, `table` and `row` count from 0. */
export type Route = Partial<Record<"view" | "run" | "table" | "form" | "row", string | undefined>>;

const fromUrl = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const route = signal(fromUrl());

addEventListener("hashchange", () => {
  route.value = fromUrl();
});

export function linkTo(to: Route): string {
  return `#${new URLSearchParams(Object.entries(to).filter((part): part is [string, string] => part[1] !== undefined))}`;
}

/** A link to another view of the same run. */
export function linkWithin(to: Route): string {
  return linkTo({ run: route.value.run, ...to });
}

let pendingWrite: number | undefined;

/** Changes a detail without adding to the history. */
export function amend(change: Route) {
  const changed = { ...route.value, ...change };
  route.value = changed;
  // Browsers refuse more than a few changes of address a second, which a held key would make.
  clearTimeout(pendingWrite);
  const before = location.hash;
  pendingWrite = setTimeout(() => {
    // A link that was followed meanwhile has changed the address, even if its event is yet to come.
    if (location.hash === before) history.replaceState(null, "", linkTo(route.value));
  }, 100);
}
