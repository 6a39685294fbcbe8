// What a recorded job used, and each socket, zone and GPU apart.

import type { Device, Energy, Usage } from "../../engine/summary";
import { duration, joules, type Maybe, reading, wholePercent } from "../../ui/format";
import { figure, minor, Table, text } from "../../ui/Table";

export function Resources({ usage, energy }: { usage: Usage; energy: Energy | null }) {
  const bytes = (value: Maybe) => reading(value, "B");
  const uses: [label: string, name: keyof Usage, word: (value: Maybe) => string][] = [
    ["CPU time", "cpu_seconds", duration],
    ["Peak memory on one node", "peak_memory_bytes", bytes],
    ["Read from disk", "read_bytes", bytes],
    ["Written to disk", "written_bytes", bytes],
    ["The sampler’s own CPU time", "sampler_cpu_seconds", duration],
  ];
  const devices = energy?.devices ?? [];
  return (
    <div class="pair">
      <Table
        title="What the job used"
        rows={uses}
        columns={[
          { label: "Resource", field: ["name", ([, name]) => name], show: ([label]) => label },
          {
            label: "Amount",
            kind: "figure",
            field: ["amount", ([, name]) => usage[name]],
            show: ([, name, word]) => word(usage[name]),
          },
        ]}
      />
      {devices.length > 0 && (
        <Table<Device>
          title="Devices"
          rows={devices}
          brief={8}
          note={devices.some((each) => !each.counted) && "One that is not counted lies within or around another."}
          columns={[
            text("Device", "label", (each) => each.label ?? each.device),
            { field: ["device", (each) => each.device] },
            text("Host", "host", (each) => each.host),
            { field: ["component", (each) => each.component] },
            figure("Energy", "joules", (each) => each.joules, joules),
            minor(figure("Covered", "coverage", (each) => each.coverage, wholePercent)),
            {
              label: "Counted",
              kind: "figure",
              field: ["counted", (each) => each.counted],
              show: (each) => (each.counted ? "yes" : "no"),
            },
          ]}
        />
      )}
    </div>
  );
}
