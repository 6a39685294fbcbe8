import { useMemo, useState } from "preact/hooks";
import type { RunTable } from "../../state/runs";
import { type Palette, palette } from "../../state/theme";
import { Canvas } from "../../ui/Canvas";
import { Explorable } from "../../ui/Explorable";
import { Figure } from "../../ui/Figure";
import { amount, balanceTone, greatest, number, POOR_BALANCE, percent, wholePercent } from "../../ui/format";
import { type Pen, writeFitted } from "../../ui/paint";
import { type Frame, framesUnder } from "./frames";
import type { Rows } from "./rows";

const LEVEL = 24;

interface Props {
  table: RunTable;
  rows: Rows;
  order: Uint32Array;
  search: string;
  selected: number | undefined;
  onSelect(row: number | undefined): void;
}

export function FlameGraph({ table, rows, order, search, selected, onSelect }: Props) {
  const [root, setRoot] = useState(-1);
  const [hovered, setHovered] = useState<Frame>();
  const frames = useMemo(() => framesUnder(rows, order, root), [rows, order, root]);
  const name = (row: number) => (row < 0 ? "All" : rows.name(row));
  const colours = palette.value;

  const draw = (pen: Pen, width: number, colours: Palette) => {
    const wanted = search.toLowerCase();
    for (const { row, level, x, width: part } of frames) {
      const box = [x * width, level * LEVEL + 1, Math.max(0.5, part * width - 1), LEVEL - 1] as const;
      const dimmed = !name(row).toLowerCase().includes(wanted);
      pen.fillStyle = row < 0 || dimmed ? colours.muted : colours[balanceTone(rows.balance[row]) ?? "accent"];
      // Neighbours differ a little in shade, so that the eye can tell them apart.
      pen.globalAlpha = row < 0 || dimmed ? 0.16 : 0.3 + 0.07 * (row % 4);
      pen.fillRect(...box);
      pen.globalAlpha = 1;
      pen.fillStyle = pen.strokeStyle = colours.ink;
      if (box[2] > 28) writeFitted(pen, name(row), box[0] + 5, box[1] + LEVEL / 2, box[2] - 8);
      if (row === selected) pen.strokeRect(box[0] + 0.5, box[1] + 0.5, Math.max(0, box[2] - 1), box[3] - 1);
    }
  };
  // Hovering only changes the line of text above the picture.
  const picture = useMemo(() => {
    const height = (greatest(frames.map((frame) => frame.level)) + 1) * LEVEL + 2;
    return <Canvas label={`Flame graph of ${name(root)}`} height={height} draw={draw} />;
  }, [frames, search, selected]);

  const frameAt = (x: number, y: number) =>
    frames.find((frame) => frame.level === Math.floor(y / LEVEL) && x >= frame.x && x < frame.x + frame.width);
  const choose = (frame: Frame | undefined) => frame && onSelect(frame.row < 0 ? undefined : frame.row);
  const here = frames.find((frame) => frame.row === selected) ?? frames.find((frame) => frame.row === root);
  const peers = frames.filter((frame) => frame.level === here?.level);
  const place = here ? peers.indexOf(here) : -1;
  const zoom = (to: number) => {
    setRoot(to);
    setHovered(undefined);
  };
  const keys = {
    ArrowDown: () => choose(frames.find((frame) => frame.row >= 0 && rows.parentOf(frame.row) === here?.row)),
    ArrowUp: () => choose(frames.find((frame) => frame.row === rows.parentOf(here?.row ?? -1))),
    ArrowRight: () => choose(peers[place + 1]),
    ArrowLeft: () => choose(peers[place - 1]),
    Enter: () => zoom(selected ?? -1),
    Escape: () => zoom(-1),
  };

  const told = hovered?.row ?? selected ?? -1;
  const time = table.unit === "s" ? `${number(rows.spent[told])} s` : `${amount(rows.spent[told])} ${table.unit}`;
  const balances = [
    { label: "Balanced, or one rank", colour: colours.accent },
    { label: `Balance under ${wholePercent(POOR_BALANCE.caution)}`, colour: colours.caution },
    { label: `Balance under ${wholePercent(POOR_BALANCE.bad)}`, colour: colours.bad },
  ];
  return (
    <div class="flame">
      <Figure
        title="Flame graph"
        legend={table.hasSpread ? balances.map((entry) => ({ ...entry, colour: `${entry.colour}70` })) : []}
        note={table.unit === "s" ? "Widths are shares of all ranks’ time." : "Widths are shares of the samples."}
      >
        <Explorable
          label="Flame graph. Arrow keys select, Enter zooms in, Escape zooms out."
          readout={
            told < 0
              ? "Click to select, double-click to zoom."
              : `${percent(rows.share[told])} · ${time} · ${name(told)}`
          }
          keys={keys}
          onPoint={(at) => setHovered(at && frameAt(at.x, at.y))}
          onClick={({ x, y }) => choose(frameAt(x, y))}
          actions={
            <>
              <button type="button" class="quiet small" disabled={(selected ?? root) === root} onClick={keys.Enter}>
                Zoom to selection
              </button>
              <button type="button" class="quiet small" disabled={root < 0} onClick={keys.Escape}>
                Reset zoom
              </button>
            </>
          }
          onDoubleClick={keys.Enter}
        >
          {picture}
        </Explorable>
      </Figure>
    </div>
  );
}
