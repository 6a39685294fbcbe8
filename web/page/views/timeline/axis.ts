// The time axis that every chart of a timeline shares: the span in view, the cursor, and a drag under way.

import { signal } from "@preact/signals";
import { clamp } from "../../ui/hooks";

/** Room at a chart's sides, in pixels. It is the same for all, so that their times line up. */
export const GUTTER = { left: 72, right: 20 };
/** No sampler reads more often. */
const SHORTEST_SPAN = 1e-3;
const SETTLING_MS = 200;

/** Seconds from the run's origin. */
export type Span = [from: number, to: number];

export class Axis {
  readonly whole: Span;
  readonly span;
  /** `span` once it has stopped moving, which is soon enough for charts that are out of sight. */
  readonly settled;
  readonly cursor = signal<number>();
  readonly dragged = signal<Span>();
  readonly #onSettle;
  #settling: number | undefined;

  /** `onSettle` is told of the span in view, or of none if that is the whole. */
  constructor([from, to]: Span, onSettle: (span: Span | undefined) => void) {
    this.#onSettle = onSettle;
    this.whole = [from, Math.max(to, from + SHORTEST_SPAN)];
    this.span = signal(this.whole);
    this.settled = signal(this.whole);
  }

  get length() {
    return this.span.value[1] - this.span.value[0];
  }

  /** The time at this fraction of the way across. */
  timeAt(fraction: number) {
    return this.span.value[0] + fraction * this.length;
  }

  fractionOf(time: number) {
    return (time - this.span.value[0]) / this.length;
  }

  /** Shows a span that the state already has. */
  restore(span: Span | undefined) {
    clearTimeout(this.#settling);
    const [shown, wanted] = [this.span.peek(), this.#fitted(span ?? this.whole)];
    if (shown[0] !== wanted[0] || shown[1] !== wanted[1]) this.span.value = wanted;
    this.settled.value = this.span.peek();
  }

  #fitted([from, to]: Span): Span {
    const [first, last] = this.whole;
    const length = Math.max(to - from, SHORTEST_SPAN);
    const start = clamp(from, first, last - length);
    // The state keeps a span to the microsecond.
    const rounded = (time: number) => Math.round(time * 1e6) / 1e6;
    return length >= last - first ? this.whole : [rounded(start), Math.min(last, rounded(start + length))];
  }

  show(span: Span) {
    this.span.value = this.#fitted(span);
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.settle(), SETTLING_MS);
  }

  /** Ends a move at once, as when the view is left. */
  settle() {
    clearTimeout(this.#settling);
    const span = this.span.peek();
    if (this.settled.peek() === span) return;
    this.settled.value = span;
    this.#onSettle(span === this.whole ? undefined : span);
  }

  /** Moves one end of the span in view to the cursor. */
  cutAtCursor(end: "start" | "end") {
    const [[from, to], cursor] = [this.span.value, this.cursor.value];
    if (cursor !== undefined) this.show(end === "start" ? [cursor, to] : [from, cursor]);
  }

  pan(fraction: number) {
    this.show([this.timeAt(fraction), this.timeAt(1 + fraction)]);
  }

  /** Multiplies the length in view, keeping still the cursor's time or else the middle. */
  zoom(factor: number) {
    const still = clamp(this.fractionOf(this.cursor.value ?? this.timeAt(0.5)), 0, 1);
    const scale = Math.max(factor, SHORTEST_SPAN / this.length);
    this.show([this.timeAt(still * (1 - scale)), this.timeAt(still + (1 - still) * scale)]);
  }

  reset() {
    this.show(this.whole);
  }

  moveCursor(fraction: number) {
    const from = this.cursor.value === undefined ? 0.5 - fraction : this.fractionOf(this.cursor.value);
    this.cursor.value = this.timeAt(clamp(from + fraction, 0, 1));
  }
}
