import type { Series } from "../../engine/summary";
import { count, reading } from "../../ui/format";
import { type Column, figure, minor, Table, text } from "../../ui/Table";
import { inOrder, titleOf } from "../timeline/names";

export function SeriesTable({ title, note, series }: { title: string; note?: string; series: Series[] }) {
  const level = (label: string, name: "min" | "mean" | "max"): Column<Series> => ({
    label,
    field: [name, (each) => each[name]],
    show: (each) => reading(each[name], each.unit),
    kind: "figure",
  });
  return (
    <Table<Series>
      title={title}
      rows={inOrder(series)}
      note={note}
      columns={[
        { label: "Series", kind: "name", field: ["name", (each) => each.name], show: titleOf },
        minor(
          figure(
            "Trial",
            "trial",
            (each) => each.trial,
            (trial) => String(trial ?? ""),
          ),
        ),
        minor(text("Host", "host", (each) => each.host)),
        minor(text("Device", "device", (each) => each.device)),
        { field: ["unit", (each) => each.unit] },
        minor(level("Least", "min")),
        level("Mean", "mean"),
        level("Greatest", "max"),
        minor(figure("Readings", "samples", (each) => each.samples, count)),
      ]}
    />
  );
}
