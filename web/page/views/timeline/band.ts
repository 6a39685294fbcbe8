// Readings too dense to be a line. Stroking a line that doubles back in every column of pixels takes a browser far
// longer than a frame, and looks the same as the band that it covers.

import uPlot from "uplot";

/** A line that travels this many times its chart's width is drawn as a band. */
const DENSE_TRAVEL = 6;
/** The core gives three places for each bucket of readings. */
const PLACES = 3;

const line = uPlot.paths.linear?.();

export const lineOrBand =
  (colour: string): uPlot.Series.PathBuilder =>
  (plot, series, first, last) => {
    const { ctx, bbox, scales } = plot;
    const values = plot.data[series] ?? [];
    const [bottom, top] = [scales.y?.min ?? 0, scales.y?.max ?? 1];
    const pixels = bbox.height / (top - bottom);

    let travel = 0;
    for (let at = 1; at < values.length; at++) {
      travel += Math.abs((values[at] ?? Number.NaN) - (values[at - 1] ?? Number.NaN)) * pixels || 0;
    }
    if (travel < DENSE_TRAVEL * bbox.width) return line?.(plot, series, first, last) ?? null;

    const edge = (at: number) => Math.round(bbox.left + (at / values.length) * bbox.width);
    ctx.save();
    ctx.fillStyle = colour;
    ctx.globalAlpha = 0.75;
    for (let start = 0; start < values.length; start += PLACES) {
      let [least, most] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
      // The place before joins this column to the last.
      for (let at = start - (values[start] == null ? 0 : 1); at < start + PLACES; at++) {
        least = Math.min(least, values[at] ?? least);
        most = Math.max(most, values[at] ?? most);
      }
      if (least > most) continue;
      const y = Math.round(bbox.top + (top - most) * pixels - uPlot.pxRatio / 2);
      ctx.fillRect(
        edge(start),
        y,
        edge(start + PLACES) - edge(start),
        Math.round((most - least) * pixels + uPlot.pxRatio),
      );
    }
    ctx.restore();
    return null;
  };
