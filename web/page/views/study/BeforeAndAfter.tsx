import { printable } from "sampler-web";
import type { RegionChange } from "../../engine/studies";
import { palette } from "../../state/theme";
import { Canvas } from "../../ui/Canvas";
import { Figure } from "../../ui/Figure";
import { change, greatest, isKnown, number } from "../../ui/format";
import { fillBox, writeFitted } from "../../ui/paint";

const SHOWN = 6;
const ROW = 48;
const BAR = 10;

/** A pair of bars for each of the regions that changed most. */
export function BeforeAndAfter({ regions, perDay }: { regions: RegionChange[]; perDay: boolean }) {
  const unit = regions[0]?.unit;
  const shown = regions.filter((each) => each.unit === unit).slice(0, SHOWN);
  const scale = greatest(shown.flatMap((each) => [each.base, each.new])) || 1;
  const colours = palette.value;
  const legend = [
    { label: "Base", colour: `${colours.muted}70` },
    { label: "New", colour: colours.accent },
  ];
  return (
    <Figure title={`Before and after (${unit}${perDay ? " for a simulated day" : ""})`} legend={legend}>
      <Canvas
        label="The regions that changed most, as pairs of bars. The table of regions has their figures."
        height={shown.length * ROW + 6}
        draw={(pen, width) => {
          shown.forEach((each, index) => {
            const top = 8 + index * ROW;
            const verdict = isKnown(each.change) ? change(each.change) : each.verdict;
            pen.font = colours.font(12);
            pen.fillStyle = colours.ink;
            writeFitted(pen, printable(each.label), 0, top + 8, width - 80);
            pen.fillText(verdict, width - pen.measureText(verdict).width, top + 8);
            pen.font = colours.font(10.5);
            pen.fillStyle = colours.muted;
            [each.base, each.new].forEach((value, side) => {
              const [y, length] = [top + 18 + side * (BAR + 2), ((value ?? 0) / scale) * (width - 70)];
              fillBox(pen, [0, y, length, BAR], legend[side]?.colour ?? "");
              pen.fillText(number(value), length + 5, y + BAR / 2 + 0.5);
            });
          });
        }}
      />
    </Figure>
  );
}
