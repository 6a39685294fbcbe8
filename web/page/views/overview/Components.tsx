// Which components of a coupled model set its pace, and which wait.

import { printable } from "sampler-web";
import type { Coupling } from "../../engine/summary";
import { Bar } from "../../ui/bars";
import { count, greatest, isKnown, number, percent } from "../../ui/format";
import { figure, minor, Table } from "../../ui/Table";

export function Components({ coupling }: { coupling: Coupling }) {
  const { components, waiting_core_hours: hours, waiting_share: share } = coupling;
  const scale = greatest(components.map((each) => each.seconds));
  const waiting =
    isKnown(hours) &&
    `Waiting and passing fields took ${number(hours)} core-hours, ${percent(share)} of the run loop’s.`;
  return (
    <Table<Coupling["components"][0]>
      title="Components"
      rows={components}
      note={printable(
        [coupling.bottleneck.length === 0 && coupling.lead, waiting, ...coupling.evidence].filter(Boolean).join(" "),
      )}
      columns={[
        {
          label: "Component",
          kind: "name",
          field: ["name", (each) => each.name],
          show: ({ name, model, sets_pace }) => (
            <>
              {printable(name)}
              {model && <span class="within"> {printable(model)}</span>}
              {sets_pace && <span class="caution"> sets the pace</span>}
            </>
          ),
        },
        { field: ["model", (each) => each.model] },
        { field: ["sets_pace", (each) => each.sets_pace] },
        minor(figure("Ranks", "ranks", (each) => each.ranks, count)),
        figure("Waits (s)", "waiting_seconds", (each) => each.waiting_seconds, number),
        figure(coupling.format === "cime" ? "Slowest (s)" : "Mean (s)", "seconds", (each) => each.seconds, number),
        {
          label: "Size",
          kind: "bar",
          minor: true,
          show: (each) => <Bar value={each.seconds} scale={scale} tone={each.sets_pace ? "caution" : undefined} />,
        },
      ]}
    />
  );
}
