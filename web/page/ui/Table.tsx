import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { counted } from "sampler-web";
import type { ShownColumn } from "../engine/types";
import { SaveButton, Section, useCsvSaver } from "./Section";

interface Props<Row> {
  title: string;
  note: string;
  columns: ShownColumn[];
  rows: Row[];
  /** Needed where rows hold controls, which must stay with their own. */
  keyOf?(row: Row): string;
  /** What goes in a row's cell of the column at `index`. */
  cell(row: Row, column: ShownColumn, index: number): ComponentChildren;
  /** How many rows to show at first. */
  firstRows: number;
  csv(): string;
}

const MORE_ROWS = 200;

/** A titled table, which shows more rows on demand and can be saved as CSV. */
export function Table<Row>({ title, note, columns, rows, keyOf, cell, firstRows, csv }: Props<Row>) {
  const [extraRows, setExtraRows] = useState(0);
  const saveCsv = useCsvSaver();
  const limit = firstRows + extraRows;
  const classOf = ({ style, optional }: ShownColumn) => (optional ? `${style} minor` : style);
  const saveButton = <SaveButton kind="CSV" what={title} onClick={() => saveCsv(title, csv())} />;
  return (
    <Section title={title} note={note} action={saveButton}>
      <div class="wide" ref={(box) => reachableIfScrolled(box)}>
        <table aria-label={title}>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column.title} scope="col" class={classOf(column)}>
                  {column.title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, limit).map((row, place) => (
              <tr key={keyOf?.(row) ?? place}>
                {columns.map((column, index) => (
                  <td key={column.title} class={classOf(column)}>
                    {cell(row, column, index)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <More left={rows.length - limit} noun="row" onClick={() => setExtraRows(extraRows + MORE_ROWS)} />
    </Section>
  );
}

/** Keys can scroll only what takes the focus. */
function reachableIfScrolled(box: HTMLElement | null) {
  if (box && box.scrollWidth > box.clientWidth) box.tabIndex = 0;
}

export function More({ left, noun, onClick }: { left: number; noun: string; onClick(): void }) {
  if (left <= 0) return null;
  return (
    <button type="button" class="quiet small more" onClick={onClick}>
      {counted(left, `more ${noun}`)}
    </button>
  );
}
