// Hands files to the user.

import { csvField } from "sampler-web";

export type Field = string | number | boolean | null | undefined;

const MAX_NAME_LENGTH = 120;

export function save(name: string, ending: string, content: Blob) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  const safe = name.replace(/[^\p{L}\p{N}._-]+/gu, "-").slice(0, MAX_NAME_LENGTH);
  const trimmed = safe.replace(/^[.-]+|[.-]+$/g, "");
  link.download = `${trimmed || "run"}${ending}`;
  link.click();
  // The browser may ask where to save before it reads the content.
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}

export function saveCsv(name: string, csv: string) {
  save(name, ".csv", new Blob([csv], { type: "text/csv" }));
}

/** CSV of rows that only the page holds. Figures keep every digit, and an unknown one is an empty field. */
export function toCsv(rows: Iterable<Field[]>): string {
  const field = (value: Field) =>
    typeof value === "string" ? csvField(value) : value == null || Number.isNaN(value) ? "" : String(value);
  return Array.from(rows, (row) => `${row.map(field).join(",")}\n`).join("");
}
