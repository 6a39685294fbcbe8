// uPlot in the page's colours.

import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import uPlot from "uplot";
import { type Palette, palette } from "../state/theme";

export function axisStyle(colours: Palette): uPlot.Axis {
  return {
    stroke: colours.muted,
    font: colours.font(11),
    labelFont: colours.font(12),
    grid: { stroke: colours.rule, width: 1 },
    ticks: { show: false },
  };
}

/** A plot inside `holder`, made anew when the theme or `inputs` change. There is none while `options` gives none. */
export function usePlot(
  holder: RefObject<HTMLElement | null>,
  options: (colours: Palette) => uPlot.Options | undefined,
  inputs: unknown[],
) {
  const [plot, setPlot] = useState<uPlot>();
  const colours = palette.value;
  useLayoutEffect(() => {
    const own = options(colours);
    // The page has its own legend and cursor, which the keyboard and a finger can use too.
    const made =
      own && holder.current
        ? new uPlot({ ...own, legend: { show: false }, cursor: { show: false } }, own.data, holder.current)
        : undefined;
    setPlot(made);
    return () => made?.destroy();
  }, [colours, ...inputs]);
  return plot;
}
