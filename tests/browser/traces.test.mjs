import assert from "node:assert/strict";
import { eventually, inRepository, json, viewerTest } from "./support/viewer.mjs";

const TRACED = "examples/recording/traced.json";

const row = (tab, name) => tab.page.getByRole("row").filter({ hasText: name }).last();
const lanes = (tab) => tab.section("Regions").getByRole("application");

viewerTest("a traced run has the command line's joules, with shared ones in brackets", async (tab) => {
  await tab.open(TRACED);
  const summary = json(["show", inRepository(TRACED)]);
  assert.deepEqual((await tab.summary()).profiles, summary.profiles);
  const radiation = summary.profiles[0].regions.find((region) => region.name === "radiation");
  const joules = `${(radiation.joules / 1000).toPrecision(3)} kJ`;
  const [first] = await tab.table("Where the CPU and DRAM energy went: traceout/esmf_stream_* (4 PETs combined)");
  assert.deepEqual(first.slice(0, 2), ["radiation", joules]);

  await tab.view("Regions");
  assert.equal(await row(tab, "radiation").locator(".joules").textContent(), joules);
  assert.match(await row(tab, "halo exchange").locator(".joules").textContent(), /^\(.* J\)$/);
  await row(tab, "halo exchange").click();
  await eventually(() => tab.page.locator("dt:text-is('Measured as part of') + dd").textContent(), "dynamics");

  await tab.page.getByText("Energy flame graph").click();
  await tab
    .section("Energy flame graph")
    .getByText(/not resolved · halo exchange/)
    .waitFor();
  await tab.assertAccessible();
});

viewerTest("regions lie under the power curve, and each rank's appear on zooming in", async (tab) => {
  await tab.open(TRACED);
  await tab.view("Timeline");
  await lanes(tab).scrollIntoViewIfNeeded();
  const { x, y, width, height } = await lanes(tab).boundingBox();
  // The first radiation runs from 5.5 s to 7 s.
  const { seconds } = json(["show", inRepository(TRACED)]).run;
  await tab.page.mouse.move(x + (6.2 / seconds) * width, y + 80);
  const readout = () => tab.section("Regions").locator(".readout p").textContent();
  await eventually(readout, "[ensemble] RunPhase1 › [ATM] RunPhase1 › radiation");
  await tab.assertAccessible();

  await tab.page.mouse.down();
  await tab.page.mouse.up();
  const length = async () =>
    Number.parseFloat(await tab.role("status", "Span in view").locator("b").first().textContent());
  await eventually(async () => Math.abs((await length()) - 1.5) < 0.2, true);
  await eventually(async () => (await lanes(tab).boundingBox()).height > height + 4 * 16, true);
});
