import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { sampler } from "./support/launch.mjs";
import { model } from "./support/logs.mjs";
import { eventually, json, scratch, viewerTest } from "./support/viewer.mjs";

const cwd = dirname(scratch("any"));

/** The named columns of a table that is saved as CSV, as numbers. No name here holds a comma. */
async function figures(tab, title, names) {
  const [head, ...rows] = readFileSync(await tab.save(`Save ${title} as CSV`), "utf8")
    .trimEnd()
    .split("\n");
  return rows.map((row) => names.map((name) => Number(row.split(",")[head.split(",").indexOf(name)])));
}

viewerTest("Compare has the figures of `sampler compare`", async (tab) => {
  const logs = { "a.log": model(), "b.log": model({ ocean: 41 }), "slow.log": model({ ocean: 60 }) };
  for (const [name, log] of Object.entries(logs)) await tab.open(scratch(name, log));
  await tab.view("Compare");
  const wanted = json(["compare", ...Object.keys(logs)], { cwd });
  assert.match(wanted.lead, /ocean/);
  await eventually(tab.lead, wanted.lead);
  const found = await figures(tab, "What changed most", ["base", "new", "change"]);
  // The page puts the regions that only repeat another's change last.
  assert.deepEqual(
    found.toSorted(),
    wanted.regions.map((region) => [region.base, region.new, region.change]).toSorted(),
  );

  await tab.enter("spinbutton", "Fail over (%)", "5");
  await tab.page.getByText("Failed the gate of 5%").waitFor();
  await tab.role("checkbox", "slow.log").uncheck();
  await tab.page.getByText("Passed the gate of 5%").waitFor();
  await tab.role("combobox", "New run").selectOption("a.log");
  await eventually(tab.lead, json(["compare", "b.log", "a.log", "--fail-over", "5%"], { cwd }).lead);

  await tab.role("button", "Remove b.log").click();
  await eventually(() => tab.page.locator(".view .callout").textContent(), /two runs or more/);
  await tab.role("checkbox", "slow.log").check();
  await eventually(tab.lead, json(["compare", "slow.log", "a.log", "--fail-over", "5%"], { cwd }).lead);
});

viewerTest("Scaling has the figures of `sampler scale`, with cores and a region given in the page", async (tab) => {
  const names = [];
  for (const factor of [1, 2, 4]) {
    names.push(`x${factor}.log`);
    await tab.open(scratch(names.at(-1), model({ atmosphere: 60 / factor, ocean: 40 })));
  }
  await tab.view("Scaling");
  assert.match(
    await tab.page.locator(".view .callout").textContent(),
    /give each run's cores with the Cores fields below$/,
  );
  for (const [at, name] of names.entries()) {
    await tab.enter("spinbutton", `Cores of ${name}`, String(10 << at));
    await tab.page
      .locator(".runs")
      .getByText(`${10 << at} cores`)
      .waitFor();
  }
  const columns = ["cores", "time", "speedup", "efficiency"];
  const assertSameAs = async (...flags) => {
    const wanted = json(["scale", ...names, "--cores", "10,20,40", ...flags], { cwd });
    await eventually(tab.lead, wanted.lead);
    assert.deepEqual(
      await figures(tab, "By core count", columns),
      wanted.runs.map((run) => columns.map((name) => run[name])),
    );
  };
  await assertSameAs();
  assert.deepEqual(
    (await tab.table("By core count")).map((row) => row[3]),
    ["100.0%", "71.4%", "45.5%"],
  );
  await tab.enter("combobox", "Region", "atmosphere");
  await assertSameAs("--region", "atmosphere");
  await tab.role("button", "Weak").click();
  await assertSameAs("--region", "atmosphere", "--weak");
});

viewerTest("the chart of regions has the bars of the report's plot", async (tab) => {
  const logs = { "before.log": model(), "after.log": model({ ocean: 60, atmosphere: 55 }) };
  for (const [name, log] of Object.entries(logs)) await tab.open(scratch(name, log));
  await tab.view("Compare");
  const figure = tab.section("The regions that changed most");
  const groups = (await figure.getByRole("img").getAttribute("aria-label")).split("; ");
  assert.equal(groups[0], "ocean: 50.0 then 75.0, +50.0%");

  sampler(["compare", ...Object.keys(logs), "--report", "report", "--svg"], { cwd });
  const svg = readFileSync(scratch("report/changes.svg"), "utf8");
  const plotted = Array.from(svg.matchAll(/<text[^>]*>\s*(.*?)\s*<\/text>/g), (match) => match[1]);
  const shown = groups.flatMap((group) => group.split(/: | then /));
  assert.deepEqual(plotted.slice(plotted.indexOf("ocean")), shown);
});

viewerTest("a headline names its region, whether that was typed or set by Edit", async (tab) => {
  await tab.open(scratch("four.log", model()));
  await tab.open(scratch("eight.log", model({ ranks: 8, atmosphere: 30, ocean: 32 })));
  await tab.view("Compare");
  await tab.enter("combobox", "Region", "atmosphere");
  await tab.view("Scaling");
  await eventually(tab.lead, /^On 8 cores `?atmosphere`? is 2\.00 times as fast/);

  await tab.enter("combobox", "Region", "");
  await tab.choose("eight.log");
  await tab.edit({ "Region that times the run": "ocean" });
  for (const view of ["Compare", "Scaling"]) {
    await tab.view(view);
    await eventually(() => tab.page.locator(".view .callout, .lead").first().textContent(), /ocean/);
  }
  await tab.choose("four.log");
  await tab.edit({ "Region that times the run": "ocean" });
  await tab.view("Scaling");
  await eventually(tab.lead, /^On 8 cores `?ocean`? is 1\.25 times as fast/);
  await tab.view("Compare");
  await eventually(tab.lead, /ocean.*40\.0 s against 50\.0 s/);
});

viewerTest("a change that no region explains is given no cause", async (tab) => {
  const job = (seconds) =>
    JSON.stringify({ timings: { payu_model_run_duration_seconds: seconds }, payu_run_status: 0 });
  for (const [name, seconds, ocean] of [
    ["usual", 126, 40],
    ["late", 160, 40.0001],
  ]) {
    scratch(`${name}/output000/model.log`, model({ ocean }));
    scratch(`${name}/payu_jobs/0/run/1.json`, job(seconds));
    await tab.open(scratch(name));
  }
  await tab.view("Compare");
  await eventually(tab.lead, json(["compare", "usual", "late"], { cwd }).lead);
  assert.match(await tab.lead(), /27\.0% longer/);
  assert.equal(await tab.role("table", "Where time was added").count(), 0);
  assert.doesNotMatch(sampler(["compare", "usual", "late"], { cwd }), /Where time was added/);
});

viewerTest("when a run is removed, the next row keeps its own cores and days", async (tab) => {
  await tab.open("examples/scale");
  await tab.view("Scaling");
  await tab.enter("spinbutton", "Cores of n032.out", "40");
  await tab.enter("spinbutton", "Simulated days of n032.out", "5");
  await tab.enter("spinbutton", "Simulated days of n064.out", "7");
  await eventually(() => tab.page.url(), /days@n064\.out=7/);
  await tab.role("button", "Remove n032.out").click();
  const firstRow = tab.role("table", "Runs to use").locator("tbody tr").first().getByRole("spinbutton");
  await eventually(() => firstRow.evaluateAll((boxes) => boxes.map((box) => box.value)), ["", "7"]);
  assert.match(readFileSync(await tab.save("Save Runs to use as CSV"), "utf8"), /^n064\.out,.*,64,true,7,$/m);
});

viewerTest("Trend has the finding and the verdict of `sampler trend`", async (tab) => {
  await tab.open("examples/history");
  await tab.view("Trend");
  await eventually(tab.lead, json(["trend", "examples/history"]).lead);
  assert.match(await tab.lead(), /rose by 8\.3% at night-14/);
  await tab.enter("spinbutton", "Fail over (%)", "5");
  await tab.page.getByText("Failed the gate of 5%").waitFor();
  await tab.assertAccessible();
});

viewerTest("a region that times one run is named in the study's field, runs and files", async (tab) => {
  await tab.open("examples/scale");
  await tab.edit({ "Region that times the run": "Barotropic solver" });
  await tab.view("Scaling");
  await eventually(tab.lead, /Barotropic solver/);
  assert.equal(await tab.role("combobox", "Region").getAttribute("placeholder"), "Barotropic solver");
  assert.match((await tab.table("Runs to use"))[0][1], / in Barotropic solver$/);
  assert.match(await tab.save("Save Speed-up as PNG"), /in-Barotropic-solver/);
});

viewerTest("Scaling names a source of the cores only if every run has it", async (tab) => {
  const note = () => tab.section("By core count").locator(".note").textContent();
  await tab.open("examples/scale");
  await tab.view("Scaling");
  await eventually(note, /Cores are from a table's ranks/);
  await tab.enter("spinbutton", "Cores of n512.out", "600");
  await eventually(note, "Wall time is from FMS's Total runtime.");
});

viewerTest("Layout has the advice of `sampler layout`, and follows a change of ranks", async (tab) => {
  const names = ["small.txt", "large.txt"];
  const example = (name) => readFileSync(new URL(`../../examples/layout/${name}`, import.meta.url));
  for (const name of names) await tab.open(scratch(name, example(name)));
  await tab.view("Layout");
  const advice = json(["layout", ...names], { cwd });
  await eventually(tab.lead, advice.lead);
  assert.equal(await tab.page.locator(".view pre").textContent(), advice.paste[0].text);

  await tab.enter("spinbutton", "OCN ranks", "512");
  const set = advice.components.map(({ name, ranks }) => `--set=${name}=${name === "OCN" ? 512 : ranks}`);
  await eventually(tab.lead, json(["layout", ...names, ...set], { cwd }).lead);
  assert.deepEqual((await figures(tab, "Components", ["ranks"]))[0], [512]);
  await tab.role("button", "Back to the advice").click();
  await tab.enter("spinbutton", "Budget", "1024");
  await eventually(tab.lead, json(["layout", ...names, "--budget", "1024"], { cwd }).lead);
});
