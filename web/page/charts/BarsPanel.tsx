// Horizontal bars, each with its figure after it.

import { printable } from "sampler-web";
import type { Bar, Bars } from "../engine/types";
import type { Palette } from "../state/theme";
import { Canvas } from "../ui/Canvas";
import { greatest } from "../ui/format";
import { type Pen, writeFitted } from "../ui/paint";
import { drawWhisker, fillMark } from "./marks";

/** Longer names go above their bars, since a column of them would leave a narrow page no room. */
const LONGEST_NAME_BESIDE = 16;
const NAME_HEIGHT = 17;
const GROUP_GAP = 8;
const TEXT_GAP = 6;
const TOP = 10;
const AXIS_LABEL_HEIGHT = 16;
/** The bars keep at least this part of the width, however long their texts are. */
const LEAST_BAR_ROOM = 0.35;

export function BarsPanel({ bars: { axis, groups } }: { bars: Bars }) {
  const namesBeside = groups.every(({ name }) => name.length <= LONGEST_NAME_BESIDE);
  const barsInGroup = greatest(groups.map((group) => group.bars.length));
  const thickness = barsInGroup > 1 ? 11 : 18;
  const barsHeight = barsInGroup * (thickness + 1);
  const groupHeight = (namesBeside ? 0 : NAME_HEIGHT) + barsHeight + GROUP_GAP;

  const draw = (pen: Pen, width: number, colours: Palette) => {
    const textWidth = (text: string) => pen.measureText(printable(text)).width;
    const left = namesBeside ? greatest(groups.map(({ name }) => textWidth(name))) + 12 : 0;
    pen.font = colours.font(11);
    // The axis is as long as lets every bar's text end within the picture.
    let length = width - left;
    for (const bar of groups.flatMap((group) => group.bars)) {
      const room = width - left - TEXT_GAP - textWidth(bar.text) - 1;
      if (endOf(bar) > 0) length = Math.min(length, (room * axis.max) / endOf(bar));
    }
    length = Math.max(length, width * LEAST_BAR_ROOM);
    const x = (value: number) => left + (value / axis.max) * length;

    const drawBar = (bar: Bar, top: number) => {
      const middle = top + thickness / 2;
      let start = 0;
      for (const part of bar.parts.filter((each) => each.length > 0)) {
        const end = start + part.length;
        fillMark(pen, [x(start), top, Math.max(1, x(end) - x(start)), thickness], part.mark, colours);
        start = end;
      }
      if (bar.range) drawWhisker(pen, [x(bar.range[0]), middle], [x(bar.range[1]), middle], colours);
      const textStart = x(endOf(bar)) + (bar.parts.length > 0 ? TEXT_GAP : 0);
      pen.font = colours.font(11);
      pen.fillStyle = bar.parts.length > 0 ? colours.ink : colours.muted;
      writeFitted(pen, printable(bar.text), textStart, middle + 0.5, width - textStart);
    };
    for (const [index, { name, bars }] of groups.entries()) {
      const top = TOP + index * groupHeight;
      pen.font = colours.font(12);
      pen.fillStyle = colours.ink;
      writeFitted(pen, printable(name), 0, top + (namesBeside ? barsHeight : NAME_HEIGHT) / 2, width);
      const barsTop = namesBeside ? top : top + NAME_HEIGHT;
      for (const [place, bar] of bars.entries()) drawBar(bar, barsTop + place * (thickness + 1));
    }
    pen.fillStyle = colours.muted;
    pen.fillText(axis.label, left, TOP + groups.length * groupHeight + AXIS_LABEL_HEIGHT / 2 - 2);
  };
  const inWords = groups.map(({ name, bars }) => `${name}: ${bars.map((bar) => bar.text).join(" then ")}`);
  const height = TOP + groups.length * groupHeight + AXIS_LABEL_HEIGHT;
  return <Canvas label={printable(inWords.join("; "))} height={height} draw={draw} />;
}

/** Where a bar's parts or its whisker end, whichever is further. */
function endOf({ parts, range }: Bar): number {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  return Math.max(length, range?.[1] ?? 0);
}
