// Splitting a run by its segments, nodes or files.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { model } from "./support/logs.mjs";
import { eventually, inRepository, json, scratch, viewerTest } from "./support/viewer.mjs";

const SEGMENTS = ["output000", "output001", "output002"];

async function summariesOf(tab, names) {
  await eventually(tab.names, names);
  const summaries = [];
  for (const name of names) {
    await tab.choose(name);
    summaries.push(await tab.summary());
  }
  return summaries;
}

viewerTest("each segment keeps its job file's time and days, and the edits", async (tab) => {
  await tab.open("examples/experiment");
  await tab.split("By segment, into 3 runs");
  const figures = ({ run }) => [Math.round(run.seconds), run.segments[0].simulated_days, run.cores];
  // A job file has only the date that its segment reached, so the first segment's length is not known.
  assert.deepEqual((await summariesOf(tab, SEGMENTS)).map(figures), [
    [775, null, 256],
    [775, 30, 256],
    [775, 30, 256],
  ]);

  await tab.open("examples/experiment");
  await tab.edit({ Cores: "300", "Simulated days in each segment": "30" });
  for (const name of SEGMENTS) await tab.role("button", `Remove ${name}`).click();
  await tab.split("By segment, into 3 runs");
  assert.deepEqual((await summariesOf(tab, SEGMENTS)).map(figures), Array(3).fill([775, 30, 300]));
});

viewerTest("a failed segment stays failed, and no other takes its warnings", async (tab) => {
  const folder = scratch("failed");
  cpSync(inRepository("examples/experiment"), folder, { recursive: true });
  const job = `${folder}/payu_jobs/1/run/4101.pbs.json`;
  writeFileSync(job, readFileSync(job, "utf8").replaceAll('_status": 0', '_status": 139'));
  await tab.open(folder);
  await tab.split("By segment, into 3 runs");
  const [first, second, third] = await summariesOf(tab, SEGMENTS);
  assert.deepEqual([first.run.exit_status, second.run.exit_status, third.run.exit_status], [0, 139, 0]);
  assert.match(await tab.page.locator(".runs li").nth(1).textContent(), /failed$/);
  assert.deepEqual([first.warnings, third.warnings], [[], []]);
});

viewerTest("each node keeps its own energy, and none is said to lack the others", async (tab) => {
  const { run, energy } = json(["show", inRepository("examples/recording/nodes")]);
  const { hosts } = energy;
  await tab.open("examples/recording/nodes");
  await tab.split("By node, into 3 runs");
  const parts = await summariesOf(
    tab,
    hosts.map(({ host }) => `ocean (made up) on ${host}`),
  );
  assert.deepEqual(
    parts.map(({ run, energy, warnings }) => [run.cores, run.complete, energy.joules, warnings]),
    hosts.map(({ joules }) => [run.cores / 3, true, joules, []]),
  );
});

viewerTest("two files of one name are two runs", async (tab) => {
  await tab.open(scratch("a/run.log", model()), scratch("b/run.log", model({ ocean: 400 })));
  await eventually(async () => (await tab.names()).length, 2);
  const summaries = await summariesOf(tab, await tab.names());
  assert.deepEqual(summaries.map(({ run }) => run.seconds).toSorted(), [125, 575]);
});
