import { useLayoutEffect, useRef } from "preact/hooks";
import { type Palette, palette } from "../state/theme";
import { useSize } from "./hooks";
import type { Pen } from "./paint";

interface Props {
  /** What the picture shows, for those who cannot see it. */
  label: string;
  height: number;
  draw(pen: Pen, width: number, colours: Palette): void;
}

/** A picture as wide as its place, drawn again at each render. It is never coarser than a PNG in a paper should be. */
export function Canvas({ label, height, draw }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width } = useSize(canvas);
  const colours = palette.value;
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen || width === 0) return;
    const scale = Math.max(2, devicePixelRatio);
    pen.canvas.width = Math.round(width * scale);
    pen.canvas.height = Math.round(height * scale);
    pen.scale(scale, scale);
    pen.font = colours.font();
    pen.textBaseline = "middle";
    draw(pen, width, colours);
  });
  return <canvas ref={canvas} class="picture" role="img" aria-label={label} style={{ height: `${height}px` }} />;
}
