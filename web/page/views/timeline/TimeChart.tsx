// One track of the timeline. It asks the core for as many points of the span in view as it has room for.

import { useLayoutEffect, useRef } from "preact/hooks";
import { printable, roundReading, stopwatch } from "sampler-web";
import type uPlot from "uplot";
import { colourOf, hasDots, isDashed } from "../../charts/marks";
import type { MarkedWindow, Track } from "../../engine/types";
import { ask, type Run } from "../../state/runs";
import { type Palette, palette } from "../../state/theme";
import { Figure } from "../../ui/Figure";
import { reading } from "../../ui/format";
import { useAnswer, useSize, useVisible } from "../../ui/hooks";
import { axisStyle, usePlot } from "../../ui/plot";
import { AxisControls } from "./AxisControls";
import { type Axis, GUTTER } from "./axis";
import { lineOrBand } from "./band";

const HEIGHT = 150;
const BUCKET_PIXELS = 2;
const CURSOR_REACH = 0.01;
/** Steps between ticks that are round on a clock. */
const STEPS = [
  ...[1e-4, 1e-3, 0.01, 0.1].flatMap((step) => [step, 2 * step, 5 * step]),
  ...[1, 60].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((step) => step * unit)),
  ...[1, 2, 3, 6, 12, 24, 48, 120, 240, 480, 1200, 2400, 12_000, 120_000].map((hours) => hours * 3600),
];

interface Props {
  run: Run;
  axis: Axis;
  track: Track;
  /** The window to shade behind the lines. */
  shaded: MarkedWindow | undefined;
}

export function TimeChart({ run, axis, track, shaded }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const visible = useVisible(holder);
  const { width } = useSize(holder);
  const indices = track.lines.map((line) => line.series);
  const span = (visible ? axis.span : axis.settled).value;
  const cursor = visible ? axis.cursor.value : undefined;

  const buckets = Math.max(1, Math.round((width - GUTTER.left - GUTTER.right) / BUCKET_PIXELS));
  const drawn = useAnswer(
    async () => width > 0 && { span, lines: await ask(run, "lines", indices, ...span, buckets) },
    [track],
    [span, buckets],
  );
  const values = useAnswer(
    () => (cursor === undefined ? undefined : ask(run, "near", indices, cursor, axis.length * CURSOR_REACH)),
    [track],
    [cursor],
  );
  const plot = usePlot(holder, (colours) => (width ? options(track, shaded, width, colours) : undefined), [
    track,
    shaded,
    width,
  ]);
  useLayoutEffect(() => {
    if (!plot || !drawn) return;
    plot.batch(() => {
      plot.setData(columnsOf(drawn.lines, indices.length + 1), false);
      plot.setScale("x", { min: drawn.span[0], max: drawn.span[1] });
    });
  }, [plot, drawn]);

  const title = printable(track.title);
  const colours = palette.value;
  const legend = track.lines.map(({ label, mark }, at) => ({
    label: printable(label),
    colour: colourOf(mark, colours),
    dashed: isDashed(mark),
    value: values ? reading(values[at], track.unit) : "",
  }));
  const shading = shaded ? [{ label: `During ${printable(shaded.name)}`, colour: colours.rule }] : [];
  return (
    <Figure title={title} legend={[...legend, ...shading]} note={track.note}>
      <AxisControls axis={axis} label={title}>
        <div ref={holder} class="plot" style={{ height: `${HEIGHT}px` }} />
      </AxisControls>
    </Figure>
  );
}

/** uPlot takes null for a gap, which a typed array cannot hold. */
function columnsOf(lines: Float64Array, count: number) {
  const length = lines.length / count;
  const column = (at: number) => lines.subarray(at * length, (at + 1) * length);
  const withGaps = (values: Float64Array) =>
    values.some(Number.isNaN) ? Array.from(values, (value) => (Number.isNaN(value) ? null : value)) : values;
  return Array.from({ length: count }, (_, at) => withGaps(column(at))) as uPlot.AlignedData;
}

function options(track: Track, shaded: MarkedWindow | undefined, width: number, colours: Palette): uPlot.Options {
  const style = axisStyle(colours);
  const shade = (plot: uPlot) => {
    const { left, top, width, height } = plot.bbox;
    plot.ctx.fillStyle = colours.wash;
    for (const { start, seconds } of shaded?.occurrences ?? []) {
      const from = Math.max(left, plot.valToPos(start, "x", true));
      const to = Math.min(left + width, plot.valToPos(start + seconds, "x", true));
      if (to - from > 1) plot.ctx.fillRect(from, top, to - from - 1, height);
    }
  };
  // An axis of amounts starts at zero, or small changes would look large.
  const range: uPlot.Range.Function = (_, least, most) => [
    Math.min(0, least ?? 0) * 1.05,
    Math.max(0, most ?? 0) * 1.05 || 1,
  ];
  return {
    width,
    height: HEIGHT,
    padding: [8, GUTTER.right, 0, 0],
    scales: { x: { time: false, auto: false }, y: { range } },
    axes: [
      {
        ...style,
        size: 24,
        space: 80,
        incrs: STEPS,
        grid: { show: false },
        values: (_plot, times, _axis, _space, step) => times.map((time) => stopwatch(time, step, times.at(-1) ?? 0)),
      },
      {
        ...style,
        size: GUTTER.left,
        space: 28,
        values: (_, levels) => levels.map((level) => roundReading(level, track.unit)),
      },
    ],
    series: [
      {},
      ...track.lines.map(
        ({ mark }): uPlot.Series => ({
          stroke: colourOf(mark, colours),
          width: 1.5,
          dash: isDashed(mark) ? [5, 5] : [],
          cap: "round",
          pxAlign: 0,
          paths: lineOrBand(colourOf(mark, colours)),
          points: { show: hasDots(mark), size: 7, fill: colourOf(mark, colours) },
        }),
      ),
    ],
    hooks: { drawClear: [shade] },
  };
}
