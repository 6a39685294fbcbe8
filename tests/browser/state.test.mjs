// The user's runs and choices outlive a reload, Back, a rename and saving.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { sampler } from "./support/launch.mjs";
import { model } from "./support/logs.mjs";
import { drop } from "./support/page.mjs";
import { eventually, json, scratch, viewerTest, viewerUrl } from "./support/viewer.mjs";

const kept = (tab) => tab.page.getByText("Kept in this browser.").waitFor();
const selected = (tab) => () => tab.role("complementary").getByRole("heading").textContent();

/** Whether the page would have the browser ask before it is left. */
const asksFirst = (tab) => tab.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

/** How many things each of the browser's stores holds. */
const stored = async () => {
  const answer = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const database = await answer(indexedDB.open("sampler-viewer"));
  const stores = [...database.objectStoreNames];
  return Promise.all(stores.map((name) => answer(database.transaction(name).objectStore(name).count())));
};

viewerTest("a saved comparison reopens with its runs, sides, gate and conclusion", async (tab) => {
  await tab.open("examples/compare");
  await tab.view("Compare");
  await tab.role("combobox", "New run").selectOption("branch.summary");
  await tab.enter("spinbutton", "Fail over (%)", "5");
  await eventually(tab.lead, /^branch\.summary took 9\.3% longer/);
  await tab.role("checkbox", "main-3.summary").uncheck();
  await eventually(tab.lead, /2 baselines/);
  const lead = await tab.lead();

  await tab.visit(pathToFileURL(await tab.save("Save as a page")).href);
  await eventually(tab.lead, lead);
  assert.match(await tab.page.locator(".callout.bad").textContent(), /^Failed the gate of 5%.*radiation/);
});

viewerTest("a saved bundle keeps the edits, and flags override them", async (tab) => {
  await tab.open(scratch("edited.log", model()));
  await tab.edit({ Cores: "48", "Simulated days": "30", "Region that times the run": "ocean" });
  const summary = await tab.summary();
  assert.deepEqual([summary.run.cores, summary.run.seconds], [48, 50]);
  const bundle = await tab.save("Bundle (.json.gz)", "Save");
  assert.deepEqual(json(["show", bundle]), summary);
  assert.equal(json(["show", bundle, "--cores", "7"]).run.cores, 7);

  await tab.visit(viewerUrl);
  await tab.open(bundle);
  assert.deepEqual(await tab.summary(), summary);
});

viewerTest("the energy settings act as their flags do, and a saved bundle keeps them", async (tab) => {
  const recording = "examples/recording/nodes";
  await tab.open(recording);
  await tab.edit({ "Disk to model": "hdd", "Carbon (g/kWh)": "400", PUE: "1.3" });
  const { energy } = json(["show", recording, "--disk", "hdd", "--carbon-intensity", "400", "--pue", "1.3"]);
  assert.deepEqual((await tab.summary()).energy, energy);
  assert.deepEqual(json(["show", await tab.save("Bundle (.json.gz)", "Save")]).energy, energy);
});

viewerTest("the Edit form shows the energy settings that a bundle holds", async (tab) => {
  const bundle = scratch("settings.json");
  const settings = ["--disk", "hdd", "--no-model"];
  sampler(["export", "examples/recording/train.json", ...settings, "--to", "bundle", "-o", bundle]);
  await tab.open(bundle);
  await tab.role("button", "Edit").click();
  assert.equal(await tab.page.locator(".edit select option:checked").textContent(), "as in the bundle");
  assert.equal(await tab.page.locator(".edit [name=no_model]").isChecked(), true);
});

viewerTest("a reload keeps the runs, their edits and the view, until they are forgotten", async (tab) => {
  await tab.open(scratch("first.log", model()));
  await tab.open(scratch("second.log", model({ ocean: 80 })));
  await tab.edit({ Name: "slow ocean", Cores: "48" });
  await tab.view("Regions");
  await tab.role("gridcell", "radiation").click();
  const summary = await tab.summary();
  await kept(tab);
  assert.equal(await asksFirst(tab), false);

  await tab.page.reload();
  await eventually(tab.names, ["first.log", "slow ocean"]);
  await eventually(selected(tab), "radiation");
  assert.deepEqual(await tab.summary(), summary);

  await tab.visit(viewerUrl);
  await tab.role("button", "Reopen the last 2 runs").click();
  await eventually(tab.names, ["first.log", "slow ocean"]);

  await tab.role("button", "Close and forget").click();
  await eventually(tab.names, []);
  await eventually(() => tab.page.evaluate(stored), [0, 0]);
});

viewerTest("where storage is refused, the page says so and leaving asks first", async (tab) => {
  await tab.page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("refused", "SecurityError");
    };
  });
  await tab.visit(viewerUrl);
  assert.equal(await asksFirst(tab), false);
  await tab.open(scratch("unkept.log", model()));
  await tab.page.getByText("This browser will not keep them").waitFor();
  assert.equal(await asksFirst(tab), true);
});

viewerTest("removing, splitting and editing can be undone, and a double click removes one run", async (tab) => {
  await tab.open("examples/experiment");
  for (const name of ["b.log", "c.log"]) await tab.open(scratch(name, model()));
  await tab.choose("b.log");
  await tab.edit({ Cores: "48" });
  await tab.doubleClick(tab.role("button", "Remove b.log"));
  await eventually(tab.names, ["experiment", "c.log"]);
  await tab.role("button", "Undo").click();
  await eventually(tab.names, ["experiment", "b.log", "c.log"]);
  await eventually(() => tab.fact("Cores"), "48");
  await tab.role("button", "Undo").click();
  await eventually(() => tab.fact("Cores"), "4");

  await tab.choose("experiment");
  const whole = await tab.summary();
  await tab.split("By segment, into 3 runs");
  await tab.page.goBack();
  await eventually(tab.names, ["experiment", "b.log", "c.log"]);
  assert.deepEqual(await tab.summary(), whole);
});

viewerTest("Back does not close a run that was opened since", async (tab) => {
  await tab.open(scratch("first.log", model()));
  await tab.view("Regions");
  await tab.open(scratch("second.log", model()));
  await tab.page.goBack();
  await tab.role("table", "Where the time went").waitFor();
  assert.deepEqual(await tab.names(), ["first.log", "second.log"]);
});

viewerTest("a URL chooses by name, whatever is opened after it and in whatever order", async (tab) => {
  const [a, b] = [scratch("a.log", model()), scratch("b.log", model({ ocean: 90 }))];
  await tab.open(a);
  await tab.open(b);
  await tab.view("Regions");
  await tab.role("gridcell", "radiation").click();
  await eventually(() => tab.page.url(), /radiation/);

  await tab.visit(tab.page.url());
  await tab.open(scratch("other.log", model()));
  await tab.open(b);
  await eventually(selected(tab), "radiation");
  assert.equal(await tab.page.locator("h1").textContent(), "b.log");
});

viewerTest("a URL finds runs that were renamed or numbered, and gives no verdict without them", async (tab) => {
  const [slow, quick] = [scratch("slow/run.log", model({ ocean: 90 })), scratch("quick/run.log", model())];
  await tab.open(quick);
  await tab.open(slow);
  await tab.open(scratch("third.log", model()));
  await tab.edit({ Name: "control", Cores: "4" });
  await tab.view("Compare");
  await tab.role("combobox", "New run").selectOption("run.log (2)");
  await tab.enter("spinbutton", "Fail over (%)", "5");
  await eventually(tab.lead, /^run\.log \(2\) took 50\.0% longer/);
  const lead = await tab.lead();

  await tab.visit(tab.page.url());
  await tab.open(slow);
  await tab.open(quick);
  await tab.page.getByText("Not all the runs of this study are open.").waitFor();
  assert.match(await tab.page.locator(".awaited").textContent(), /choices about control\./);
  await tab.open(scratch("third.log"));
  await eventually(tab.lead, lead);
  assert.deepEqual(await tab.names(), ["run.log (2)", "run.log", "control"]);
});

viewerTest("a URL waits for the parts of a run that was split", async (tab) => {
  await tab.open("examples/experiment");
  await tab.split("By segment, into 3 runs");
  await tab.visit(tab.page.url());
  await tab.open("examples/experiment");
  await tab.role("button", "Go on without").waitFor();
  await tab.split("By segment, into 3 runs");
  await tab.role("button", "Go on without").waitFor({ state: "detached" });
  assert.deepEqual(await tab.names(), ["output000", "output001", "output002"]);
});

viewerTest("the parts of a run that a study left out stay out of it", async (tab) => {
  for (const path of ["compare/main-1.summary", "experiment", "compare/branch.summary"]) {
    await tab.open(`examples/${path}`);
  }
  await tab.view("Compare");
  await tab.role("checkbox", "experiment").uncheck();
  await eventually(tab.lead, /longer than main-1\.summary/);
  const lead = await tab.lead();
  await tab.view("Overview");
  await tab.choose("experiment");
  await tab.split("By segment, into 3 runs");
  await eventually(async () => (await tab.names()).length, 5);
  await tab.view("Compare");
  await eventually(tab.lead, lead);
});

viewerTest("Back undoes a split after a reload too", async (tab) => {
  await tab.open("examples/experiment");
  await tab.split("By segment, into 3 runs");
  await eventually(async () => (await tab.names()).length, 3);
  await kept(tab);
  await tab.page.reload();
  await eventually(async () => (await tab.names()).length, 3);
  await tab.page.evaluate(() => history.back());
  await eventually(tab.names, ["experiment"]);
});

viewerTest("runs that are reopened take the URL's choices", async (tab) => {
  await tab.open("examples/compare");
  await tab.view("Compare");
  await tab.role("combobox", "New run").selectOption("branch.summary");
  await eventually(tab.lead, /^branch/);
  const url = tab.page.url();
  await tab.role("combobox", "New run").selectOption("main-2.summary");
  await eventually(tab.lead, /^main-2/);
  await kept(tab);

  await tab.visit(url);
  await tab.role("button", "Reopen the last 4 runs").click();
  await eventually(tab.lead, /^branch/);
});

viewerTest("a saved page's edit outlasts a typed URL, but not one in which it was cleared", async (tab) => {
  await tab.open(scratch("saved.log", model()));
  await tab.edit({ Cores: "100" });
  const page = pathToFileURL(await tab.save("Page with every run (.html)", "Save")).href;
  await tab.visit(`${page}#view=overview`);
  await eventually(() => tab.fact("Cores"), "100");
  await tab.edit({ Cores: "" });
  await tab.visit(tab.page.url());
  await eventually(() => tab.fact("Cores"), "4");
});

viewerTest("if another tab forgets the runs, this one says so and leaving asks first", async (tab) => {
  await tab.open(scratch("shared.log", model()));
  await kept(tab);
  await tab.page.evaluate(() => {
    const request = indexedDB.open("sampler-viewer");
    request.onsuccess = () => {
      const transaction = request.result.transaction("bundles", "readwrite");
      transaction.objectStore("bundles").clear();
      transaction.oncomplete = () => dispatchEvent(new Event("focus"));
    };
  });
  await tab.page.getByText("This browser will not keep them").waitFor();
  assert.equal(await asksFirst(tab), true);

  // Runs are closed and opened in turn, so the next one is kept after all that the removal does.
  await tab.role("button", "Remove shared.log").click();
  await eventually(tab.names, []);
  await tab.open(scratch("next.log", model()));
  await kept(tab);
  assert.deepEqual(await tab.page.evaluate(stored), [1, 1]);
});

viewerTest("a span and a device outlast another view and a new name", async (tab) => {
  await tab.open("examples/recording/train.json");
  await tab.view("Timeline");
  await tab.role("combobox", "Device").selectOption("GPU 1 (made up)");
  await tab.role("button", "epoch 2").click();
  const span = () => tab.role("status", "Span in view").textContent();
  await tab.page.locator("button:enabled", { hasText: "Whole run" }).waitFor();
  await eventually(async () => /^[\d.]+ s0\.0/.test(await span()), false);
  const before = await span();
  assert.match(before, /GPU 1/);
  await tab.view("Overview");
  await tab.edit({ Name: "renamed" });
  await tab.view("Timeline");
  await eventually(span, before);
});

viewerTest("an empty file does not stop those that come with it", async (tab) => {
  const folder = dirname(scratch("job/job.out", model()));
  await drop(tab.page, [`${folder}/job.out`, scratch("job/job.err", "")]);
  await eventually(() => tab.fact("Wall time"), "2 min 5 s");
});

viewerTest("Escape leaves an edit unapplied", async (tab) => {
  await tab.open(scratch("any.log", model()));
  await tab.role("button", "Edit").click();
  await tab.role("spinbutton", "Cores").fill("48");
  await tab.page.keyboard.press("Escape");
  await tab.role("form", "Edit the run").waitFor({ state: "detached" });
  assert.equal(await tab.fact("Cores"), "4");
});
