// A chart as a picture that stands alone: with its title, its legend, its notes and a background.

import type { Palette } from "../state/theme";
import { fillBox, type Pen, writeFitted } from "./paint";

export interface LegendEntry {
  label: string;
  colour: string;
  hatched?: boolean;
  dashed?: boolean;
  /** A thin line, such as a whisker. */
  thin?: boolean;
  /** A figure that follows the cursor. It is left out of the picture. */
  value?: string;
}

const MARGIN = 16;
const LINE = 22;
const SWATCH = 14;

const NOTE_LINE = 17;

interface Captions {
  title: string;
  legend: LegendEntry[];
  notes: string[];
}

/** The lines that a text takes at this width. */
function wrap(pen: Pen, text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

export function toPng(chart: HTMLCanvasElement, { title, legend, notes }: Captions, colours: Palette) {
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("The browser could not make the picture.");
  const [width, height] = [chart.clientWidth, chart.clientHeight];
  const scale = chart.width / width;

  pen.font = colours.font();
  let x = 0;
  let y = LINE + height + (legend.length ? LINE : 0);
  const placed = [];
  for (const entry of legend) {
    const entryWidth = SWATCH + 6 + pen.measureText(entry.label).width;
    if (x > 0 && x + entryWidth > width) {
      x = 0;
      y += LINE;
    }
    placed.push({ ...entry, x, y });
    x += entryWidth + MARGIN;
  }

  const lines = notes.flatMap((note) => wrap(pen, note, width));
  canvas.width = Math.ceil((width + 2 * MARGIN) * scale);
  canvas.height = Math.ceil((y + lines.length * NOTE_LINE + 2 * MARGIN + 12) * scale);
  fillBox(pen, [0, 0, canvas.width, canvas.height], colours.paper);
  pen.scale(scale, scale);
  pen.translate(MARGIN, MARGIN);
  pen.textBaseline = "middle";
  pen.fillStyle = colours.ink;
  pen.font = colours.font(14, 600);
  writeFitted(pen, title, 0, 7, width);
  pen.drawImage(chart, 0, LINE + 4, width, height);
  pen.font = colours.font();
  for (const entry of placed) {
    if (entry.dashed) for (const dash of [0, 9]) fillBox(pen, [entry.x + dash, entry.y - 1, 5, 2], entry.colour);
    else if (entry.thin) fillBox(pen, [entry.x, entry.y - 0.5, SWATCH, 1], entry.colour);
    else fillBox(pen, [entry.x, entry.y - 5, SWATCH, 10], entry.colour, entry.hatched ? colours.paper : undefined);
    writeFitted(pen, entry.label, entry.x + SWATCH + 6, entry.y, width - entry.x - SWATCH - 5);
  }
  pen.fillStyle = colours.ink;
  for (const [at, line] of lines.entries()) writeFitted(pen, line, 0, y + LINE + at * NOTE_LINE, width);
  return new Promise<Blob>((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The picture is too large to save.")))),
  );
}
