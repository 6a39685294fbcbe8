// Sorts a run's series into charts.

import { printable } from "sampler-web";
import type { Series } from "../../engine/summary";
import { inOrder, shortDevice, titleOf } from "./names";

/** More lines than there are colours could not be told apart. */
const MOST_LINES = 8;

export type Numbered = Series & { index: number };

export interface Chart {
  title: string;
  unit: string;
  lines: { index: number; label: string }[];
  /** How many series it would have without the limit. */
  all: number;
}

export const numbered = (series: Series[]): Numbered[] =>
  series.map((each, index) => ({ ...each, index })).filter((each) => each.samples > 0);

export const distinct = <T>(values: (T | null)[]) => [...new Set(values)].filter((value) => value !== null);

/** Series by quantity, power first. */
export function byQuantity(series: Numbered[], quantityOf = titleOf): [title: string, Numbered[]][] {
  const groups = new Map<string, Numbered[]>();
  for (const each of inOrder(series)) {
    const title = quantityOf(each);
    if (!groups.get(title)?.push(each)) groups.set(title, [each]);
  }
  return [...groups];
}

export function chartsOf(series: Numbered[]): Chart[] {
  const isPart = (each: Series) => each.group === "power" && each.device === null;
  // The components of a node or two are best seen against each other.
  const together = series.filter(isPart).length <= MOST_LINES;
  const quantityOf = (each: Series) => (together && isPart(each) ? "Power" : titleOf(each));
  return byQuantity(series, quantityOf).map(([title, all]) => {
    const highest = new Set(all.toSorted((a, b) => (b.max ?? 0) - (a.max ?? 0)).slice(0, MOST_LINES));
    const shown = all.filter((each) => highest.has(each));
    const varies = (part: "name" | "host") => all.some((each) => each[part] !== all[0]?.[part]);
    const [names, hosts] = [varies("name"), varies("host")];
    const label = (each: Series) =>
      [hosts && each.host, names && titleOf(each).replace(" power", ""), shortDevice(each.device)]
        .filter(Boolean)
        .join(" ");
    const lines = shown.map((each) => ({
      index: each.index,
      label: printable(label(each) || (title === "Power" ? titleOf(each) : (each.host ?? each.name))),
    }));
    return { title, unit: all[0]?.unit ?? "", lines, all: all.length };
  });
}
