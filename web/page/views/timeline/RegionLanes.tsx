// The regions of a trace, as lanes on the time axis. The core places their bands for the span in view.

import { useMemo, useRef } from "preact/hooks";
import { printable } from "sampler-web";
import { colourOf } from "../../charts/marks";
import type { Lane, Lanes } from "../../engine/types";
import { ask, type Run } from "../../state/runs";
import { type Palette, palette } from "../../state/theme";
import { Canvas } from "../../ui/Canvas";
import { Figure } from "../../ui/Figure";
import { clamp, useAnswer, useSize } from "../../ui/hooks";
import { type Pen, writeFitted } from "../../ui/paint";
import { AxisControls } from "./AxisControls";
import { type Axis, GUTTER } from "./axis";

const COLUMN_PIXELS = 2;
const LEVEL_HEIGHT = 28;
const RANK_HEIGHT = 16;
const GAP = 2;
const LOWEST_WITH_NAME = 12;
const NARROWEST_WITH_NAME = 28;
/** Each rank has a lane while less than this part of the run is in view. */
const ZOOMED = 0.75;

const HINT = "Point at a time to name its regions, and click one to zoom to it. Zoomed in, each rank has a lane.";

interface Props {
  run: Run;
  axis: Axis;
  host: string | undefined;
}

export function RegionLanes({ run, axis, host }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const { width } = useSize(holder);
  // A large trace takes the core longer than a frame, so while the axis moves the last bands are only stretched.
  const span = axis.settled.value;
  const columns = Math.round((width - GUTTER.left - GUTTER.right) / COLUMN_PIXELS);
  const isZoomed = span[1] - span[0] < (axis.whole[1] - axis.whole[0]) * ZOOMED;
  const all = useAnswer(
    () => (columns > 0 ? ask(run, "lanes", ...span, columns, isZoomed, host) : undefined),
    [run],
    [span, columns, host],
  );
  return (
    <div ref={holder}>
      {all?.map((lanes, at) => (
        <LanesFigure key={at} axis={axis} lanes={lanes} />
      ))}
    </div>
  );
}

interface Placed {
  lane: Lane;
  top: number;
  height: number;
}

function placed({ levels, ranks }: Lanes): Placed[] {
  const below = levels.length * (LEVEL_HEIGHT + GAP) + 3 * GAP;
  return [
    ...levels.map((lane, at) => ({ lane, top: at * (LEVEL_HEIGHT + GAP), height: LEVEL_HEIGHT })),
    ...ranks.map((lane, at) => ({ lane, top: below + at * (RANK_HEIGHT + GAP), height: RANK_HEIGHT })),
  ];
}

function LanesFigure({ axis, lanes }: { axis: Axis; lanes: Lanes }) {
  const span = axis.span.value;
  const rows = useMemo(() => placed(lanes), [lanes]);
  const nameOf = (index: number) => printable(lanes.names[index] ?? "");
  const draw = (pen: Pen, width: number, colours: Palette) => {
    const x = (time: number) => GUTTER.left + clamp(axis.fractionOf(time), 0, 1) * (width - GUTTER.left - GUTTER.right);
    pen.font = colours.font(11);
    for (const { lane, top, height } of rows) {
      pen.fillStyle = colours.muted;
      writeFitted(pen, lane.label, 0, top + height / 2, GUTTER.left - 6);
      for (const band of lane.bands) {
        const [left, right] = [Math.round(x(band.x[0])), Math.round(x(band.x[1]))];
        const [y, tall] = [top + band.y[0] * height, (band.y[1] - band.y[0]) * height];
        if (right === left) continue;
        pen.fillStyle = colourOf(band.mark, colours);
        pen.fillRect(left, y, right - left, tall);
        if (tall < LOWEST_WITH_NAME || right - left < NARROWEST_WITH_NAME) continue;
        pen.fillStyle = colours.ink;
        writeFitted(pen, nameOf(band.name), left + 3, y + tall / 2, right - left - 5);
      }
    }
  };
  // The cursor changes only the line of text.
  const picture = useMemo(() => {
    const last = rows.at(-1);
    return <Canvas label={`${lanes.title} over time`} height={last ? last.top + last.height : 0} draw={draw} />;
  }, [rows, span]);

  const zoomTo = (time: number, y: number) => {
    const row = rows.find(({ top, height }) => top <= y && y < top + height);
    const part = row ? (y - row.top) / row.height : 0;
    const band = row && bandsAt(row.lane, time).find((each) => each.y[0] <= part && part < each.y[1]);
    if (band) axis.show(band.x);
  };
  const cursor = axis.cursor.value;
  const atCursor = lanes.levels
    .map((lane) => (cursor === undefined ? [] : bandsAt(lane, cursor)).map((band) => nameOf(band.name)).join(", "))
    .filter((names) => names !== "");
  const legend = lanes.legend.map(({ label, mark }) => ({
    label: printable(label),
    colour: colourOf(mark, palette.value),
  }));
  return (
    <Figure title={lanes.title} legend={legend} note={lanes.note}>
      <div class="readout">
        <p aria-live="polite">{cursor === undefined ? HINT : atCursor.join(" › ") || "Outside any region"}</p>
      </div>
      <AxisControls axis={axis} label={lanes.title} onPick={zoomTo}>
        {picture}
      </AxisControls>
    </Figure>
  );
}

function bandsAt(lane: Lane, time: number) {
  const bands = lane.bands.filter((band) => band.x[0] <= time && time < band.x[1]);
  return bands.sort((a, b) => a.y[0] - b.y[0]);
}
