// A heat map of the core's, whose cells can be read by pointer or by keyboard.

import { useMemo, useState } from "preact/hooks";
import { type FilledHeatMap, printable } from "sampler-web";
import { type Palette, palette } from "../state/theme";
import { Canvas } from "../ui/Canvas";
import { Explorable, type Point } from "../ui/Explorable";
import { Figure } from "../ui/Figure";
import { duration, greatest, percent, reading, wholePercent } from "../ui/format";
import { clamp } from "../ui/hooks";
import { colourAt, type Pen, writeFitted } from "../ui/paint";

const MAX_HEIGHT = 720;
const MAX_ROW_HEIGHT = 24;
const TEXT_HEIGHT = 16;
const COLUMN_LABELS_HEIGHT = 22;
const COLUMN_LABEL_GAP = 24;
/** Room for row labels: this many pixels for a character, up to this part of the width. */
const CHARACTER_WIDTH = 7;
const MAX_LABEL_SHARE = 0.35;
const MAX_INDENT = 8;
/** Cells larger than this have a gap between them. */
const SPACED_CELL = 8;
/** Cells at least this wide have their figures written in them. */
const LABELLED_CELL = 60;
const SHADES = 48;
const LEGEND_HEATS = [0, 0.25, 0.5, 0.75, 1];

type Cell = [row: number, column: number];

/** A heat map with what drawing and pointing both need to know of it. */
class Grid {
  readonly map;
  readonly labels;
  readonly rowHeight;
  /** The room that the row labels would like, in pixels. */
  readonly labelsWidth;
  readonly #values;

  constructor({ map, values }: FilledHeatMap) {
    this.map = map;
    this.#values = values;
    this.labels = map.rows.map(({ name, depth }) => "  ".repeat(Math.min(depth, MAX_INDENT)) + printable(name));
    this.rowHeight = clamp(Math.floor(MAX_HEIGHT / map.rows.length), 1, MAX_ROW_HEIGHT);
    this.labelsWidth = (greatest(this.labels.map((label) => label.length)) + 2) * CHARACTER_WIDTH;
  }

  /** Where the cells begin in a picture of this width. */
  margin(width: number) {
    return Math.min(this.labelsWidth, width * MAX_LABEL_SHARE);
  }

  value(row: number, column: number) {
    return this.#values[row * this.map.columns.length + column] ?? Number.NaN;
  }

  /** From 0 to 1, or NaN where there is no figure. */
  heat(row: number, column: number) {
    const coolest = this.map.ramp?.[0] ?? 0;
    return (this.value(row, column) - coolest) / ((this.map.rows[row]?.hottest ?? 1) - coolest);
  }

  word(value: number) {
    if (this.map.unit === "s") return duration(value);
    return this.map.unit === "share" ? percent(value) : reading(value, this.map.unit);
  }

  /** What a heat stands for, in the legend. */
  level(heat: number) {
    const { ramp } = this.map;
    return ramp ? this.word(ramp[0] + heat * (ramp[1] - ramp[0])) : wholePercent(heat);
  }

  describe([row, column]: Cell) {
    const { rows, columns, column_prefix, cell_names } = this.map;
    const figure = this.word(this.value(row, column));
    if (cell_names.length === 0) {
      return printable(`${column_prefix} ${columns[column]} · ${figure} · ${rows[row]?.name}`);
    }
    const name = cell_names[row * columns.length + column];
    return name === undefined ? "" : printable(`${name} · ${figure}`);
  }
}

export function HeatMapFigure({ heatMap }: { heatMap: FilledHeatMap }) {
  const [cell, setCell] = useState<Cell>();
  const grid = useMemo(() => new Grid(heatMap), [heatMap]);
  const { title, note } = grid.map;
  const [rows, columns] = [grid.map.rows.length, grid.map.columns.length];
  // Moving between cells changes only the outline and the line of text, so the picture is not drawn again.
  const picture = useMemo(() => {
    const height = rows * grid.rowHeight + COLUMN_LABELS_HEIGHT;
    return <Canvas label={printable(title)} height={height} draw={(...given) => drawGrid(grid, ...given)} />;
  }, [grid]);

  const cellAt = ({ x, y, width }: Point): Cell | undefined => {
    const margin = grid.margin(width) / width;
    const row = Math.floor(y / grid.rowHeight);
    const column = Math.floor(((x - margin) / (1 - margin)) * columns);
    return row >= 0 && row < rows && column >= 0 && column < columns ? [row, column] : undefined;
  };
  const step = (down: number, across: number) => () =>
    setCell(cell ? [clamp(cell[0] + down, 0, rows - 1), clamp(cell[1] + across, 0, columns - 1)] : [0, 0]);
  const margin = `min(${grid.labelsWidth}px, ${MAX_LABEL_SHARE * 100}%)`;
  const outline = cell && {
    top: `${cell[0] * grid.rowHeight}px`,
    height: `${grid.rowHeight}px`,
    left: `calc(${margin} + (100% - ${margin}) * ${cell[1] / columns})`,
    width: `calc((100% - ${margin}) / ${columns})`,
  };
  const legend = LEGEND_HEATS.map((heat) => ({ label: grid.level(heat), colour: colourAt(palette.value.heat, heat) }));
  return (
    <Figure title={printable(title)} note={note} legend={legend}>
      <Explorable
        label={`${printable(title)}. Arrow keys move between cells.`}
        readout={cell ? grid.describe(cell) : "Point at a cell for its figure."}
        keys={{ ArrowUp: step(-1, 0), ArrowDown: step(1, 0), ArrowLeft: step(0, -1), ArrowRight: step(0, 1) }}
        onPoint={(at) => setCell(at && cellAt(at))}
      >
        {picture}
        {outline && <i class="cell" style={outline} />}
      </Explorable>
    </Figure>
  );
}

function drawGrid(grid: Grid, pen: Pen, width: number, colours: Palette) {
  const { rowHeight, labels } = grid;
  const { columns } = grid.map;
  const margin = grid.margin(width);
  const cellWidth = (width - margin) / columns.length;
  const edge = (column: number) => Math.round(margin + Math.min(column, columns.length) * cellWidth);
  const gapDown = rowHeight > SPACED_CELL ? 1 : 0;
  const gapAcross = cellWidth > SPACED_CELL ? gapDown : 0;
  const hasFigures = cellWidth >= LABELLED_CELL && rowHeight >= TEXT_HEIGHT;
  const shades = Array.from({ length: SHADES + 1 }, (_, shade) => colourAt(colours.heat, shade / SHADES));
  // Where cells are narrower than a pixel the hottest stands for them, so that one slow rank still shows.
  const together = Math.ceil(1 / cellWidth);

  for (const [row, label] of labels.entries()) {
    const top = row * rowHeight;
    for (let column = 0; column < columns.length; column += together) {
      let heat = -1;
      for (let at = column; at < Math.min(column + together, columns.length); at++) {
        if (grid.heat(row, at) > heat) heat = grid.heat(row, at);
      }
      if (heat < 0) continue;
      pen.fillStyle = shades[Math.round(Math.min(1, heat) * SHADES)] ?? "";
      pen.fillRect(edge(column), top, edge(column + together) - edge(column) - gapAcross, rowHeight - gapDown);
      if (!hasFigures) continue;
      // The ramp runs from near the paper's colour to near the ink's.
      pen.fillStyle = heat > 0.6 ? colours.paper : colours.ink;
      const text = grid.word(grid.value(row, column));
      pen.fillText(text, edge(column + 0.5) - pen.measureText(text).width / 2, top + rowHeight / 2);
    }
    if (row % Math.ceil(TEXT_HEIGHT / rowHeight) === 0) {
      pen.fillStyle = colours.ink;
      writeFitted(pen, label, 0, top + Math.max(7, rowHeight / 2), margin - 8);
    }
  }

  pen.fillStyle = colours.muted;
  pen.font = colours.font(11);
  const labelWidth = pen.measureText(columns.at(-1) ?? "").width;
  const every = 2 ** Math.max(0, Math.ceil(Math.log2((labelWidth + COLUMN_LABEL_GAP) / cellWidth)));
  const y = labels.length * rowHeight + COLUMN_LABELS_HEIGHT / 2 + 1;
  for (let column = 0; column < columns.length && edge(column) + labelWidth < width; column += every) {
    const label = columns[column] ?? "";
    pen.fillText(label, edge(column) + Math.max(0, (cellWidth - pen.measureText(label).width) / 2), y);
  }
}
