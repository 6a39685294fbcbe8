// What is partial or modelled is said to be so, wherever it is shown or saved.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withLostChannels } from "./support/recordings.mjs";
import { eventually, inRepository, json, scratch, viewerTest } from "./support/viewer.mjs";

const node = (name) => `examples/recording/nodes/${name}.json`;
const callouts = (tab) => async () => (await tab.page.locator(".view .callout").allTextContents()).join("\n");

/** The words that are drawn on a chart's PNG as it is saved. */
async function wordsOnPng(tab, title) {
  await tab.page.evaluate(() => {
    const write = CanvasRenderingContext2D.prototype.fillText;
    window.written = [];
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      if (!this.canvas.isConnected) window.written.push(text);
      write.call(this, text, ...place);
    };
  });
  await tab.save(`Save ${title} as PNG`);
  return tab.page.evaluate(() => window.written.join(" "));
}

viewerTest("a missing node is named in every view, CSV and PNG", async (tab) => {
  const missing = /the recording of n2 is missing/;
  await tab.open(node("n1"), node("n3"));
  const views = [
    ["Overview", "Energy by node", "Energy by component"],
    ["Timeline", "Each window", "CPU power"],
    ["Ranks", "Ranks, busiest first", "CPU use by member"],
  ];
  for (const [view, table, chart] of views) {
    await tab.view(view);
    await eventually(callouts(tab), missing);
    assert.match(readFileSync(await tab.save(`Save ${table} as CSV`), "utf8"), missing);
    assert.match(await wordsOnPng(tab, chart), missing);
  }
  await tab.view("Timeline");
  await eventually(() => tab.role("status", "Span in view").textContent(), /32\.1 kJ.*on n1 and n3$/);
});

viewerTest("a GPU that stops answering is named beside the span's energy", async (tab) => {
  const isSecondGpu = ({ device }) => device === "GPU-00000001-made-up";
  const path = scratch("stopped.json", withLostChannels("examples/recording/train.json", isSecondGpu, 3));
  const warning = json(["show", path]).warnings.find((each) => /GPU/.test(each));
  assert.match(warning, /GPU 1/);
  await tab.open(path);
  await tab.view("Timeline");
  await eventually(async () => (await callouts(tab)()).includes(warning), true);
});

viewerTest("a member with no CPU line is named beside the busiest", async (tab) => {
  const folder = scratch("silent");
  cpSync(inRepository("examples/hydro"), folder, { recursive: true });
  const output = join(folder, "shard1.stdout");
  writeFileSync(output, readFileSync(output, "utf8").replace(/^CPU:.*\n/m, ""));
  await tab.open(folder);
  await tab.view("Ranks");
  assert.equal(await tab.fact("Busiest member"), "2");
  await eventually(callouts(tab), /member 1/);
});

viewerTest("of three nodes, only the one without RAPL is drawn as modelled, and it is named", async (tab) => {
  const unmetered = withLostChannels(node("n2"), ({ source }) => source === "rapl");
  await tab.open(node("n1"), scratch("n2.json", unmetered), node("n3"));
  await tab.edit({ "Watts of a busy core": "10" });
  const chart = tab.section("Energy by component");
  await eventually(() => chart.locator(".note").textContent(), /CPU energy is modelled on n2\./);
  const { energy } = await tab.summary();
  const { cpu, dram } = energy.components;
  assert.ok(cpu.modelled_joules > 0 && cpu.modelled_joules < cpu.joules && !dram.modelled_joules);

  /** The share of a bar, from its start, that has no hatching. Bars are counted from the top. */
  const solidShare = (bar) =>
    chart.locator("canvas").evaluate((canvas, bar) => {
      const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const pixels = new Uint32Array(data.buffer);
      const isColoured = (at) => data[4 * at + 3] === 255 && Math.abs(data[4 * at] - data[4 * at + 2]) > 60;
      const lines = Array.from({ length: height }, (_, y) =>
        Array.from({ length: width }, (_, x) => y * width + x).filter(isColoured),
      );
      const tops = [...lines.keys()].filter((y) => lines[y].length > 5 && !(lines[y - 1]?.length > 5));
      const line = lines[tops[bar] + 5];
      const broken = line.findIndex((at, nth) => at !== line[0] + nth || pixels[at] !== pixels[line[0]]);
      return broken < 0 ? 1 : broken / (line.at(-1) - line[0]);
    }, bar);
  const measured = 1 - cpu.modelled_joules / cpu.joules;
  await eventually(async () => Math.abs((await solidShare(0)) - measured) < 0.05, true);
  assert.ok((await solidShare(1)) > 0.9);
});

viewerTest("the CSV of a study's runs has each one's caveats", async (tab) => {
  await tab.open(node("n1"), node("n3"));
  await tab.open("examples/recording/train.json");
  await tab.view("Compare");
  assert.match(readFileSync(await tab.save("Save Runs to use as CSV"), "utf8"), /the recording of n2 is missing/);
});
