import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { useCaveats } from "./Caveats";
import { Icon } from "./Icon";
import { saveCsv } from "./save";

/** What the view is about, which names the files that are saved from it. */
export const Subject = createContext("sampler");

export const useSubject = () => useContext(Subject);

/** A function that saves a table of the view under its title, with the view's caveats. */
export function useCsvSaver() {
  const [subject, caveats] = [useSubject(), useCaveats()];
  return (title: string, csv: string) => saveCsv(`${subject} ${title}`, csv, caveats);
}

interface Props {
  title: string;
  note?: ComponentChildren;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, note, action, children }: Props) {
  return (
    <section class="section">
      <header>
        <h2>{title}</h2>
        {action}
      </header>
      {children}
      {note && <p class="note">{note}</p>}
    </section>
  );
}

export function SaveButton({ kind, what, onClick }: { kind: "CSV" | "PNG"; what: string; onClick(): void }) {
  return (
    <button type="button" class="quiet small" aria-label={`Save ${what} as ${kind}`} onClick={onClick}>
      <Icon name="save" />
      {kind}
    </button>
  );
}
