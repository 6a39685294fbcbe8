import { useRef } from "preact/hooks";
import type uPlot from "uplot";
import { type Palette, palette } from "../../state/theme";
import { Figure } from "../../ui/Figure";
import { count } from "../../ui/format";
import { useSize } from "../../ui/hooks";
import { axisStyle, usePlot } from "../../ui/plot";

const HEIGHT = 230;
const LABEL_ROOM = 44;

interface Props {
  title: string;
  cores: number[];
  values: (number | null)[];
  /** A dashed line to judge the values by. */
  guide?: [label: string, values: (number | null)[]];
  word(value: number): string;
}

/** A figure against core counts. They mostly double, so the axis is logarithmic. */
export function CoresChart({ title, cores, values, guide, word }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const { width } = useSize(holder);
  const options = (colours: Palette): uPlot.Options => ({
    width,
    height: HEIGHT,
    padding: [14, 14, 0, 0],
    data: [cores.map(Math.log2), values, guide?.[1] ?? cores.map(() => null)],
    scales: {
      x: { time: false, range: (_, least, most) => [least - (most - least) * 0.04, most + (most - least) * 0.04] },
      y: { range: (_, __, most) => [0, most * 1.08 || 1] },
    },
    axes: [
      {
        ...axisStyle(colours),
        size: 26,
        label: "Cores",
        labelSize: 18,
        splits: (plot) => spaced(cores.map(Math.log2), (at) => plot.valToPos(at, "x")),
        values: (_, places) => places.map((at) => count(Math.round(2 ** at))),
      },
      { ...axisStyle(colours), size: 54, values: (_, levels) => levels.map((level) => word(level)) },
    ],
    series: [
      {},
      { stroke: colours.accent, width: 2, points: { show: true, size: 7, fill: colours.accent } },
      { stroke: colours.muted, width: 1.25, dash: [5, 5], points: { show: false } },
    ],
  });
  usePlot(holder, (colours) => (width ? options(colours) : undefined), [width, JSON.stringify([cores, values, guide])]);
  const { accent, muted } = palette.value;
  const legend = guide
    ? [
        { label: "These runs", colour: accent },
        { label: guide[0], colour: muted, dashed: true },
      ]
    : [];
  return (
    <Figure title={title} legend={legend}>
      <div
        ref={holder}
        class="plot"
        role="img"
        aria-label={`${title} by core count. The table below has the figures.`}
        style={{ height: `${HEIGHT}px` }}
      />
    </Figure>
  );
}

/** The places whose labels have room. */
function spaced(places: number[], pixelOf: (place: number) => number): number[] {
  const kept: number[] = [];
  for (const place of places) {
    const last = kept.at(-1);
    if (last === undefined || pixelOf(place) - pixelOf(last) >= LABEL_ROOM) kept.push(place);
  }
  return kept;
}
