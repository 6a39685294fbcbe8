// Bars that sit in a table's cells. The figures beside them say the same in words.

import { isKnown, type Maybe } from "./format";
import { clamp } from "./hooks";

const along = (value: number, scale: number) => `${clamp((value / scale) * 100 || 0, 0, 100)}%`;

interface Props {
  value: Maybe;
  min?: Maybe;
  max?: Maybe;
  /** The value that fills the cell. */
  scale: number;
  tone?: string | undefined;
}

/** A bar up to `value`, with a whisker from `min` to `max`. */
export function Bar({ value, min, max, scale, tone }: Props) {
  return (
    <span class={`track ${tone ?? ""}`} aria-hidden="true">
      {isKnown(value) && value > 0 && <span class="fill" style={{ width: along(value, scale) }} />}
      {isKnown(min) && isKnown(max) && min < max && (
        <span class="whisker" style={{ left: along(min, scale), width: along(max - min, scale) }} />
      )}
    </span>
  );
}
