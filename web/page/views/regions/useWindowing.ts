// Scrolling through millions of rows while only those in sight are in the document.

import type { RefObject } from "preact";
import { useState } from "preact/hooks";
import { clamp, useSize } from "../../ui/hooks";

/** As in regions.css. The heading is one row too. */
const ROW_HEIGHT = 28;
const SPARE_ROWS = 4;
/** Browsers cannot lay out much more than this, so a longer table scrolls by more than a pixel for a pixel. */
const TALLEST = 8_000_000;

export function useWindowing(scroller: RefObject<HTMLElement | null>, rows: number) {
  const [scrolled, setScrolled] = useState(0);
  const sight = Math.max(ROW_HEIGHT, useSize(scroller).height - ROW_HEIGHT);
  const height = Math.min(rows * ROW_HEIGHT, TALLEST);
  const pace = height < TALLEST ? 1 : (rows * ROW_HEIGHT - sight) / (height - sight);
  const top = clamp(scrolled, 0, Math.max(0, height - sight));
  const first = Math.max(0, Math.floor((top * pace) / ROW_HEIGHT) - SPARE_ROWS);
  const page = Math.floor(sight / ROW_HEIGHT);
  return {
    height,
    page,
    first,
    end: Math.min(rows, first + page + 2 + 2 * SPARE_ROWS),
    /** Where row `first` lies. */
    offset: top - top * pace + first * ROW_HEIGHT,
    onScroll: () => setScrolled(scroller.current?.scrollTop ?? 0),
    reveal(place: number) {
      const element = scroller.current;
      if (!element) return;
      const room = element.clientHeight - ROW_HEIGHT;
      const wanted = clamp(element.scrollTop * pace, (place + 1) * ROW_HEIGHT - room, place * ROW_HEIGHT);
      element.scrollTop = wanted / pace;
      setScrolled(element.scrollTop);
    },
  };
}
