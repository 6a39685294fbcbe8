// The core's wording of figures, with a dash for one that is unknown.

import * as core from "sampler-web";
import type { RegionFigure } from "../engine/types";

export type Maybe = number | null | undefined;

export const UNKNOWN = "–";

export const isKnown = (value: Maybe): value is number => typeof value === "number" && !Number.isNaN(value);

const orUnknown = (word: (value: number) => string) => (value: Maybe) => (isKnown(value) ? word(value) : UNKNOWN);

export const count = orUnknown(core.count);
export const number = orUnknown(core.number);
export const duration = orUnknown(core.duration);
export const percent = orUnknown(core.percent);
export const wholePercent = orUnknown(core.wholePercent);

export const figureText = (figure: RegionFigure, value: Maybe, unit: string, purity?: number) =>
  isKnown(value) ? core.regionFigure(figure, value, unit, purity) : UNKNOWN;
export const reading = (value: Maybe, unit: string) => (isKnown(value) ? core.reading(value, unit) : UNKNOWN);

export function greatest(values: ArrayLike<Maybe>): number {
  let most = 0;
  for (let at = 0; at < values.length; at++) most = Math.max(most, values[at] || 0);
  return most;
}
