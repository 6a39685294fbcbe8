import assert from "node:assert/strict";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { sampler } from "./support/launch.mjs";
import { chatter, model } from "./support/logs.mjs";
import { drop } from "./support/page.mjs";
import { eventually, inRepository, json, scratch, viewerTest } from "./support/viewer.mjs";

/** Firefox's driver cannot. */
const PICKS_A_FOLDER = { browsers: ["Chromium"] };

viewerTest("the empty page says what it takes, and has an example", async (tab) => {
  assert.match(await tab.role("main").textContent(), /ESMF.*\.tar/s);
  await tab.assertAccessible();
  await tab.role("button", "Try an example").click();
  await tab.view("Timeline");
  await tab.view("Regions");
});

viewerTest(
  "files and folders can be picked",
  async (tab) => {
    const pick = async (button, path) => {
      const [chooser] = await Promise.all([tab.page.waitForEvent("filechooser"), tab.role("button", button).click()]);
      await chooser.setFiles(path);
    };
    await pick("Choose files", scratch("picked.log.gz", gzipSync(model())));
    await eventually(tab.names, ["picked.log"]);
    await pick("Add folder", inRepository("examples/experiment"));
    await eventually(tab.names, ["picked.log", "experiment"]);
    assert.deepEqual(await tab.summary(), json(["show", "experiment"], { cwd: inRepository("examples") }));
  },
  PICKS_A_FOLDER,
);

viewerTest(
  "a table can be pasted",
  async (tab) => {
    await tab.page.evaluate((text) => navigator.clipboard.writeText(text), model());
    await tab.page.keyboard.press("ControlOrMeta+V");
    assert.equal(await tab.fact("Wall time"), "2 min 5 s");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

viewerTest("the files of one job are one run, which can be split", async (tab) => {
  const ice = "Timing information:\n\nTimer   1:     Total      20.00 seconds\n";
  await tab.open(scratch("coupler.log", model()), scratch("ice.log", ice));
  assert.deepEqual(await tab.names(), ["coupler.log and 1 other"]);
  await tab.page.locator("summary", { hasText: "Split" }).click();
  await tab.role("button", "By file, into 2 runs").click();
  await eventually(tab.names, ["coupler.log", "ice.log"]);
});

viewerTest("a dropped folder whose last segment is empty is incomplete", async (tab) => {
  const folder = dirname(dirname(scratch("emptied/output000/model.log", model())));
  mkdirSync(join(folder, "output001"), { recursive: true });
  await tab.open(folder);
  assert.equal((await tab.summary()).run.complete, false);
});

viewerTest("`sampler view` opens each run of a folder", async (tab) => {
  const page = scratch("several.html");
  sampler(["view", inRepository("examples/scale"), "-o", page]);
  await tab.visit(pathToFileURL(page).href);
  await eventually(tab.names, ["n032.out", "n064.out", "n128.out", "n256.out", "n512.out"]);
});

viewerTest("each of the runs that are dropped together is opened, and can be renamed and removed", async (tab) => {
  const paths = [10, 2].map((ranks) => scratch(`n${ranks}.log`, model({ ranks })));
  await tab.open(...paths);
  await tab.open(scratch("later.log", model()));
  await tab.runs.first().click();
  await eventually(tab.names, ["n2.log", "n10.log", "later.log"]);
  assert.deepEqual(await tab.summary(), json(["show", "n2.log"], { cwd: dirname(paths[0]) }));

  await tab.role("button", "Edit").click();
  await tab.role("textbox", "Name").fill("two ranks");
  await tab.role("button", "Apply").click();
  await eventually(tab.names, ["two ranks", "n10.log", "later.log"]);
  await tab.role("button", "Remove n10.log").click();
  await eventually(tab.names, ["two ranks", "later.log"]);
  assert.equal((await tab.summary()).run.name, "two ranks");
});

viewerTest(
  "a folder with a crashed segment is as incomplete as on the command line",
  async (tab) => {
    const folder = dirname(dirname(scratch("crashed/output000/run.log", model())));
    scratch("crashed/output001/run.log", "Segmentation fault\n");
    const [chooser] = await Promise.all([
      tab.page.waitForEvent("filechooser"),
      tab
        .role("button", /folder/i)
        .first()
        .click(),
    ]);
    await chooser.setFiles(folder);
    await eventually(tab.names, ["crashed"]);
    const summary = await tab.summary();
    assert.equal(summary.run.complete, false);
    assert.deepEqual(summary, json(["show", "crashed"], { cwd: dirname(folder) }));
  },
  PICKS_A_FOLDER,
);

viewerTest("cores, simulated time and the timing region act as their flags do", async (tab) => {
  const log = scratch("flags.log", model());
  await tab.open(log);
  await tab.role("button", "Edit").click();
  await tab.role("spinbutton", "Cores").fill("48");
  await tab.role("spinbutton", "Simulated days").fill("30");
  await tab.role("combobox", "Region that times the run").fill("sea");
  await tab.role("button", "Apply").click();
  assert.match(await tab.role("alert").textContent(), /no region named `sea`/);
  assert.equal(await tab.fact("Cores"), "4");
  await tab.assertAccessible();

  await tab.role("combobox", "Region that times the run").fill("ocean");
  await tab.role("button", "Apply").click();
  await eventually(() => tab.fact("Cores"), "48");
  const flags = ["--cores", "48", "--simulated", "30d", "--region", "ocean"];
  assert.deepEqual(await tab.summary(), json(["show", "flags.log", ...flags], { cwd: dirname(log) }));
});

viewerTest("a bad file is named, and leaves the loaded runs alone", async (tab) => {
  await tab.open(scratch("good.log", model()));
  const bad = [
    [scratch("empty.log", ""), /^empty\.log: the file is empty/],
    [scratch("ocean.nc", Buffer.from("CDF\x01\0\0\0\0")), /^ocean\.nc: this is a binary file.*ESMF/s],
    [scratch("cut.json.gz", gzipSync(model()).subarray(0, 20)), /^cut\.json\.gz: it is cut short/],
    [dirname(scratch("nothing/yet")), /^nothing: none of the files in it/],
  ];
  for (const [path, message] of bad) {
    await drop(tab.page, [path]);
    await eventually(() => tab.role("alert").textContent(), message);
  }
  await tab.assertAccessible();
  assert.deepEqual(await tab.names(), ["good.log"]);
  assert.equal((await tab.summary()).run.seconds, 125);
});

viewerTest("a long read shows its progress, and cancelling it leaves the loaded runs alone", async (tab) => {
  await tab.open(scratch("kept.log", model()));
  // Members of a gzip file follow one another, so this is 10 GB of text that takes a moment to write.
  const [long, member] = [scratch("long.log.gz", ""), gzipSync(chatter(1 << 24), { level: 1 })];
  for (let members = 0; members < 600; members++) appendFileSync(long, member);
  await drop(tab.page, [long]);
  await eventually(() => tab.role("progressbar").evaluate((bar) => bar.position > 0 && bar.position < 1), true);
  await tab.view("Regions");
  await tab.role("gridcell", "radiation").waitFor();

  await tab.role("button", "Cancel").click();
  await tab.role("progressbar").waitFor({ state: "detached" });
  await eventually(() => tab.page.workers().length, 1);
  assert.deepEqual(await tab.role("alert").allTextContents(), []);
  await tab.open(scratch("next.log", model()));
  assert.deepEqual(await tab.names(), ["kept.log", "next.log"]);
});

viewerTest("a link that is followed straight after another change is not lost", async (tab) => {
  for (const name of ["a.log", "b.log", "c.log"]) await tab.open(scratch(name, model()));
  await tab.runs.nth(1).click();
  await eventually(() => tab.page.locator("h1").textContent(), "b.log");
  await tab.page.evaluate(async () => {
    document.querySelector(".runs button").click();
    await new Promise((resume) => setTimeout(resume));
    document.querySelectorAll(".runs a")[1].click();
  });
  await eventually(() => tab.page.locator("h1").textContent(), "c.log");
});
