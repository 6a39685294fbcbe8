// What the user can do to the list of runs. Each makes a new state, which the runs then follow.

import { batch } from "@preact/signals";
import { counted } from "sampler-web";
import { takeEngine } from "../engine/engine";
import type { Division } from "../engine/types";
import type { Dropped } from "../input/dropped";
import { exampleFiles } from "../input/packed";
import { choicesOfPart, editsIn } from "./edits";
import { push, replace } from "./history";
import { complain, notices } from "./notices";
import { type Held, read } from "./reading";
import { current, edited, inTurn, type Run, runs, show } from "./runs";
import { hold } from "./sources";
import {
  type Addition,
  type Change,
  type Choices,
  changed,
  choicesOf,
  state,
  WAS,
  withoutRuns,
  withRenamed,
  withRuns,
} from "./store";

/** The example marks three months. */
const EXAMPLE: Choices = { days: "90" };

function additions(found: Held[], opened: number, choices: Choices): Addition[] {
  return found.map((run) => {
    const { name, seconds } = run.digest.summary.run;
    return { name, origin: `${name} ${seconds?.toFixed(3) ?? ""}`.trim(), source: hold(run), opened, choices };
  });
}

export async function open(files: Dropped | Promise<Dropped>, edits: Choices = {}) {
  notices.value = [];
  const engine = takeEngine();
  try {
    const found = await read(await files, engine);
    const before = state.peek();
    const after = withRuns(before, additions(found, Date.now(), edits));
    const added = after.runs.slice(before.runs.length).map((run) => run.name);
    // A URL may have chosen a run before its files were opened.
    const isChosen = added.includes(before.choices.run ?? "");
    const isAwaited = before.choices.run !== undefined && !after.runs.some((run) => run.name === before.choices.run);
    replace(isChosen || isAwaited ? after : changed(after, { run: added[0] }));
  } catch (error) {
    engine.stop();
    complain(error);
  }
}

export const openExample = () => open(exampleFiles(), EXAMPLE);

/** Fails, and changes nothing, if the name is taken or the edits do not fit the run. */
export function edit({ source }: Run, name: string, change: Change) {
  return inTurn(async () => {
    const run = runs.peek().find((each) => each.source === source);
    if (!run) return;
    if (state.peek().runs.some((other) => other.name === name && other.source !== source)) {
      throw new Error(`another run is called ${name}; choose a name of its own`);
    }
    const withChange = (choices: Choices) => changed({ runs: [], choices }, change).choices;
    const result = await edited(run, name, editsIn(withChange(run.edits)));
    const before = state.peek();
    const after = withRenamed(before, run, name, withChange(choicesOf(run, before.choices)));
    batch(() => {
      push(after, `Edited ${name}`);
      show(result);
    });
  });
}

export async function split(run: Run, by: Division) {
  const { parts, lost } = await run.engine.call("split", run.id, by);
  const found = parts.map((part) => ({ ...part, engine: run.engine, dropped: run.dropped }));
  const before = state.peek();
  const place = before.runs.findIndex((entry) => entry.source === run.source);
  const choices = choicesOfPart(choicesOf(run, before.choices), by === "segment");
  // The files that a URL is opened with give the whole, so it must know that it waits for the parts.
  const added = additions(found, run.opened, {}).map((part) => ({
    ...part,
    choices: { ...choices, [WAS]: part.origin },
  }));
  const after = withRuns(withoutRuns(before, [run.name]), added, place);
  push(changed(after, { run: after.runs[place]?.name }), `Split ${run.name} into ${counted(parts.length, "run")}`);
  for (const warning of lost) complain(`In none of the parts: ${warning}`);
}

export function remove(run: Run) {
  const before = state.peek();
  const after = withoutRuns(before, [run.name]);
  const place = before.runs.findIndex((entry) => entry.source === run.source);
  const neighbour = current.peek() === run ? { run: after.runs[Math.max(0, place - 1)]?.name } : {};
  push(changed(after, neighbour), `Removed ${run.name}`);
}
