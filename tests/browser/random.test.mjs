// Whatever the user chooses, a saved page and a reload show what was on the screen.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { eventually, viewerTest } from "./support/viewer.mjs";

const STEPS = 24;
const STUDIES = [
  [1, ["examples/compare"]],
  [2, ["examples/scale"]],
  [3, ["examples/recording/train.json", "examples/recording/nodes"]],
  [4, ["examples/experiment", "examples/hydro", "examples/determined"]],
];

/** Gives a function that picks one of a list, the same for the same seed. */
function picker(seed) {
  let state = seed * 7919;
  return (list) => {
    state = (state * 48_271) % 2_147_483_647;
    return list[state % list.length];
  };
}

/** What the page shows, but for what tells of the files as they were opened. Null while it is working. */
function shown() {
  if (document.querySelector("[aria-busy=true], .waiting, .reading") || !document.querySelector(".view")) return null;
  const texts = (selector, text) => Array.from(document.querySelectorAll(selector), text);
  const copy = document.querySelector("#app").cloneNode(true);
  for (const each of copy.querySelectorAll(".listed, .details pre, .keeping, .status")) each.remove();
  const walker = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
  const words = [];
  while (walker.nextNode()) words.push(walker.currentNode.data);
  return {
    words,
    controls: texts(".view :is(input, select)", (each) => (each.type === "checkbox" ? each.checked : each.value)),
    chosen: texts("[aria-current=page], .view [aria-pressed=true], [aria-selected=true]", (each) => each.textContent),
  };
}

/** What the page shows once it has stopped changing. */
async function settled(tab) {
  await tab.page.mouse.move(0, 0);
  let [last, times] = [null, 0];
  while (times < 4) {
    await tab.page.waitForTimeout(60);
    const now = JSON.stringify(await tab.page.evaluate(shown));
    times = now === last && now !== "null" ? times + 1 : 0;
    last = now;
  }
  return JSON.parse(last);
}

/** Each kind of control, and what a user does with one. */
const actions = (tab, pick) => ({
  ".views a": (link) => link.click(),
  ".runs a": (link) => link.click(),
  ".view select": async (select) =>
    select.selectOption({ index: pick([...(await select.locator("option").all()).keys()]) }),
  ".view .choice button, .spanbar button:enabled, .view button.link": (button) => button.click(),
  ".view input[type=checkbox]:enabled": (box) => box.click(),
  ".view input[type=number]": async (box) =>
    tab.enter("spinbutton", await box.getAttribute("aria-label"), pick(["2", "5", "64"])),
  ".view input[type=search]": (box) => box.fill(pick(["a", "run", ""])),
  ".view .toolbar input[list]": async () => {
    const names = await tab.page.locator(".toolbar option").evaluateAll((all) => all.map(({ value }) => value));
    await tab.enter("combobox", "Region", pick([...names, ""]));
  },
  ".heading button[aria-expanded]": () =>
    tab.edit({ Name: `run ${pick([...Array(1e4).keys()])}`, Cores: pick(["", "8"]) }),
});

for (const [seed, paths] of STUDIES) {
  viewerTest(`random choices about ${paths.join(", ")} survive saving and a reload`, async (tab) => {
    const pick = picker(Number(process.env.SAMPLER_SEED ?? 0) * STUDIES.length + seed);
    for (const path of paths) await tab.open(path);
    const first = await settled(tab);
    for (let step = 0; step < STEPS; step++) {
      const offered = [];
      for (const [selector, act] of Object.entries(actions(tab, pick))) {
        const controls = await tab.page.locator(selector).locator("visible=true").all();
        if (controls.length > 0) offered.push(() => act(pick(controls)));
      }
      await pick(offered)();
      await settled(tab);
    }
    const wanted = await settled(tab);
    assert.notDeepEqual(wanted, first);
    const isAcrossRuns = await tab.role("button", "Save as a page").isVisible();
    const page = await (isAcrossRuns ? tab.save("Save as a page") : tab.save("Page with every run (.html)", "Save"));

    await tab.page.getByText("Kept in this browser.").waitFor();
    await tab.page.reload();
    await eventually(() => settled(tab), wanted);
    await tab.visit(pathToFileURL(page).href);
    await eventually(() => settled(tab), wanted);
  });
}
