// Sorts a run's series into charts.

import { printable } from "sampler-web";
import type { Series } from "../../engine/summary";

/** More lines than there are colours could not be told apart. */
const MOST_LINES = 8;
const GROUPS = ["power", "cpu", "gpu", "memory", "disk", "network"];
/** The power of single devices comes after the use of CPUs and GPUs. */
const DEVICE_POWER = 3.5;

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
export function byQuantity(series: Numbered[], titleOf = quantityOf): [title: string, Numbered[]][] {
  const rank = ({ group, device }: Series) =>
    group === "power" && device !== null ? DEVICE_POWER : GROUPS.indexOf(group ?? "") + 1 || GROUPS.length + 1;
  const groups = new Map<string, Numbered[]>();
  for (const each of series.toSorted((a, b) => rank(a) - rank(b))) {
    const title = titleOf(each);
    if (!groups.get(title)?.push(each)) groups.set(title, [each]);
  }
  return [...groups];
}

function quantityOf({ group, device, name, unit }: Series): string {
  // A node's power has the same name as that of each of its sockets or GPUs.
  const apart = group === "power" && device !== null ? " by device" : "";
  return printable(`${name}${apart}${unit ? ` (${unit})` : ""}`);
}

/** The first eight digits of a GPU's UUID tell it from the others. */
export const shortDevice = (device: string | null) => device?.replace(/^((?:GPU|MIG)-[\da-f]{8})-[\da-f-]{27}$/, "$1");

export function chartsOf(series: Numbered[]): Chart[] {
  const isPart = (each: Series) => each.group === "power" && each.device === null;
  // The components of a node or two are best seen against each other.
  const together = series.filter(isPart).length <= MOST_LINES;
  const titleOf = (each: Series) => (together && isPart(each) ? "Power (W)" : quantityOf(each));
  return byQuantity(series, titleOf).map(([title, all]) => {
    const highest = new Set(all.toSorted((a, b) => (b.max ?? 0) - (a.max ?? 0)).slice(0, MOST_LINES));
    const shown = all.filter((each) => highest.has(each));
    const varies = (part: "name" | "host") => all.some((each) => each[part] !== all[0]?.[part]);
    const [names, hosts] = [varies("name"), varies("host")];
    const label = (each: Series) =>
      [hosts && each.host, names && each.name, shortDevice(each.device)].filter(Boolean).join(" ");
    const lines = shown.map((each) => ({
      index: each.index,
      label: printable(label(each) || (each.host ?? each.name)),
    }));
    return { title, unit: all[0]?.unit ?? "", lines, all: all.length };
  });
}
