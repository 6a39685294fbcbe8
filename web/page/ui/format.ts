// The core's wording of figures, with a dash for one that is unknown.

import * as core from "sampler-web";

export type Maybe = number | null | undefined;

export const UNKNOWN = "–";

export const isKnown = (value: Maybe): value is number => typeof value === "number" && !Number.isNaN(value);

const orUnknown = (word: (value: number) => string) => (value: Maybe) => (isKnown(value) ? word(value) : UNKNOWN);

export const count = orUnknown(core.count);
export const number = orUnknown(core.number);
export const duration = orUnknown(core.duration);
export const percent = orUnknown(core.percent);
export const wholePercent = orUnknown((share) => `${Math.round(share * 100)}%`);
export const joules = orUnknown((value) => core.quantity(value, "J"));
export const signed = orUnknown((value) => `${value > 0 ? "+" : ""}${core.number(value)}`);
export const change = orUnknown((share) => {
  const size = core.percent(Math.abs(share));
  return size === core.percent(0) ? size : `${share > 0 ? "+" : "-"}${size}`;
});
/** A count if it is whole, as samples and days mostly are. */
export const amount = orUnknown((value) =>
  Number.isInteger(value) && value >= 0 ? core.count(value) : core.number(value),
);

export function reading(value: Maybe, unit: string): string {
  if (!isKnown(value)) return UNKNOWN;
  if (unit === "%") return `${core.number(value)}%`;
  return core.quantity(value, unit.replace(/^1\//, "/")).trim();
}

/** A round figure, without the zeros that would show a measured one's precision. */
export const tick = (text: string) => text.replace(/(\.\d*?)0+(?!\d)/, "$1").replace(/\.(?!\d)/, "");

/** Elapsed time as on a stopwatch, fine enough to tell apart times that are `step` seconds from each other.
 * Times that stand together give the same `latest`, so that all are plain seconds or none is. */
export function clock(seconds: number, step: number, latest: number): string {
  const decimals = Math.min(6, Math.max(0, Math.ceil(-Math.log10(step) - 1e-9)));
  const size = Number(Math.abs(seconds).toFixed(decimals));
  const sign = seconds < 0 && size > 0 ? "-" : "";
  if (latest < 120) return `${sign}${size.toFixed(decimals)} s`;
  const two = (value: number, digits = 0) => value.toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  const [hours, minutes] = [Math.floor(size / 3600), Math.floor(size / 60) % 60];
  return `${sign}${latest >= 3600 || hours ? `${hours}:${two(minutes)}` : minutes}:${two(size % 60, decimals)}`;
}

/** Below these a balance is marked as poor, and as bad, as in the terminal. */
export const POOR_BALANCE = { caution: 0.9, bad: 0.7 };

export function balanceTone(balance: Maybe) {
  if (!isKnown(balance) || balance >= POOR_BALANCE.caution) return undefined;
  return balance < POOR_BALANCE.bad ? "bad" : "caution";
}

export function greatest(values: ArrayLike<Maybe>): number {
  let most = 0;
  for (let at = 0; at < values.length; at++) most = Math.max(most, values[at] || 0);
  return most;
}
