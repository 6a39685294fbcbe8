// Small pieces of canvas drawing.

export type Pen = CanvasRenderingContext2D;
export type Box = [x: number, y: number, width: number, height: number];

/** Writes as much of `text` as fits in `width`, and an ellipsis if that is not all. */
export function writeFitted(pen: Pen, text: string, x: number, y: number, width: number) {
  let kept = text.slice(0, 400);
  let measured = pen.measureText(kept).width;
  if (measured > width || kept !== text) {
    do {
      kept = kept.slice(0, Math.min(kept.length - 1, Math.floor((kept.length * width) / measured)));
      measured = pen.measureText(`${kept}…`).width;
    } while (kept && measured > width);
    kept &&= `${kept}…`;
  }
  pen.fillText(kept, x, y);
}

/** Fills a box, with stripes of `hatch` across it if the figure is modelled rather than measured. */
export function fillBox(pen: Pen, box: Box, fill: string, hatch?: string) {
  const [x, y, width, height] = box;
  pen.save();
  pen.fillStyle = fill;
  pen.fillRect(...box);
  if (hatch) {
    pen.beginPath();
    pen.rect(...box);
    pen.clip();
    pen.beginPath();
    for (let at = x - height; at < x + width; at += 6) {
      pen.moveTo(at, y + height);
      pen.lineTo(at + height, y);
    }
    pen.strokeStyle = hatch;
    pen.lineWidth = 2;
    pen.stroke();
  }
  pen.restore();
}

/** The colour at `position`, from 0 to 1, of a ramp of `#rrggbb` colours. */
export function colourAt(ramp: string[], position: number): string {
  const place = Math.max(0, Math.min(1, position)) * (ramp.length - 1);
  const channel = (stop: number, at: number) => Number.parseInt(ramp[stop]?.slice(at, at + 2) ?? "0", 16);
  const mix = (at: number) => {
    const [from, to] = [channel(Math.floor(place), at), channel(Math.ceil(place), at)];
    return Math.round(from + (to - from) * (place % 1));
  };
  return `rgb(${[1, 3, 5].map(mix)})`;
}
