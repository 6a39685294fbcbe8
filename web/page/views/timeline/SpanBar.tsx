// What is in view or being dragged over, with its energy, and buttons to move it.

import { printable, stopwatch } from "sampler-web";
import type { Energy } from "../../engine/types";
import { ask, type Run } from "../../state/runs";
import { duration } from "../../ui/format";
import { useAnswer } from "../../ui/hooks";
import { Icon } from "../../ui/Icon";
import type { Axis } from "./axis";

interface Props {
  run: Run;
  energy: Energy | null;
  axis: Axis;
  /** The one whose energy is wanted, if not all. */
  host: string | undefined;
  device: string | undefined;
}

export function SpanBar({ run, energy, axis, host, device }: Props) {
  // Energy over many nodes takes a while to add up, and the charts wait on the same Worker.
  const wanted = axis.dragged.value ?? axis.settled.value;
  // A job goes on a little after its last reading.
  const end = wanted[1] === axis.whole[1] ? Number.POSITIVE_INFINITY : wanted[1];
  // The span is shown with its answer, so the two always belong together.
  const { span, used } = useAnswer(
    async () => ({ span: wanted, used: energy && (await ask(run, "energy", wanted[0], end, host, device)) }),
    [axis, host, device],
    [wanted],
  ) ?? { span: wanted };
  const step = (span[1] - span[0]) / 100;
  return (
    <div class="spanbar">
      <div role="status" aria-label="Span in view">
        <p>
          <b>{duration(span[1] - span[0])}</b>
          <span class="note">
            {stopwatch(span[0], step, span[1])} to {stopwatch(span[1], step, span[1])}
          </span>
        </p>
        {used && (
          <p>
            <b>{used.value}</b>
            <span class="note">{printable(used.note ?? "")}</span>
          </p>
        )}
      </div>
      <div class="row">
        <CursorTime axis={axis} />
        <button type="button" class="small" aria-label="Zoom out" onClick={() => axis.zoom(2)}>
          <Icon name="less" />
        </button>
        <button type="button" class="small" aria-label="Zoom in" onClick={() => axis.zoom(0.5)}>
          <Icon name="add" />
        </button>
        <button type="button" class="small" disabled={axis.settled.value === axis.whole} onClick={() => axis.reset()}>
          Whole run
        </button>
      </div>
    </div>
  );
}

function CursorTime({ axis }: { axis: Axis }) {
  const time = axis.cursor.value;
  return (
    <span class={time === undefined ? "note minor" : "note"}>
      {time === undefined
        ? "Drag over a chart to zoom"
        : `at ${stopwatch(time, axis.length / 1000, axis.span.value[1])}`}
    </span>
  );
}
