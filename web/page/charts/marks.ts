// The core's marks in the page's colours.

import type { Colour, Mark } from "../engine/types";
import type { Palette } from "../state/theme";
import { type Box, fillBox, type Pen } from "../ui/paint";

/** Added to a `#rrggbb` colour, this lets the paper show through enough to write on. */
const PALE_ALPHA = "66";
/** The windows take the colours that follow those of CPU, DRAM and GPU. */
const FIRST_WINDOW_COLOUR = 3;
const CAP_LENGTH = 6;

function fullColour(colour: Colour, colours: Palette): string {
  if (typeof colour === "object") {
    return colours.series("series" in colour ? colour.series : FIRST_WINDOW_COLOUR + colour.window);
  }
  return {
    main: colours.accent,
    secondary: colours.accent,
    neutral: colours.edge,
    guide: colours.muted,
    ink: colours.ink,
    highlight: colours.caution,
    bad: colours.bad,
    good: colours.series(3),
    new: colours.series(2),
  }[colour];
}

export function colourOf({ style, colour }: Mark, colours: Palette): string {
  const isPale = style === "pale" || colour === "secondary";
  return fullColour(colour, colours) + (isPale ? PALE_ALPHA : "");
}

export const isDashed = ({ style }: Mark) => style === "dashed" || style === "rings";

export const hasDots = ({ style }: Mark) => style === "dots" || style === "rings";

export function fillMark(pen: Pen, box: Box, mark: Mark, colours: Palette) {
  fillBox(pen, box, colourOf(mark, colours), mark.style === "hatched" ? colours.paper : undefined);
}

type Place = [x: number, y: number];

/** A horizontal or vertical line with a cap at each end. */
export function drawWhisker(pen: Pen, from: Place, to: Place, colours: Palette) {
  const [dx, dy] = from[1] === to[1] ? [0, CAP_LENGTH / 2] : [CAP_LENGTH / 2, 0];
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  for (const [x, y] of [from, to]) {
    pen.moveTo(x - dx, y - dy);
    pen.lineTo(x + dx, y + dy);
  }
  pen.strokeStyle = colours.ink;
  pen.lineWidth = 1;
  pen.setLineDash([]);
  pen.stroke();
}
