// Scrolling through millions of rows while only those in sight are in the document.

import type { RefObject } from "preact";
import { useState } from "preact/hooks";
import { clamp, useSize } from "../../ui/hooks";

/** As in regions.css. The heading is one row too. */
const ROW_HEIGHT = 28;
const SPARE_ROWS = 4;
/** Browsers cannot lay out much more than this, so a longer table scrolls by more than a pixel for a pixel. */
const MAX_HEIGHT = 8_000_000;

export function useWindowing(scroller: RefObject<HTMLElement | null>, rows: number) {
  const [scrolled, setScrolled] = useState(0);
  const viewHeight = Math.max(ROW_HEIGHT, useSize(scroller).height - ROW_HEIGHT);
  const height = Math.min(rows * ROW_HEIGHT, MAX_HEIGHT);
  const scrollRatio = height < MAX_HEIGHT ? 1 : (rows * ROW_HEIGHT - viewHeight) / (height - viewHeight);
  const top = clamp(scrolled, 0, Math.max(0, height - viewHeight));
  const first = Math.max(0, Math.floor((top * scrollRatio) / ROW_HEIGHT) - SPARE_ROWS);
  const page = Math.floor(viewHeight / ROW_HEIGHT);
  return {
    height,
    page,
    first,
    end: Math.min(rows, first + page + 2 + 2 * SPARE_ROWS),
    /** Where row `first` lies. */
    offset: top - top * scrollRatio + first * ROW_HEIGHT,
    onScroll: () => setScrolled(scroller.current?.scrollTop ?? 0),
    reveal(place: number) {
      const element = scroller.current;
      if (!element) return;
      const room = element.clientHeight - ROW_HEIGHT;
      const wanted = clamp(element.scrollTop * scrollRatio, (place + 1) * ROW_HEIGHT - room, place * ROW_HEIGHT);
      element.scrollTop = wanted / scrollRatio;
      setScrolled(element.scrollTop);
    },
  };
}
