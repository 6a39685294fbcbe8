// The run's name, and what the flags of `sampler show` say of it.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { printable } from "sampler-web";
import { edit } from "../state/actions";
import { EDITS, type ENERGY_NUMBERS, MOST_CORES } from "../state/edits";
import type { Run } from "../state/runs";
import { Suggestions } from "../ui/controls";
import { onKeys } from "../ui/hooks";

/** Each with its label and its least value. */
const ENERGY_FIELDS: Record<(typeof ENERGY_NUMBERS)[number], [string, number]> = {
  cpu_watts: ["Watts of a busy core", 0],
  disk_speed: ["Disk speed (B/s)", 1],
  disk_active_watts: ["Disk watts, active", 0],
  disk_idle_watts: ["Disk watts, idle", 0],
  carbon_intensity: ["Carbon (g/kWh)", 0],
  pue: ["PUE", 1],
};

const DISKS = { nvme: "NVMe", ssd: "SATA SSD", hdd: "hard disk" };

const text = (value: string | number | null | undefined) => String(value ?? "");

export function RunForm({ run, onDone }: { run: Run; onDone(): void }) {
  const [problem, setProblem] = useState("");
  const { cores, segments } = run.summary.run;
  const { edits, given } = run;
  const apply = async (form: HTMLFormElement) => {
    const data = new FormData(form);
    const typed = (field: string) => String(data.get(field) ?? "").trim();
    const change = Object.fromEntries(EDITS.map((field) => [field, typed(field) || undefined]));
    // An empty field sets aside the region that the run's bundle names.
    change.timer = typed("timer") === text(given.region) ? undefined : typed("timer");
    await edit(run, typed("name") || run.name, change);
    onDone();
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    apply(event.target as HTMLFormElement).catch((error: Error) => setProblem(error.message));
  };
  const figure = (name: string, label: string, found: number | null | undefined, limits: object) => (
    <Field key={name} label={label}>
      <input name={name} type="number" {...limits} defaultValue={text(edits[name])} placeholder={text(found)} />
    </Field>
  );
  const isStoredAsMeasured = Boolean(given.model?.no_model) && !(edits.cpu_watts ?? edits.disk ?? edits.disk_speed);
  const disks = { "": given.model?.disk_speed ? "as in the bundle" : "none", ...DISKS };
  const days = `Simulated days${segments.length > 1 ? " in each segment" : ""}`;
  return (
    <form class="edit" aria-label="Edit the run" onSubmit={submit} onKeyDown={onKeys({ Escape: onDone })}>
      <Field label="Name">
        <input name="name" defaultValue={run.name} required />
      </Field>
      {figure("cores", "Cores", cores, { min: 1, max: MOST_CORES })}
      {figure("days", days, segments[0]?.simulated_days, { min: 1e-9, step: "any" })}
      <Field label="Region that times the run">
        <input name="timer" list="timers" defaultValue={text(edits.timer ?? given.region)} />
      </Field>
      <Suggestions id="timers" names={run.likelyRegions} />
      {(run.allSegments > 1 || !run.summary.run.complete || edits.segments) && (
        <Field label="Segments">
          <input name="segments" defaultValue={text(edits.segments)} placeholder="all, or as in 0,4..6" />
        </Field>
      )}
      {run.summary.energy && (
        <fieldset aria-label="Energy">
          <Field label="Disk to model">
            <select name="disk">
              {Object.entries(disks).map(([disk, label]) => (
                <option key={disk} value={disk} selected={disk === text(edits.disk)}>
                  {label}
                </option>
              ))}
            </select>
          </Field>
          {Object.entries(ENERGY_FIELDS).map(([name, [label, min]]) =>
            figure(name, label, given.model?.[name as keyof typeof ENERGY_FIELDS], { min, step: "any" }),
          )}
          <label class="check">
            <input
              name="no_model"
              type="checkbox"
              defaultChecked={isStoredAsMeasured || edits.no_model !== undefined}
              disabled={isStoredAsMeasured}
            />{" "}
            Measured energy only{isStoredAsMeasured && ", as in the bundle, until a model is set here"}
          </label>
        </fieldset>
      )}
      <div class="row">
        <button type="submit" class="primary">
          Apply
        </button>
        <button type="button" onClick={onDone}>
          Cancel
        </button>
      </div>
      {problem && (
        <p class="bad" role="alert">
          {printable(problem)}
        </p>
      )}
    </form>
  );
}

function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: its child is the control
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}
