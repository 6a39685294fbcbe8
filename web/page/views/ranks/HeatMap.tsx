import { useMemo, useState } from "preact/hooks";
import { type Palette, palette } from "../../state/theme";
import { Canvas } from "../../ui/Canvas";
import { Explorable, type Point } from "../../ui/Explorable";
import { Figure } from "../../ui/Figure";
import { clamp } from "../../ui/hooks";
import { colourAt, type Pen, writeFitted } from "../../ui/paint";

const TALLEST = 720;
const FOOT = 22;
const SHADES = 48;
const ROOMY_CELL = 60;
const LEGEND_STEPS = [0, 0.25, 0.5, 0.75, 1];

export interface Grid {
  rows: string[];
  columns: number;
  /** From 0 to 1, or NaN where there is no figure. */
  heat(row: number, column: number): number;
  /** What a heat stands for, in the legend. */
  level(heat: number): string;
  describe(row: number, column: number): string;
  /** Written in cells that have room. */
  figure?(row: number, column: number): string;
  columnLabel(column: number): string;
}

interface Props {
  title: string;
  note: string;
  /** The picture is drawn again only when this is another object. */
  grid: Grid;
}

export function HeatMap({ title, note, grid }: Props) {
  const [cell, setCell] = useState<[row: number, column: number]>();
  const { rows, columns } = grid;
  const rowHeight = clamp(Math.floor(TALLEST / rows.length), 1, 24);
  const longest = rows.reduce((most, label) => Math.max(most, label.length), 0);
  const marginOf = (width: number) => Math.min(longest * 7 + 14, width * 0.35);

  const draw = (pen: Pen, width: number, colours: Palette) => {
    const margin = marginOf(width);
    const cellWidth = (width - margin) / columns;
    // Where cells are narrower than a pixel the hottest stands for them, so that one slow rank still shows.
    const together = Math.ceil(1 / cellWidth);
    const gap = cellWidth > 8 && rowHeight > 8 ? 1 : 0;
    const shades = Array.from({ length: SHADES + 1 }, (_, shade) => colourAt(colours.heat, shade / SHADES));
    const edge = (column: number) => Math.round(margin + Math.min(column, columns) * cellWidth);
    rows.forEach((label, row) => {
      for (let column = 0; column < columns; column += together) {
        let heat = -1;
        for (let at = column; at < Math.min(column + together, columns); at++)
          if (grid.heat(row, at) > heat) heat = grid.heat(row, at);
        if (heat < 0) continue;
        pen.fillStyle = shades[Math.round(Math.min(1, heat) * SHADES)] ?? "";
        pen.fillRect(
          edge(column),
          row * rowHeight,
          edge(column + together) - edge(column) - gap,
          rowHeight - (rowHeight > 8 ? 1 : 0),
        );
        if (!grid.figure || cellWidth < ROOMY_CELL || rowHeight < 16) continue;
        // The ramp runs from near the paper's colour to near the ink's.
        pen.fillStyle = heat > 0.6 ? colours.paper : colours.ink;
        const text = grid.figure(row, column);
        pen.fillText(text, edge(column + 0.5) - pen.measureText(text).width / 2, (row + 0.5) * rowHeight);
      }
      pen.fillStyle = colours.ink;
      if (row % Math.ceil(16 / rowHeight) === 0)
        writeFitted(pen, label, 0, row * rowHeight + Math.max(7, rowHeight / 2), margin - 8);
    });
    pen.fillStyle = colours.muted;
    pen.font = colours.font(11);
    const room = pen.measureText(grid.columnLabel(columns - 1)).width + 24;
    const every = 2 ** Math.max(0, Math.ceil(Math.log2(room / cellWidth)));
    for (let column = 0; column < columns && edge(column) + room - 24 < width; column += every) {
      const label = grid.columnLabel(column);
      pen.fillText(
        label,
        edge(column) + Math.max(0, (cellWidth - pen.measureText(label).width) / 2),
        rows.length * rowHeight + FOOT / 2 + 1,
      );
    }
  };
  const picture = useMemo(() => <Canvas label={title} height={rows.length * rowHeight + FOOT} draw={draw} />, [grid]);

  const point = (at: Point | undefined) => {
    const margin = at ? marginOf(at.width) / at.width : 0;
    const [row, column] = at
      ? [Math.floor(at.y / rowHeight), Math.floor(((at.x - margin) / (1 - margin)) * columns)]
      : [-1, -1];
    setCell(row >= 0 && row < rows.length && column >= 0 && column < columns ? [row, column] : undefined);
  };
  const step = (down: number, across: number) => () =>
    setCell(cell ? [clamp(cell[0] + down, 0, rows.length - 1), clamp(cell[1] + across, 0, columns - 1)] : [0, 0]);
  const margin = `min(${longest * 7 + 14}px, 35%)`;
  const outline = cell && {
    top: `${cell[0] * rowHeight}px`,
    height: `${rowHeight}px`,
    left: `calc(${margin} + (100% - ${margin}) * ${cell[1] / columns})`,
    width: `calc((100% - ${margin}) / ${columns})`,
  };
  const legend = LEGEND_STEPS.map((heat) => ({ label: grid.level(heat), colour: colourAt(palette.value.heat, heat) }));
  return (
    <Figure title={title} note={note} legend={legend}>
      <Explorable
        label={`${title}. Arrow keys move between cells.`}
        readout={cell ? grid.describe(...cell) : "Point at a cell for its figure."}
        keys={{ ArrowUp: step(-1, 0), ArrowDown: step(1, 0), ArrowLeft: step(0, -1), ArrowRight: step(0, 1) }}
        onPoint={point}
      >
        {picture}
        {outline && <i class="cell" style={outline} />}
      </Explorable>
    </Figure>
  );
}
