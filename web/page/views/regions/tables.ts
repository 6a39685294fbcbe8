import type { RunTable } from "../../state/runs";

/** The options of a control that chooses among these tables. */
export function tableChoices(tables: RunTable[]): [number, string][] {
  return tables.map(({ index, fullTitle }) => [index, fullTitle]);
}
