// A row as the state has it: the names down to it, as JSON. A number after a name says which of that name it is, from 0.

import { ancestors, type Rows } from "./rows";

export function pathOf(rows: Rows, row: number): string {
  const path: (string | number)[] = [];
  for (const own of [...ancestors(rows, row)].reverse().concat(row)) {
    const [name, parent] = [rows.name(own), rows.parentOf(own)];
    let earlier = 0;
    for (let other = parent + 1; other < own; other++) {
      if (rows.parentOf(other) === parent && rows.name(other) === name) earlier++;
    }
    path.push(name, ...(earlier > 0 ? [earlier] : []));
  }
  return JSON.stringify(path);
}

function parse(path: string): unknown[] {
  try {
    return [JSON.parse(path)].flat();
  } catch {
    // It was typed into the URL as a plain name.
    return [path];
  }
}

/** The row with this path; or, as between the tree and the flat form, the one of its last name that takes most time. */
export function rowAt(rows: Rows, path: string | undefined): number | undefined {
  if (path === undefined) return undefined;
  const steps = parse(path);
  let found: number | undefined = -1;
  for (const [at, step] of steps.entries()) {
    const next = steps[at + 1];
    if (found === undefined || typeof step !== "string") continue;
    found = childNamed(rows, found, step, typeof next === "number" ? next : 0);
  }
  if (found !== undefined && found >= 0) return found;

  const name = steps.findLast((step) => typeof step === "string");
  let largest: number | undefined;
  for (let row = 0; row < rows.depth.length; row++) {
    if (rows.name(row) !== name) continue;
    if (largest === undefined || (rows.spent[row] ?? 0) > (rows.spent[largest] ?? 0)) largest = row;
  }
  return largest;
}

function childNamed(rows: Rows, parent: number, name: string, earlier: number): number | undefined {
  let left = earlier;
  for (let row = parent + 1; row < rows.depth.length; row++) {
    if (rows.parentOf(row) !== parent || rows.name(row) !== name) continue;
    if (left === 0) return row;
    left--;
  }
  return undefined;
}
