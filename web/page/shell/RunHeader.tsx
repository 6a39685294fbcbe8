import { useRef, useState } from "preact/hooks";
import { counted, printable } from "sampler-web";
import { pageWith } from "../input/packed";
import { split } from "../state/actions";
import { complain } from "../state/notices";
import { type Run, runs } from "../state/runs";
import { bundleOf } from "../state/sources";
import { state } from "../state/store";
import { Menu } from "../ui/controls";
import { save } from "../ui/save";
import { RunForm } from "./RunForm";

export function RunHeader({ run }: { run: Run }) {
  const [editing, setEditing] = useState(false);
  const { name } = run;
  const editButton = useRef<HTMLButtonElement>(null);
  const stopEditing = () => {
    setEditing(false);
    editButton.current?.focus();
  };
  return (
    <div class="heading">
      <div class="title">
        <h1 title={printable(name)}>{printable(name)}</h1>
        <p class="note">{printable(run.overview.about)}</p>
      </div>
      <div class="row">
        <button ref={editButton} type="button" aria-expanded={editing} onClick={() => setEditing(!editing)}>
          Edit
        </button>
        {run.divisions.length > 0 && (
          <Menu label="Split">
            {run.divisions.map(([by, parts]) =>
              action(`By ${by}, into ${counted(parts, "run")}`, () => split(run, by)),
            )}
          </Menu>
        )}
        <Menu label="Save">
          {action("Bundle (.json.gz)", async () => save(name, ".json.gz", await editedBundle(run)))}
          {action("Summary (.json)", async () => save(name, ".summary.json", await run.engine.call("summary", run.id)))}
          {action("Page with every run (.html)", async () => save(name, ".html", await wholePage()))}
        </Menu>
      </div>
      {editing && <RunForm run={run} onDone={stopEditing} />}
    </div>
  );
}

export function AllRunsHeader() {
  return (
    <div class="heading">
      <div class="title">
        <h1>{counted(runs.value.length, "run")} side by side</h1>
        <p class="note">{runs.value.map((run) => printable(run.name)).join(" · ")}</p>
      </div>
      {action("Save as a page", async () => save("runs", ".html", await wholePage()))}
    </div>
  );
}

function action(label: string, act: () => Promise<void>) {
  return (
    <button key={label} type="button" onClick={() => act().catch(complain)}>
      {label}
    </button>
  );
}

function editedBundle({ engine, id }: Run) {
  return engine.call("bundle", id, true);
}

/** The runs as they were opened, and the state that makes the rest. */
async function wholePage() {
  const { runs: open, choices } = state.peek();
  const packed = open.map(async (run) => ({ ...run, bundle: await bundleOf(run.source) }));
  return pageWith(await Promise.all(packed), choices);
}
