// Lines and blocks between two axes.

import { useRef } from "preact/hooks";
import { printable, tickLabel } from "sampler-web";
import uPlot from "uplot";
import type { Axis, Block, Line, Plot } from "../engine/types";
import type { Palette } from "../state/theme";
import { useSize } from "../ui/hooks";
import type { Pen } from "../ui/paint";
import { axisStyle, usePlot } from "../ui/plot";
import { colourOf, drawWhisker, fillMark, hasDots, isDashed } from "./marks";

const HEIGHT = 250;
/** The least distance between ticks, in pixels. */
const TICK_SPACING = { x: 44, y: 24 };
const WHOLE_STEPS = Array.from({ length: 10 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
const LABEL_HEIGHT = 14;

export function PlotPanel({ plot }: { plot: Plot }) {
  const holder = useRef<HTMLDivElement>(null);
  const { width } = useSize(holder);
  usePlot(holder, (colours) => (width ? options(plot, width, colours) : undefined), [plot, width]);
  return (
    <div
      ref={holder}
      class="plot"
      role="img"
      aria-label={`${plot.y.label} against ${plot.x.label}. A table on this page has the figures.`}
      style={{ height: `${HEIGHT}px` }}
    />
  );
}

/** A value as uPlot holds it: in the unit of the axis's label, or as its logarithm. */
function scaled(axis: Axis, value: number): number {
  return axis.scale.kind === "logarithmic" ? Math.log2(value) : value / axis.divisor;
}

function options(plot: Plot, width: number, colours: Palette): uPlot.Options {
  const { x, y, lines } = plot;
  const columns = ({ points }: Line): uPlot.AlignedData => [
    points.map((point) => scaled(x, point.x)),
    points.map((point) => (point.y === null ? null : scaled(y, point.y))),
  ];
  const range = (axis: Axis) => (): uPlot.Range.MinMax => [scaled(axis, axis.min), scaled(axis, axis.max)];

  /** Runs `draw` in CSS pixels, with a function that places a pair of values. */
  const hook = (draw: (pen: Pen, place: Placer) => void) => (chart: uPlot) => {
    const place: Placer = (across, up) => [
      chart.valToPos(scaled(x, across), "x", true) / uPlot.pxRatio,
      chart.valToPos(scaled(y, up), "y", true) / uPlot.pxRatio,
    ];
    chart.ctx.save();
    chart.ctx.scale(uPlot.pxRatio, uPlot.pxRatio);
    draw(chart.ctx, place);
    chart.ctx.restore();
  };
  const drawBlocks = hook((pen, place) => {
    for (const block of plot.blocks) drawBlock(pen, place, block, colours);
  });
  const drawRanges = hook((pen, place) => {
    for (const { x, range } of lines.filter((line) => hasDots(line.mark)).flatMap((line) => line.points)) {
      if (range && range[0] < range[1]) drawWhisker(pen, place(x, range[0]), place(x, range[1]), colours);
    }
  });
  return {
    width,
    height: HEIGHT,
    padding: [14, 14, 0, 0],
    data: lines.length > 0 ? uPlot.join(lines.map(columns)) : [[]],
    scales: { x: { time: false, range: range(x) }, y: { range: range(y) } },
    axes: [
      { ...axisOptions(x, "x", colours), size: 26 },
      { ...axisOptions(y, "y", colours), size: 50 },
    ],
    series: [{}, ...lines.map((line) => seriesOptions(line, colours))],
    hooks: { drawAxes: [drawBlocks], draw: [drawRanges] },
  };
}

type Placer = (x: number, y: number) => [x: number, y: number];

function axisOptions({ label, scale }: Axis, key: "x" | "y", colours: Palette): uPlot.Axis {
  const shared = { ...axisStyle(colours), label, labelSize: 18, space: TICK_SPACING[key] };
  if (scale.kind !== "logarithmic") {
    const steps = scale.kind === "whole_numbers" ? { incrs: WHOLE_STEPS } : {};
    return { ...shared, ...steps, values: (_, ticks) => ticks.map((tick) => tickLabel(tick)) };
  }
  const spacedTicks = (chart: uPlot) => {
    const kept: number[] = [];
    for (const tick of scale.ticks.map(Math.log2)) {
      const last = kept.at(-1);
      const distance = last === undefined ? Infinity : Math.abs(chart.valToPos(tick, key) - chart.valToPos(last, key));
      if (distance >= TICK_SPACING[key]) kept.push(tick);
    }
    return kept;
  };
  return { ...shared, splits: spacedTicks, values: (_, ticks) => ticks.map((tick) => tickLabel(2 ** tick)) };
}

function seriesOptions({ mark }: Line, colours: Palette): uPlot.Series {
  const colour = colourOf(mark, colours);
  if (mark.style === "points")
    return { stroke: colour, paths: () => null, points: { show: true, size: 6, fill: colour } };
  return {
    stroke: colour,
    width: hasDots(mark) ? 2 : 1.25,
    dash: isDashed(mark) ? [5, 5] : [],
    points: { show: hasDots(mark), size: 7, fill: mark.style === "rings" ? colours.paper : colour },
  };
}

/** Writes as much of the block's label as fits in it. */
function drawBlock(pen: Pen, place: Placer, { x, y, mark, label }: Block, colours: Palette) {
  const [left, top] = place(x[0], y[1]);
  const [right, bottom] = place(x[1], y[0]);
  const [width, height] = [right - left, bottom - top];
  fillMark(pen, [left, top, Math.max(0.5, width - 1), Math.max(0.5, height - 1)], mark, colours);
  if (!label || height < LABEL_HEIGHT) return;

  pen.font = colours.font(12);
  const texts = [`${label.name}: ${label.detail}`, label.name].map((text) => printable(text));
  const fitting = texts.find((text) => pen.measureText(text).width < width - 4);
  pen.fillStyle = colours.ink;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  if (fitting) pen.fillText(fitting, left + width / 2, top + height / 2);
}
