// Choosing among a run's tables.

import { printable } from "sampler-web";
import type { Run, RunTable } from "../../state/runs";

/** The table to show first: the busiest member's, else the best-informed of those that stand for the whole run. */
export function leadingTable(run: Run, tables: RunTable[]): RunTable | undefined {
  const busiest = run.summary.clusters.flatMap((cluster) => cluster.members);
  const merits: ((table: RunTable) => boolean)[] = [
    (table) => table.overall,
    (table) => table.unit === "s",
    (table) => busiest.some((member) => member.profile === table.source),
    (table) => table.format === run.summary.coupling?.format,
    (table) => table.tree && table.hasSpread,
    (table) => table.hasSpread,
  ];
  return merits.reduce((left, has) => (left.some(has) ? left.filter(has) : left), tables)[0];
}

export function tableChoices(tables: RunTable[]): [number, string][] {
  return tables.map(({ index, title, format, segments }) => [
    index,
    `${printable(title)} · ${format}${segments > 1 ? ` · sum of ${segments} segments` : ""}`,
  ]);
}
