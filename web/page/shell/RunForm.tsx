// The run's name, and what `--cores`, `--simulated` and `--region` say on the command line.

import { useState } from "preact/hooks";
import { printable } from "sampler-web";
import { configure, MOST_CORES, type Run, rename } from "../state/runs";

export function RunForm({ run, onDone }: { run: Run; onDone(): void }) {
  const [problem, setProblem] = useState("");
  const { name, cores, segments } = run.summary.run;
  const apply = async (form: HTMLFormElement) => {
    const data = new FormData(form);
    const given = (field: string) => String(data.get(field)).trim() || null;
    const figure = (field: string) => Number(given(field)) || null;
    const options = { ...run.options, cores: figure("cores"), simulated_days: figure("days"), region: given("region") };
    const changed = await configure(run, options);
    if (given("name") !== name) await rename(changed, given("name") ?? name);
    onDone();
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    apply(event.target as HTMLFormElement).catch((error: Error) => setProblem(error.message));
  };
  const initial = (value: string | number | null | undefined) => String(value ?? "");
  return (
    <form class="edit" aria-label="Edit the run" onSubmit={submit}>
      <label class="field">
        <span>Name</span>
        <input name="name" defaultValue={name} required />
      </label>
      <label class="field">
        <span>Cores</span>
        <input
          name="cores"
          type="number"
          min={1}
          max={MOST_CORES}
          defaultValue={initial(run.options.cores)}
          placeholder={initial(cores)}
        />
      </label>
      <label class="field">
        <span>Simulated days{segments.length > 1 && " in each segment"}</span>
        <input
          name="days"
          type="number"
          min={1e-9}
          step="any"
          defaultValue={initial(run.options.simulated_days)}
          placeholder={initial(segments[0]?.simulated_days)}
        />
      </label>
      <label class="field">
        <span>Region that times the run</span>
        <input name="region" defaultValue={initial(run.options.region)} />
      </label>
      <button type="submit" class="primary">
        Apply
      </button>
      {problem && (
        <p class="bad" role="alert">
          {printable(problem)}
        </p>
      )}
    </form>
  );
}
