import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { counted, printable } from "sampler-web";
import { type Maybe, UNKNOWN } from "./format";
import { SaveButton, Section, useSubject } from "./Section";
import { type Field, saveCsv } from "./save";

/** A column without a `label` is only saved, and one without a `field` is only shown. */
export interface Column<T> {
  label?: string;
  /** Its name in a CSV file, and its exact value there. */
  field?: [name: string, value: (row: T) => Field];
  show?(row: T): ComponentChildren;
  kind?: "name" | "figure" | "bar";
  /** Left out at a phone's width. */
  minor?: boolean;
}

export function text<T>(label: string, name: string, value: (row: T) => string | null): Column<T> {
  const show = (row: T) => {
    const shown = printable(value(row) ?? UNKNOWN);
    return <span title={shown}>{shown}</span>;
  };
  return { label, field: [name, value], show, kind: "name" };
}

export function figure<T>(label: string, name: string, value: (row: T) => Maybe, word: (value: Maybe) => string) {
  return { label, field: [name, value], show: (row) => word(value(row)), kind: "figure" } satisfies Column<T>;
}

export const minor = <T,>(column: Column<T>): Column<T> => ({ ...column, minor: true });

interface Props<T> {
  title: string;
  note?: ComponentChildren;
  rows: T[];
  columns: Column<T>[];
  /** How many rows to show at first. */
  brief?: number;
}

const MORE_ROWS = 200;

/** A titled table, which can be saved as CSV. A column in which nothing is known is not shown. */
export function Table<T>({ title, note, rows, columns, brief = 12 }: Props<T>) {
  const [limit, setLimit] = useState(brief);
  const subject = useSubject();
  const shown = columns.filter(({ label, field }) => label && (!field || rows.some((row) => field[1](row) != null)));
  const classOf = (column: Column<T>) => [column.kind, column.minor && "minor"].filter(Boolean).join(" ");
  const fields = columns.flatMap(({ field }) => (field ? [field] : []));
  const saveRows = () =>
    saveCsv(`${subject} ${title}`, [
      fields.map(([name]) => name),
      ...rows.map((row) => fields.map(([, value]) => value(row))),
    ]);
  return (
    <Section title={title} note={note} action={<SaveButton kind="CSV" what={title} onClick={saveRows} />}>
      <table aria-label={title}>
        <thead>
          <tr>
            {shown.map((column) => (
              <th key={column.label} scope="col" class={classOf(column)}>
                {column.label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, limit).map((row, index) => (
            <tr key={index}>
              {shown.map((column) => (
                <td key={column.label} class={classOf(column)}>
                  {column.show?.(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <More left={rows.length - limit} noun="row" onClick={() => setLimit(limit + MORE_ROWS)} />
    </Section>
  );
}

export function More({ left, noun, onClick }: { left: number; noun: string; onClick(): void }) {
  if (left <= 0) return null;
  return (
    <button type="button" class="quiet small more" onClick={onClick}>
      {counted(left, `more ${noun}`)}
    </button>
  );
}
