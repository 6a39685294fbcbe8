// The choices that change a run's figures, as flags do on the command line.

import type { Options } from "../engine/types";
import { type Choices, partsOf } from "./store";

export const ENERGY_NUMBERS = [
  "cpu_watts",
  "disk_speed",
  "disk_active_watts",
  "disk_idle_watts",
  "carbon_intensity",
  "pue",
] as const;

/** What a part of a run takes over from the whole, however it was split. */
const SHARED_EDITS: string[] = ["days", "timer", "disk", "no_model", ...ENERGY_NUMBERS];

export const EDITS = ["cores", "segments", ...SHARED_EDITS];

/** The choices that say what part a run has in a study. */
export const SIDES = ["new", "unused"];

export const isEdit = (key: string) => EDITS.includes(partsOf(key)[0]);

/** The core counts them in 32 bits. */
export const MOST_CORES = 2 ** 32 - 1;

function only(names: string[], choices: Choices): Choices {
  return Object.fromEntries(names.flatMap((name) => (choices[name] === undefined ? [] : [[name, choices[name]]])));
}

/** The edits among the choices about a run, always in the same order. */
export const editsIn = (choices: Choices) => only(EDITS, choices);

/** What a part takes over of the choices about the whole. Only a segment ran on all of its cores. */
export const choicesOfPart = (choices: Choices, isSegment: boolean) =>
  only([...(isSegment ? ["cores"] : []), ...SHARED_EDITS, ...SIDES], choices);

/** The arguments of the core's `edit`. */
export function argumentsOf(name: string, edits: Choices): [string, Options, string | undefined, string] {
  const figure = (field: string) => (edits[field] ? Number(edits[field]) : null);
  const numbers = Object.fromEntries(ENERGY_NUMBERS.map((field) => [field, figure(field)]));
  const options: Options = {
    cores: figure("cores"),
    simulated_days: figure("days"),
    region: edits.timer ?? null,
    model: { ...numbers, no_model: edits.no_model !== undefined },
  };
  return [name, options, edits.disk, edits.segments ?? ""];
}
