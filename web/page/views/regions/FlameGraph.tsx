// A flame graph that can be zoomed. The core places its boxes; they are coloured by their regions' balance.
// Where widths are joules, those that are not resolved are striped.

import { useMemo, useState } from "preact/hooks";
import { balanceLabel, balanceTone, count, counted, isShared } from "sampler-web";
import type { Frame, RegionFigure, ZoomedFlame } from "../../engine/types";
import { detail } from "../../state/history";
import { ask, type Run, type RunTable } from "../../state/runs";
import { type Palette, palette } from "../../state/theme";
import { Canvas } from "../../ui/Canvas";
import { Explorable, type Point } from "../../ui/Explorable";
import { Figure } from "../../ui/Figure";
import { figureText, greatest, percent } from "../../ui/format";
import { useAnswer } from "../../ui/hooks";
import { fillBox, type Pen, writeFitted } from "../../ui/paint";
import { pathOf, rowAt } from "./paths";
import type { Rows } from "./rows";

const LEVEL_HEIGHT = 24;
const NARROWEST_WITH_NAME = 28;
const STRIPES = "A striped region is not resolved: it was too short for the sensors, or ran beside others.";

interface Props {
  run: Run;
  table: RunTable;
  rows: Rows;
  byEnergy: boolean;
  search: string;
  matches: Uint32Array;
  selected: number | undefined;
  onSelect(row: number | undefined): void;
}

/** The index of a row, or null for the whole table. */
type Root = Frame["row"];

export function FlameGraph(props: Props) {
  const { run, table, rows, byEnergy } = props;
  const [path, setPath] = detail("zoom", run);
  const wanted = useMemo(() => rowAt(rows, path) ?? null, [rows, path]);
  const setWanted = (root: Root) => setPath(root === null ? undefined : pathOf(rows, root));
  const zoomed = useAnswer(
    async () => ({ root: wanted, flame: await ask(run, "flame", table.index, byEnergy, wanted) }),
    [],
    [wanted, run],
  );
  return <div class="flame">{zoomed && <Zoomed {...props} {...zoomed} onZoom={setWanted} />}</div>;
}

interface ZoomedProps extends Props {
  root: Root;
  flame: ZoomedFlame;
  onZoom(root: Root): void;
}

function Zoomed({
  table,
  rows,
  byEnergy,
  search,
  matches,
  selected,
  onSelect,
  root,
  flame: { frames, note },
  onZoom,
}: ZoomedProps) {
  const [hovered, setHovered] = useState<Frame>();
  const nameOf = (row: Root) => (row === null ? "All" : rows.name(row));

  const draw = (pen: Pen, width: number, colours: Palette) => {
    const sought = search.toLowerCase();
    for (const frame of frames) {
      const { row } = frame;
      const [left, top] = [frame.left * width, frame.level * LEVEL_HEIGHT + 1];
      const [boxWidth, boxHeight] = [Math.max(0.5, frame.width * width - 1), LEVEL_HEIGHT - 1];
      if (row === null || !nameOf(row).toLowerCase().includes(sought)) {
        pen.fillStyle = colours.muted;
        pen.globalAlpha = 0.16;
      } else {
        pen.fillStyle = colours[(!byEnergy && balanceTone(rows.balance[row])) || "accent"];
        // Neighbours differ a little in shade, so that the eye can tell them apart.
        pen.globalAlpha = 0.3 + 0.07 * (row % 4);
      }
      const hatch = byEnergy && row !== null && isShared(rows.purity[row]) ? colours.muted : undefined;
      fillBox(pen, [left, top, boxWidth, boxHeight], hatch ? colours.paper : String(pen.fillStyle), hatch);
      pen.globalAlpha = 1;
      pen.fillStyle = colours.ink;
      pen.strokeStyle = colours.ink;
      if (boxWidth > NARROWEST_WITH_NAME) writeFitted(pen, nameOf(row), left + 5, top + LEVEL_HEIGHT / 2, boxWidth - 8);
      if (row === selected) pen.strokeRect(left + 0.5, top + 0.5, Math.max(0, boxWidth - 1), boxHeight - 1);
    }
  };
  // Hovering only changes the line of text above the picture.
  const picture = useMemo(() => {
    const height = (greatest(frames.map((frame) => frame.level)) + 1) * LEVEL_HEIGHT + 2;
    return <Canvas label={`Flame graph of ${nameOf(root)}`} height={height} draw={draw} />;
  }, [frames, search, selected]);

  const frameAt = ({ x, y }: Point) =>
    frames.find(({ level, left, width }) => level === Math.floor(y / LEVEL_HEIGHT) && x >= left && x < left + width);
  const select = (frame: Frame | undefined) => {
    if (frame) onSelect(frame.row ?? undefined);
  };
  const zoom = (to: Root) => {
    onZoom(to);
    setHovered(undefined);
  };
  const parentOf = (row: number): Root => (rows.parentOf(row) < 0 ? null : rows.parentOf(row));
  const here = frames.find((frame) => frame.row === selected) ?? frames.find((frame) => frame.row === root);
  const level = frames.filter((frame) => frame.level === here?.level);
  const place = here ? level.indexOf(here) : -1;
  const above = typeof here?.row === "number" ? parentOf(here.row) : null;
  const keys = {
    ArrowDown: () => select(frames.find(({ row }) => row !== null && parentOf(row) === here?.row)),
    ArrowUp: () => select(frames.find(({ row }) => row === above)),
    ArrowRight: () => select(level[place + 1]),
    ArrowLeft: () => select(level[place - 1]),
    Enter: () => zoom(selected ?? null),
    Escape: () => zoom(null),
  };

  const describe = (row: Root) => {
    if (row === null && search) return `${count(matches.length)} of ${counted(rows.depth.length, "region")} match.`;
    if (row === null) return "Click to select, double-click to zoom; or use the arrow keys, Enter and Escape.";
    if (byEnergy) {
      const text = (figure: RegionFigure) => figureText(figure, rows[figure][row], table.unit, rows.purity[row]);
      const power = isShared(rows.purity[row]) ? "not resolved" : text("watts");
      return `${text("energyShare")} · ${text("joules")} · ${power} · ${nameOf(row)}`;
    }
    const spent = figureText("spent", rows.spent[row], table.unit);
    return `${percent(rows.share[row])} · ${spent} ${table.unit} · ${nameOf(row)}`;
  };
  return (
    <Figure
      title={byEnergy ? "Energy flame graph" : "Flame graph"}
      legend={table.hasSpread && !byEnergy ? balanceLegend(palette.value) : []}
      note={byEnergy ? `${note} ${STRIPES}` : note}
    >
      <Explorable
        label="Flame graph. Arrow keys select, Enter zooms in, Escape zooms out."
        readout={describe(hovered ? hovered.row : (selected ?? null))}
        keys={keys}
        onPoint={(at) => setHovered(at && frameAt(at))}
        onClick={(at) => select(frameAt(at))}
        onDoubleClick={keys.Enter}
        actions={
          <>
            <button type="button" class="quiet small" disabled={(selected ?? root) === root} onClick={keys.Enter}>
              Zoom to selection
            </button>
            <button type="button" class="quiet small" disabled={root === null} onClick={keys.Escape}>
              Reset zoom
            </button>
          </>
        }
      >
        {picture}
      </Explorable>
    </Figure>
  );
}

function balanceLegend({ accent, caution, bad }: Palette) {
  return [
    { label: "Balanced, or one rank", colour: `${accent}70` },
    { label: balanceLabel(false), colour: `${caution}70` },
    { label: balanceLabel(true), colour: `${bad}70` },
  ];
}
