// The windows that the job marked, as lanes on the time axis.

import { printable, stopwatch } from "sampler-web";
import type { MarkedWindow } from "../../engine/types";
import { Canvas } from "../../ui/Canvas";
import { Figure } from "../../ui/Figure";
import { fillBox, writeFitted } from "../../ui/paint";
import { AxisControls } from "./AxisControls";
import { type Axis, GUTTER } from "./axis";

const LANE_HEIGHT = 20;
const TOP = 8;
const MOST_LANES = 12;

export function WindowLanes({ axis, windows }: { axis: Axis; windows: MarkedWindow[] }) {
  const lanes = windows.slice(0, MOST_LANES);
  const [from, to] = axis.span.value;
  const note =
    lanes.length < windows.length && `The first ${lanes.length} of ${windows.length} names. The table below has all.`;
  const zoomTo = (time: number, y: number) => {
    const occurrences = lanes[Math.floor((y - TOP) / LANE_HEIGHT)]?.occurrences;
    const picked = occurrences?.find(({ start, seconds }) => start <= time && time <= start + seconds);
    if (picked) axis.show([picked.start, picked.start + picked.seconds]);
  };
  return (
    <Figure title="Marked windows" legend={[]} note={note}>
      <AxisControls axis={axis} label="Marked windows" onPick={zoomTo}>
        {lanes.map(({ name }, lane) => (
          <span
            key={name}
            class="lane"
            title={printable(name)}
            style={{ top: `${TOP + lane * LANE_HEIGHT}px`, width: `${GUTTER.left}px`, height: `${LANE_HEIGHT}px` }}
          />
        ))}
        <Canvas
          label={`When ${lanes.map((lane) => printable(lane.name)).join(", ")} took place`}
          height={(lanes.length + 1) * LANE_HEIGHT + 2}
          draw={(pen, width, colours) => {
            const x = (time: number) =>
              GUTTER.left +
              ((Math.max(from, Math.min(to, time)) - from) / (to - from)) * (width - GUTTER.left - GUTTER.right);
            pen.font = colours.font(11);
            pen.fillStyle = colours.muted;
            const [first, last] = [stopwatch(from, (to - from) / 100, to), stopwatch(to, (to - from) / 100, to)];
            pen.fillText(first, x(from), lanes.length * LANE_HEIGHT + 14);
            pen.fillText(last, x(to) - pen.measureText(last).width, lanes.length * LANE_HEIGHT + 14);
            for (const [lane, { name, occurrences }] of lanes.entries()) {
              const y = TOP + lane * LANE_HEIGHT;
              pen.fillStyle = colours.ink;
              writeFitted(pen, printable(name), 0, y + LANE_HEIGHT / 2 - 2, GUTTER.left - 6);
              let painted = 0;
              for (const { start, seconds } of occurrences) {
                const [left, right] = [x(start), x(start + seconds)];
                if (start > to || start + seconds < from || right < painted) continue;
                const length = Math.max(1, right - left - 1);
                fillBox(pen, [left, y, length, LANE_HEIGHT - 5], `${colours.accent}80`);
                painted = left + length;
              }
            }
          }}
        />
      </AxisControls>
    </Figure>
  );
}
