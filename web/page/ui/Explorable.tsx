import type { ComponentChildren } from "preact";
import { onKeys } from "./hooks";

/** `x` is a fraction of the picture's width; `y` and `width` are pixels. */
export interface Point {
  x: number;
  y: number;
  width: number;
}

interface Props {
  label: string;
  /** What is under the pointer or the keyboard's cursor. */
  readout: string;
  actions?: ComponentChildren;
  keys: Record<string, () => void>;
  onPoint(at: Point | undefined): void;
  onClick?(at: Point): void;
  onDoubleClick?(): void;
  children: ComponentChildren;
}

/** Lets a picture be explored by pointer and by keyboard, and says in words what is found. */
export function Explorable({
  label,
  readout,
  actions,
  keys,
  onPoint,
  onClick = onPoint,
  onDoubleClick,
  children,
}: Props) {
  const pointOf = ({ currentTarget, clientX, clientY }: MouseEvent) => {
    const { left, top, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    return { x: (clientX - left) / width, y: clientY - top, width };
  };
  return (
    <>
      <div class="readout">
        <p aria-live="polite">{readout}</p>
        {actions}
      </div>
      <div
        role="application"
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the focus for its keys
        tabIndex={0}
        onKeyDown={onKeys(keys)}
        onMouseMove={(event) => onPoint(pointOf(event))}
        onMouseLeave={() => onPoint(undefined)}
        // The first click of two may have moved the picture, by opening a panel beside it.
        onClick={(event) => {
          if (event.detail < 2) onClick(pointOf(event));
        }}
        onDblClick={onDoubleClick}
      >
        {children}
      </div>
    </>
  );
}
