// Every view, opened from a file and from a server, in both themes and at both widths.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { model } from "./support/logs.mjs";
import { viewerFile } from "./support/page.mjs";
import { eventually, scratch, viewerTest } from "./support/viewer.mjs";

const server = createServer((_, response) =>
  response.setHeader("content-type", "text/html").end(readFileSync(viewerFile)),
);
after(() => server.close());

async function served() {
  if (!server.listening) await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}/viewer.html`;
}

/** How many of a PNG's pixels in its last lines, where the legend is, differ from the background. */
function legendInk(tab, path, chartWidth) {
  return tab.page.evaluate(
    async ([bytes, chartWidth]) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const lines = Math.round((30 * image.width) / (chartWidth + 32));
      const pen = new OffscreenCanvas(image.width, lines).getContext("2d");
      pen.drawImage(image, 0, lines - image.height);
      const pixels = new Uint32Array(pen.getImageData(0, 0, image.width, lines).data.buffer);
      return pixels.filter((pixel) => pixel !== pixels.at(-1)).length;
    },
    [[...readFileSync(path)], chartWidth],
  );
}

async function visitEveryView(tab) {
  const check = async (view, chart) => {
    await tab.view(view);
    if (chart === "Flame graph") await tab.role("button", chart).click();
    const canvas = tab.section(chart).locator("canvas");
    const isDrawn = (canvas) =>
      canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
    await eventually(() => canvas.evaluate(isDrawn), true);
    assert.match(tab.page.url(), new RegExp(`view=${view.toLowerCase()}`));
    assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${view} is too wide`);
    await tab.assertAccessible();
    const picture = await tab.save(`Save ${chart} as PNG`);
    // A canvas has no box while it is being replaced.
    let box;
    await eventually(async () => {
      box = await canvas.boundingBox();
      return box !== null;
    }, true);
    assert.ok((await legendInk(tab, picture, box.width)) > 100, `${chart} has no legend`);
  };
  await tab.open("examples/recording/nodes", "examples/viewer/ESMF_Profile.summary");
  await check("Overview", "Energy by component");
  await tab.view("Regions");
  await tab.role("gridcell", "barotropic solver").click();
  await tab.assertAccessible();
  await check("Regions", "Flame graph");
  await check("Timeline", "CPU power");
  await check("Ranks", "CPU use by member");

  await tab.page.locator(".runs button").click();
  await tab.open(scratch("four.log", model()));
  await tab.open(scratch("eight.log", model({ ranks: 8, atmosphere: 32, ocean: 30 })));
  await check("Compare", "The regions that changed most");
  await check("Scaling", "Speed-up");
}

viewerTest("every view works from a file, in light, on a laptop", visitEveryView);

viewerTest("every view works from a server, in dark, on a phone", visitEveryView, {
  url: served,
  colorScheme: "dark",
  viewport: { width: 375, height: 740 },
});

viewerTest("the theme can be changed, and views chosen, by keyboard", async (tab) => {
  await tab.open(scratch("any.log", model()));
  const reach = async (target) => {
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      assert.ok(presses < 20, "Tab does not reach it");
      await tab.page.keyboard.press("Tab");
    }
    await tab.page.keyboard.press("Enter");
  };
  await reach(tab.role("button", "Dark theme"));
  await eventually(() => tab.page.evaluate(() => getComputedStyle(document.body).colorScheme), "dark");
  await reach(tab.role("link", "Regions"));
  await tab.role("treegrid").waitFor();
});

test("the page is at most 1.5 MB, and carries the notices of what it bundles", () => {
  assert.ok(statSync(viewerFile).size <= 1_500_000);
  const page = readFileSync(viewerFile, "utf8");
  for (const name of ["preact", "uplot", "aho-corasick", "zlib-rs"])
    assert.match(page, new RegExp(`^${name} \\d+\\.`, "m"));
});
