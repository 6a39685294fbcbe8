import type { RunTable } from "../../state/runs";

/** The options of a control that chooses among these tables. */
export function tableChoices(tables: RunTable[]): [string, string][] {
  return tables.map(({ key }) => [key, key]);
}

/** The table that the state names; or else the one at `index`, or the first. */
export function tableAmong(tables: RunTable[], key: string | undefined, index?: number | null) {
  return tables.find((each) => each.key === key) ?? tables.find((each) => each.index === index) ?? tables[0];
}
