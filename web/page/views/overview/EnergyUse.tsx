// Energy by component, with what was modelled told apart from what was measured.

import type { Component, Components, Energy } from "../../engine/summary";
import { palette } from "../../state/theme";
import { Canvas } from "../../ui/Canvas";
import { Figure } from "../../ui/Figure";
import { greatest, isKnown, joules, wholePercent } from "../../ui/format";
import { fillBox } from "../../ui/paint";
import { figure, minor, Table, text } from "../../ui/Table";

export const COMPONENTS: [keyof Components<unknown>, string][] = [
  ["cpu", "CPU"],
  ["dram", "DRAM"],
  ["gpu", "GPU"],
  ["disk", "Disk"],
];

const METHODS: Record<Component["method"], string> = {
  counter: "measured by a counter",
  integrated: "measured as power",
  model: "modelled",
  mixed: "by mixed methods",
  missing: "unknown",
};

const BAR = 30;

export function provenance({ measured_joules, modelled_joules }: Energy): string {
  if (!modelled_joules) return "measured";
  return measured_joules
    ? `${joules(measured_joules)} measured, ${joules(modelled_joules)} modelled`
    : "modelled, not measured";
}

export function EnergyUse({ energy }: { energy: Energy }) {
  const rows = COMPONENTS.map(([key, label]) => ({ label, ...energy.components[key] }));
  const unsure = (method: Component["method"]) =>
    method === "model" || (method === "mixed" && !!energy.modelled_joules);
  const scale = greatest(rows.map((row) => row.joules));
  const { accent, caution } = palette.value;
  const legend = [
    ...(energy.measured_joules ? [{ label: `Measured, ${joules(energy.measured_joules)}`, colour: accent }] : []),
    ...(energy.modelled_joules
      ? [{ label: `Modelled, ${joules(energy.modelled_joules)}`, colour: caution, hatched: true }]
      : []),
  ];
  const own = energy.shared_node === false ? null : energy.components.cpu.job_joules;
  const apart = [
    isKnown(own) && `The job’s own part of the CPU energy is estimated at ${joules(own)}.`,
    isKnown(energy.emissions?.pue) &&
      `With a PUE of ${energy.emissions.pue}, the building used ${joules(energy.emissions.facility_joules)}.`,
    isKnown(energy.node_joules) && `The whole-node meter read ${joules(energy.node_joules)}, which is not added.`,
    isKnown(energy.platform_joules) &&
      `The platform counter read ${joules(energy.platform_joules)}, which is not added.`,
  ];
  return (
    <div class="pair">
      <Figure title="Energy by component" legend={legend} note={apart.filter(Boolean).join(" ")}>
        <Canvas
          label={rows.map((row) => `${row.label} ${joules(row.joules)}, ${METHODS[row.method]}`).join("; ")}
          height={rows.length * BAR + 12}
          draw={(pen, width, colours) => {
            pen.font = colours.font(13);
            rows.forEach((row, index) => {
              const y = 10 + (index + 0.5) * BAR;
              const length = isKnown(row.joules) ? Math.max(1, (row.joules / scale || 0) * (width - 130)) : 0;
              const modelled = unsure(row.method);
              fillBox(pen, [52, y - 9, length, 18], modelled ? caution : accent, modelled ? colours.paper : undefined);
              pen.fillStyle = colours.ink;
              pen.fillText(row.label, 0, y);
              pen.fillStyle = length ? colours.ink : colours.muted;
              pen.fillText(length ? joules(row.joules) : "unknown", 52 + (length && length + 8), y);
            });
          }}
        />
      </Figure>
      <Table<Component & { label: string }>
        title="How it was found"
        rows={rows}
        note={rows
          .filter((row) => row.reason)
          .map((row) => `${row.label}: ${row.reason}`)
          .join("\n")}
        columns={[
          text("Part", "component", (row) => row.label),
          figure("Energy", "joules", (row) => row.joules, joules),
          minor(figure("Busy", "active_joules", (row) => row.active_joules, joules)),
          { label: "Method", field: ["method", (row) => row.method], show: (row) => METHODS[row.method] },
          { label: "Of", field: ["scope", (row) => row.scope], show: (row) => row.scope && `the ${row.scope}` },
          minor(figure("Covered", "coverage", (row) => row.coverage, wholePercent)),
          { field: ["reason", (row) => row.reason] },
        ]}
      />
    </div>
  );
}
