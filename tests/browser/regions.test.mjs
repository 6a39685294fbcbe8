import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { sampler } from "./support/launch.mjs";
import { esmf, model } from "./support/logs.mjs";
import { eventually, scratch, viewerTest } from "./support/viewer.mjs";

const shown = (tab) => () => tab.page.locator("[role=gridcell].name").allTextContents();
const selected = (tab) => () => tab.role("complementary").getByRole("heading").textContent();
const field = (tab, label) => tab.page.locator(`.details dt:text-is("${label}") + dd`).textContent();

async function openRegions(tab, log = model()) {
  await tab.open(scratch("model.log", log));
  await tab.view("Regions");
  await tab.page.locator("[role=gridcell]").first().waitFor();
}

viewerTest("the overview ranks regions by their own time, and links to them", async (tab) => {
  await tab.open(scratch("model.log", model()));
  const [first, second] = await tab.table("Where the time went");
  assert.deepEqual(
    [first.slice(0, 3), second.slice(0, 3)],
    [
      ["ocean in model", "35.0", "35.0%"],
      ["radiation in atmosphere", "30.0", "30.0%"],
    ],
  );
  assert.deepEqual((await tab.table("Worst load imbalance"))[0].slice(0, 4), ["model", "100", "125", "80%"]);
  assert.deepEqual(await tab.page.locator(".views a").allTextContents(), ["Overview", "Regions"]);
  await tab.role("table", "Where the time went").getByRole("link", { name: "radiation" }).click();
  await eventually(selected(tab), "radiation");
  await tab.page.goBack();
  await tab.role("table", "Worst load imbalance").waitFor();
});

viewerTest("the tree sorts within each parent, searches and folds", async (tab) => {
  await openRegions(tab);
  assert.deepEqual(await shown(tab)(), ["model", "atmosphere", "radiation", "halo", "ocean", "halo"]);
  await tab.role("button", "Region").click();
  await eventually(shown(tab), ["model", "atmosphere", "halo", "radiation", "ocean", "halo"]);
  await tab.role("button", "Region").click();
  await eventually(shown(tab), ["model", "ocean", "halo", "atmosphere", "radiation", "halo"]);
  await tab.role("searchbox").fill("RADI");
  await eventually(shown(tab), ["model", "atmosphere", "radiation"]);
  await tab.role("searchbox").fill("");
  await eventually(async () => (await shown(tab)()).length, 6);
  await tab.role("button", "Close all").click();
  await eventually(shown(tab), ["model"]);
});

viewerTest("the keyboard walks the tree, and a region shows every field and its line", async (tab) => {
  await openRegions(tab);
  await tab.role("treegrid").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowLeft", "ArrowDown"]) await tab.page.keyboard.press(key);
  await eventually(selected(tab), "ocean");
  assert.deepEqual(await shown(tab)(), ["model", "atmosphere", "ocean", "halo"]);
  const fields = ["Mean", "Min", "Max", "Self", "Slowest rank", "PEs"].map((label) => field(tab, label));
  assert.deepEqual(await Promise.all(fields), ["40 s", "20 s", "50 s", "35 s", "1", "4"]);
  assert.equal(await tab.page.locator(".details .source").textContent(), "model.log:3");
  assert.equal(await tab.page.locator(".details pre").textContent(), model().split("\n")[2].trim());
  await eventually(() => decodeURIComponent(tab.page.url()), /view=regions&row@model\.log=\["model","ocean"\]/);
  await tab.assertAccessible();
});

viewerTest("the flat form joins regions of one name, and is saved as CSV", async (tab) => {
  await openRegions(tab);
  await tab.role("button", "Flat").click();
  await eventually(shown(tab), ["model", "atmosphere", "ocean", "radiation", "halo"]);
  const lines = readFileSync(await tab.save("Save regions as CSV"), "utf8")
    .trimEnd()
    .split("\n");
  assert.equal(lines[0], "name,unit,depth,total,min,max,share,self_share,balance,ranks,calls,merged");
  assert.equal(lines.at(-1), "halo,s,0,20,,,0.2,0.2,,4,20,2");
});

viewerTest("the flame graph's widths are shares, and it zooms", async (tab) => {
  await openRegions(tab);
  await tab.role("button", "Flame graph").click();
  const graph = tab.role("application");
  const at = async (fraction, level) => ({
    position: { x: (await graph.boundingBox()).width * fraction, y: level * 24 + 12 },
  });
  const under = (fraction, level) => async () => {
    await graph.hover(await at(fraction, level));
    return tab.page.locator(".readout p").textContent();
  };
  await eventually(under(0.59, 2), "60.0% · 60.0 s · atmosphere");
  await eventually(under(0.61, 2), "40.0% · 40.0 s · ocean");
  await tab.doubleClick(graph, await at(0.1, 2));
  await eventually(under(0.45, 3), "30.0% · 30.0 s · radiation");
  await tab.page.keyboard.press("ArrowDown");
  await tab.page.keyboard.press("ArrowRight");
  await eventually(selected(tab), "halo");
  await tab.page.keyboard.press("Escape");
  await eventually(under(0.5, 2), /atmosphere/);
  assert.ok(await tab.role("button", "Reset zoom").isDisabled());
});

viewerTest("a table too tall for a browser keeps few rows in the page, and reaches its last", async (tab) => {
  const rows = Array.from({ length: 300_000 }, (_, row) => [0, `r${row}`, 400_000 - row]);
  await openRegions(tab, esmf(rows));
  assert.ok((await shown(tab)()).length < 50);
  await tab.role("treegrid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await tab.role("gridcell", "r299999").click();
  await eventually(selected(tab), "r299999");
  await tab.page.keyboard.press("Home");
  await tab.role("gridcell", "r0").waitFor();
});

viewerTest("the worst imbalance has a component of few ranks, and no even region", async (tab) => {
  const log = `Region            PETs PEs  Count Mean (s)  Min (s)   Min PET Max (s)   Max PET
  all             2000 2000 1     1000.0000 999.0000  0       1001.0000 1
    even          1990 1990 1     900.0000  890.0000  0       910.0000  1
    waves         10   10   1     80.0000   10.0000   1990    200.0000  1991
    land          1990 1990 1     50.0000   40.0000   0       70.0000   1
`;
  await tab.open(scratch("uneven.log", log));
  assert.deepEqual(
    (await tab.table("Worst load imbalance")).map((row) => row[0]),
    ["waves in all", "land in all"],
  );
  assert.match(await tab.section("Worst load imbalance").locator(".note").textContent(), /under 95%/);
});

viewerTest("a share of the run loop is not called one of the run", async (tab) => {
  const rows = [
    [0, "[ESMF]", 300],
    [1, "[ESM] Init 1", 50],
    [1, "[ESM] RunPhase1", 250],
    [2, "[ATM] RunPhase1", 240],
    [2, "[OCN] RunPhase1", 10],
  ];
  const log = scratch("loop.log", esmf(rows));
  await tab.open(log);
  for (const text of [await tab.section("Components").textContent(), sampler(["show", log])]) {
    assert.match(text, /ATM takes 96% of the\s+run\s+loop/);
    assert.doesNotMatch(text, /% of the\s+run\b(?!\s+loop)/);
  }
});

viewerTest("a match can be opened, spaces around a search are ignored, and Flat keeps the selection", async (tab) => {
  await openRegions(tab);
  await tab.role("searchbox").fill("atmos ");
  await eventually(shown(tab), ["model", "atmosphere"]);
  await tab.role("gridcell", "atmosphere").click();
  await tab.page.keyboard.press("ArrowRight");
  await eventually(shown(tab), ["model", "atmosphere", "radiation", "halo"]);
  await tab.role("button", "Flat").click();
  await eventually(shown(tab), ["atmosphere"]);
  await eventually(selected(tab), "atmosphere");
});
