import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { caveatsInBrief, printable } from "sampler-web";
import { complain } from "../state/notices";
import { palette } from "../state/theme";
import { useCaveats } from "./Caveats";
import { type LegendEntry, toPng } from "./png";
import { SaveButton, Section, useSubject } from "./Section";
import { save } from "./save";

const PICTURE_WIDTH = 900;
/** A chart is measured, rendered and drawn, each in a frame. */
const FRAMES_TO_REDRAW = 6;

/** Each is a flag of a legend's entry, and the class of its swatch. */
const PATTERNS = ["dashed", "hatched", "thin"] as const;

interface Props {
  title: string;
  note?: string | null | false;
  /** It draws itself again at once at any width, so it can be widened for its picture. */
  widens?: boolean;
  legend: LegendEntry[];
  children: ComponentChildren;
}

/** A titled chart with its legend, which can be saved as a PNG. */
export function Figure({ title, note, widens, legend, children }: Props) {
  const body = useRef<HTMLDivElement>(null);
  const subject = useSubject();
  const caveats = useCaveats();
  const picture = () => {
    const canvas = body.current?.querySelector("canvas");
    const notes = [...(note ? [note] : []), ...caveatsInBrief(caveats).map(printable)];
    return canvas && toPng(canvas, { title: `${title}: ${subject}`, legend, notes }, palette.value);
  };
  const savePng = async () => {
    const png = await (widens && body.current ? whileWidened(body.current, picture) : picture());
    if (png) save(`${subject} ${title}`, ".png", png);
  };
  const action = <SaveButton kind="PNG" what={title} onClick={() => savePng().catch(complain)} />;
  return (
    <Section title={title} note={note} action={action}>
      <div ref={body}>{children}</div>
      {legend.length > 0 && (
        <ul class="legend">
          {legend.map(({ label, colour, value, ...pattern }, index) => (
            <li key={index}>
              <i class={PATTERNS.find((name) => pattern[name])} style={{ backgroundColor: colour }} />
              <span>{label}</span>
              {value !== undefined && <b>{value}</b>}
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

async function whileWidened<T>(element: HTMLElement, work: () => T): Promise<T> {
  element.style.minWidth = `${PICTURE_WIDTH}px`;
  try {
    for (let frame = 0; frame < FRAMES_TO_REDRAW; frame++) await new Promise(requestAnimationFrame);
    return work();
  } finally {
    element.style.minWidth = "";
  }
}
