import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { sampler } from "./support/launch.mjs";
import { model } from "./support/logs.mjs";
import { eventually, json, scratch, viewerTest } from "./support/viewer.mjs";

const cwd = dirname(scratch("any"));
const lead = (tab) => () => tab.page.locator(".lead").textContent();

/** The named columns of a table that is saved as CSV, as numbers. No name here holds a comma. */
async function figures(tab, title, names) {
  const [head, ...rows] = readFileSync(await tab.save(`Save ${title} as CSV`), "utf8")
    .trimEnd()
    .split("\n");
  return rows.map((row) => names.map((name) => Number(row.split(",")[head.split(",").indexOf(name)])));
}

async function enter(tab, role, label, text) {
  await tab.role(role, label).fill(text);
  await tab.role(role, label).press("Enter");
}

viewerTest("Compare has the figures of `sampler compare`", async (tab) => {
  const logs = { "a.log": model(), "b.log": model({ ocean: 41 }), "slow.log": model({ ocean: 60 }) };
  for (const [name, log] of Object.entries(logs)) await tab.open(scratch(name, log));
  await tab.view("Compare");
  const wanted = json(["compare", ...Object.keys(logs)], { cwd });
  assert.match(wanted.lead, /ocean/);
  await eventually(lead(tab), wanted.lead);
  const found = await figures(tab, "What changed most", ["base", "new", "change"]);
  // The page puts the regions that only repeat another's change last.
  assert.deepEqual(
    found.toSorted(),
    wanted.regions.map((region) => [region.base, region.new, region.change]).toSorted(),
  );

  await enter(tab, "spinbutton", "Fail over (%)", "5");
  await tab.page.getByText("Failed the gate of 5%").waitFor();
  await tab.role("checkbox", "slow.log").uncheck();
  await tab.page.getByText("Passed the gate of 5%").waitFor();
  await tab.role("combobox", "New run").selectOption("a.log");
  await eventually(lead(tab), json(["compare", "b.log", "a.log", "--fail-over", "5%"], { cwd }).lead);

  await tab.role("button", "Remove b.log").click();
  await eventually(() => tab.page.locator(".view .callout").textContent(), /two runs or more/);
  await tab.role("checkbox", "slow.log").check();
  await eventually(lead(tab), json(["compare", "slow.log", "a.log", "--fail-over", "5%"], { cwd }).lead);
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
    await enter(tab, "spinbutton", `Cores of ${name}`, String(10 << at));
    await tab.page
      .locator(".runs")
      .getByText(`${10 << at} cores`)
      .waitFor();
  }
  const columns = ["cores", "time", "speedup", "efficiency"];
  const assertSameAs = async (...flags) => {
    const wanted = json(["scale", ...names, "--cores", "10,20,40", ...flags], { cwd });
    await eventually(lead(tab), wanted.lead);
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
  await enter(tab, "textbox", "Region", "atmosphere");
  await assertSameAs("--region", "atmosphere");
  await tab.role("button", "Weak").click();
  await assertSameAs("--region", "atmosphere", "--weak");
});

viewerTest("the chart of regions has the bars of the report's plot", async (tab) => {
  const logs = { "before.log": model(), "after.log": model({ ocean: 60, atmosphere: 55 }) };
  for (const [name, log] of Object.entries(logs)) await tab.open(scratch(name, log));
  await tab.view("Compare");
  const figure = tab.page.locator(".section", { has: tab.role("heading", "The regions that changed most") });
  const groups = (await figure.getByRole("img").getAttribute("aria-label")).split("; ");
  assert.equal(groups[0], "ocean: 50.0 then 75.0, +50.0%");

  sampler(["compare", ...Object.keys(logs), "--report", "report", "--svg"], { cwd });
  const svg = readFileSync(scratch("report/changes.svg"), "utf8");
  const plotted = Array.from(svg.matchAll(/<text[^>]*>\s*(.*?)\s*<\/text>/g), (match) => match[1]);
  const shown = groups.flatMap((group) => group.split(/: | then /));
  assert.deepEqual(plotted.slice(plotted.indexOf("ocean")), shown);
});
