// Lies over a chart to show the shared cursor, and to turn the pointer and the keys into moves of the axis.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { clamp, onKeys } from "../../ui/hooks";
import { type Axis, GUTTER } from "./axis";

/** A shorter drag, in pixels, is a click. */
const LEAST_DRAG = 5;
const PAN = 0.1;
const ZOOM = 1.5;
const CURSOR_STEP = 0.01;

export const KEYS =
  "Arrow keys pan, plus and minus zoom, 0 shows everything, comma and full stop move the cursor, and [ and ] start and end the span there.";

interface Props {
  axis: Axis;
  label: string;
  /** Called for a click that is no drag, with its time and its distance from the top in pixels. */
  onPick?(time: number, y: number): void;
  children: ComponentChildren;
}

export function AxisControls({ axis, label, onPick, children }: Props) {
  const press = useRef<{ x: number; time: number; pans: boolean }>(undefined);
  const boxOf = (event: Event) => (event.currentTarget as HTMLElement).getBoundingClientRect();
  const fractionOf = (event: MouseEvent) => clamp((event.clientX - boxOf(event).left) / boxOf(event).width, 0, 1);

  const down = (event: PointerEvent) => {
    if (event.button > 1) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    axis.cursor.value = axis.timeAt(fractionOf(event));
    press.current = { x: event.clientX, time: axis.cursor.value, pans: event.shiftKey || event.button === 1 };
  };
  const move = (event: PointerEvent) => {
    const start = press.current;
    if (start?.pans) axis.pan(axis.fractionOf(start.time) - fractionOf(event));
    const time = axis.timeAt(fractionOf(event));
    axis.cursor.value = time;
    if (!start || start.pans) return;
    const isDrag = Math.abs(event.clientX - start.x) >= LEAST_DRAG;
    axis.dragged.value = isDrag ? [Math.min(start.time, time), Math.max(start.time, time)] : undefined;
  };
  const abandon = () => {
    press.current = undefined;
    axis.dragged.value = undefined;
  };
  const up = (event: PointerEvent) => {
    if (axis.dragged.value) axis.show(axis.dragged.value);
    else if (press.current && !press.current.pans) onPick?.(press.current.time, event.clientY - boxOf(event).top);
    abandon();
  };
  const leave = ({ pointerType }: PointerEvent) => {
    // A finger leaves as soon as it lifts, and has then chosen its place.
    if (pointerType === "mouse") axis.cursor.value = undefined;
  };
  // The plain wheel is left to scroll the page. A pinch arrives as the wheel with Control.
  const wheel = (event: WheelEvent) => {
    const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) axis.zoom(ZOOM ** clamp(event.deltaY / 50, -1, 1));
    else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) axis.pan(sideways / boxOf(event).width);
    else return;
    event.preventDefault();
  };
  const left = () => axis.pan(-PAN);
  const right = () => axis.pan(PAN);
  const zoomIn = () => axis.zoom(1 / ZOOM);
  const zoomOut = () => axis.zoom(ZOOM);
  const keys = onKeys({
    ArrowLeft: left,
    a: left,
    ArrowRight: right,
    d: right,
    "+": zoomIn,
    "=": zoomIn,
    w: zoomIn,
    "-": zoomOut,
    s: zoomOut,
    "0": () => axis.reset(),
    "[": () => axis.cutAtCursor("start"),
    "]": () => axis.cutAtCursor("end"),
    ",": () => axis.moveCursor(-CURSOR_STEP),
    ".": () => axis.moveCursor(CURSOR_STEP),
  });
  return (
    <div class="timed">
      {children}
      <div
        role="application"
        aria-label={`${label}. ${KEYS}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the focus for its keys
        tabIndex={0}
        style={{ left: `${GUTTER.left}px`, right: `${GUTTER.right}px` }}
        onPointerDown={down}
        onPointerMove={move}
        onPointerUp={up}
        onPointerCancel={abandon}
        onPointerLeave={leave}
        onDblClick={() => axis.reset()}
        onWheel={wheel}
        onKeyDown={keys}
      >
        <Marks axis={axis} />
      </div>
    </div>
  );
}

function Marks({ axis }: { axis: Axis }) {
  const [cursor, dragged] = [axis.cursor.value, axis.dragged.value];
  const across = (time: number) => `${axis.fractionOf(time) * 100}%`;
  return (
    <>
      {dragged && (
        <i class="dragged" style={{ left: across(dragged[0]), right: `calc(100% - ${across(dragged[1])})` }} />
      )}
      {cursor !== undefined && <i class="cursor" style={{ left: across(cursor) }} />}
    </>
  );
}
