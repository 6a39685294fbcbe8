import type { Series } from "../../engine/summary";
import { count, reading } from "../../ui/format";
import { type Column, figure, minor, Table, text } from "../../ui/Table";

export function SeriesTable({ title, series }: { title: string; series: Series[] }) {
  const level = (label: string, name: "min" | "mean" | "max"): Column<Series> => ({
    label,
    field: [name, (each) => each[name]],
    show: (each) => reading(each[name], each.unit),
    kind: "figure",
  });
  return (
    <Table<Series>
      title={title}
      rows={series}
      columns={[
        text("Series", "name", (each) => each.name),
        minor(
          figure(
            "Trial",
            "trial",
            (each) => each.trial,
            (trial) => String(trial ?? ""),
          ),
        ),
        minor(text("Host", "host", (each) => each.host)),
        text("Device", "device", (each) => each.device),
        { field: ["unit", (each) => each.unit] },
        minor(level("Least", "min")),
        level("Mean", "mean"),
        level("Greatest", "max"),
        minor(figure("Readings", "samples", (each) => each.samples, count)),
      ]}
    />
  );
}
