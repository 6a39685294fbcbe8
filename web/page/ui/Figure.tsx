import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { complain } from "../state/notices";
import { palette } from "../state/theme";
import { type LegendEntry, toPng } from "./png";
import { SaveButton, Section, useSubject } from "./Section";
import { save } from "./save";

/** Each is a flag of a legend's entry, and the class of its swatch. */
const PATTERNS = ["dashed", "hatched", "thin"] as const;

interface Props {
  title: string;
  note?: ComponentChildren;
  legend: LegendEntry[];
  children: ComponentChildren;
}

/** A titled chart with its legend, which can be saved as a PNG. */
export function Figure({ title, note, legend, children }: Props) {
  const body = useRef<HTMLDivElement>(null);
  const subject = useSubject();
  const savePng = async () => {
    const canvas = body.current?.querySelector("canvas");
    if (canvas) save(`${subject} ${title}`, ".png", await toPng(canvas, `${title}: ${subject}`, legend, palette.value));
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
