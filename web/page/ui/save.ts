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

/** Any caveats go in the first row of a last column. No field holds a line end. */
export function saveCsv(name: string, csv: string, caveats: string[]) {
  const added = ["caveats", csvField(caveats.join(" | "))];
  const withCaveats = () =>
    csv
      .trimEnd()
      .split("\n")
      .map((line, at) => `${line},${added[at] ?? ""}\n`);
  save(name, ".csv", new Blob(caveats.length > 0 ? withCaveats() : [csv], { type: "text/csv" }));
}

/** CSV of rows that only the page holds. Figures keep every digit, and an unknown one is an empty field. */
export function toCsv(rows: Iterable<Field[]>): string {
  const field = (value: Field) =>
    typeof value === "string" ? csvField(value) : value == null || Number.isNaN(value) ? "" : String(value);
  return Array.from(rows, (row) => `${row.map(field).join(",")}\n`).join("");
}
