import { useState } from "preact/hooks";
import { counted, printable } from "sampler-web";
import { pageWith } from "../input/packed";
import { complain } from "../state/notices";
import { type Run, runs, split } from "../state/runs";
import { Menu } from "../ui/controls";
import { save } from "../ui/save";
import { RunForm } from "./RunForm";

export function RunHeader({ run }: { run: Run }) {
  const [editing, setEditing] = useState(false);
  const { name } = run.summary.run;
  return (
    <div class="heading">
      <div class="title">
        <h1 title={printable(name)}>{printable(name)}</h1>
        <p class="note">{printable(run.overview.about)}</p>
      </div>
      <div class="row">
        <button type="button" aria-expanded={editing} onClick={() => setEditing(!editing)}>
          Edit
        </button>
        {run.files > 1 && (
          <Menu label="Split">
            {run.folders > 1 && action(`By folder, into ${counted(run.folders, "run")}`, () => split(run, true))}
            {action(`By file, into ${counted(run.files, "run")}`, () => split(run, false))}
          </Menu>
        )}
        <Menu label="Save">
          {action("Bundle (.json.gz)", async () => save(name, ".json.gz", await bundleOf(run)))}
          {action("Summary (.json)", async () => save(name, ".summary.json", await run.engine.call("summary", run.id)))}
          {action("Page with every run (.html)", async () => save(name, ".html", await pageOf(runs.value)))}
        </Menu>
      </div>
      {editing && <RunForm run={run} onDone={() => setEditing(false)} />}
    </div>
  );
}

export function AllRunsHeader() {
  return (
    <div class="heading">
      <div class="title">
        <h1>{counted(runs.value.length, "run")} side by side</h1>
        <p class="note">{runs.value.map((run) => printable(run.summary.run.name)).join(" · ")}</p>
      </div>
      {action("Save as a page", async () => save("runs", ".html", await pageOf(runs.value)))}
    </div>
  );
}

function action(label: string, act: () => Promise<void>) {
  return (
    <button type="button" onClick={() => act().catch(complain)}>
      {label}
    </button>
  );
}

async function bundleOf({ engine, id }: Run) {
  return engine.call("compress", await engine.call("bundle", id));
}

async function pageOf(all: Run[]) {
  const pack = async (run: Run) => ({ name: run.summary.run.name, options: run.options, file: await bundleOf(run) });
  return pageWith(await Promise.all(all.map(pack)));
}
