import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { binary, sampler } from "./support/launch.mjs";
import { esmf, model } from "./support/logs.mjs";
import { eventually, inRepository, json, scratch, viewerTest } from "./support/viewer.mjs";

const cwd = dirname(scratch("any"));
const MARKUP = "</script><img src=x onerror=alert(1)><!--";
const marked = esmf([
  [0, MARKUP, 10],
  [1, "=1+1", 4],
]);

function view(...args) {
  const page = scratch("page.html");
  sampler(["view", ...args, "-o", page], { cwd });
  return pathToFileURL(page).href;
}

viewerTest("`sampler view` makes a page that holds the run and its flags", async (tab) => {
  const args = [inRepository("examples/experiment"), "--cores", "12", "--segments", "1..2"];
  await tab.visit(view(...args));
  assert.deepEqual(await tab.summary(), json(["show", ...args]));
});

viewerTest("with --each, every path is a run, and the URL chooses the run and the view", async (tab) => {
  // Random names do not shrink, so the second run takes several pieces.
  const large = esmf(Array.from({ length: 30_000 }, () => [0, `r${randomBytes(36).toString("hex")}`, 1]));
  const url = view("--each", scratch("small.log", model()), scratch("large.log", large));
  await tab.visit(`${url}#run=large.log&view=regions&form@large.log=flat`);
  await eventually(() => tab.runs.allTextContents(), ["small.log", "large.log"]);
  assert.match(await tab.page.locator(".tree footer").textContent(), /^30,000 regions/);
  assert.equal(await tab.role("button", "Flat").getAttribute("aria-pressed"), "true");
});

viewerTest("markup in a name is only text, in a saved page too", async (tab) => {
  const assertText = async () => {
    await tab.view("Regions");
    await tab.role("gridcell", MARKUP).click();
    await tab.role("heading", MARKUP, { level: 2 }).waitFor();
    assert.equal(await tab.page.locator("img").count(), 0);
  };
  scratch("<img src=x onerror=alert(2)>.log", marked);
  await tab.visit(view("<img src=x onerror=alert(2)>.log", "--region", MARKUP));
  await assertText();
  assert.match(readFileSync(await tab.save("Save regions as CSV"), "utf8"), /^'=1\+1,/m);

  await tab.role("button", "Edit").click();
  await tab.role("textbox", "Name").fill(MARKUP);
  await tab.role("button", "Apply").click();
  await tab.role("heading", MARKUP, { level: 1 }).waitFor();
  const { profiles } = await tab.summary();
  await tab.visit(pathToFileURL(await tab.save("Page with every run (.html)", "Save")).href);
  await assertText();
  const saved = await tab.summary();
  assert.deepEqual([saved.profiles, saved.run.seconds_from], [profiles, "region"]);
  assert.deepEqual(await tab.runs.allTextContents(), [MARKUP]);
});

viewerTest("a saved bundle gives the command line the same summary", async (tab) => {
  for (const example of ["examples/experiment", "examples/recording/nodes", "examples/determined", "examples/hydro"]) {
    await tab.open(example);
    assert.deepEqual(json(["show", await tab.save("Bundle (.json.gz)", "Save")]), await tab.summary());
  }
});

viewerTest(
  "the page's policy forbids the network, to its Workers too",
  async (tab) => {
    await tab.open(scratch("any.log", model()));
    // A `data:` address asks nothing of any server, and only the policy could make it fail.
    const attempt = () =>
      fetch("data:,hello").then(
        () => "fetched",
        () => "refused",
      );
    assert.deepEqual(
      [await tab.page.evaluate(attempt), await tab.page.workers()[0].evaluate(attempt)],
      ["refused", "refused"],
    );
    const policy = await tab.page.locator("meta[http-equiv]").getAttribute("content");
    assert.match(policy, /^default-src 'none'/);
    assert.doesNotMatch(policy, /\*|https?:|'self'|unsafe-inline/);
    tab.faults = tab.faults.filter((fault) => !/Content Security Policy/.test(fault));
  },
  // Firefox's driver cannot reach into a Worker.
  { browsers: ["Chromium"] },
);

function run(args, env) {
  return spawnSync(binary, ["view", ...args], {
    cwd,
    encoding: "utf8",
    env: { PATH: process.env.PATH, TMPDIR: cwd, ...env },
  });
}

for (const [program, env] of [
  ["browser", (path) => ({ BROWSER: `no-such-browser:${path}` })],
  ["desktop/xdg-open", (path) => ({ DISPLAY: ":0", PATH: `${dirname(path)}:${process.env.PATH}` })],
]) {
  test(`without -o, \`view\` starts ${program}`, async () => {
    const opened = scratch(`${program}.html`);
    const browser = scratch(program, `#!/bin/sh\ncp "$1" "$0.part" && mv "$0.part" "${opened}"\n`);
    chmodSync(browser, 0o755);
    const { status, stdout } = run([scratch("run.log", model())], env(browser));
    assert.deepEqual([status, stdout], [0, ""]);
    await eventually(() => existsSync(opened), true);
    assert.match(readFileSync(opened, "utf8"), /"name":"run\.log"/);
  });
}

test("with no browser or no display, `view` prints the path", () => {
  for (const env of [{ BROWSER: "no-such-browser" }, {}]) {
    const { status, stdout, stderr } = run([], env);
    assert.equal(status, 0);
    assert.match(stderr, /no browser/);
    assert.equal(readFileSync(stdout.trimEnd(), "utf8"), readFileSync(inRepository("web/viewer.html"), "utf8"));
  }
});

test("`view` writes nothing when its input or flags are bad, and never over its input", () => {
  const log = scratch("input.log", model());
  const refusals = [
    [["absent.log", "-o", "refused.html"], /absent\.log: there is no such file/],
    [[log, "--region", "sea", "-o", "refused.html"], /no region named `sea`/],
    [[log, "-o", "input.log"], /is being read/],
  ];
  for (const [args, message] of refusals) {
    const { status, stderr } = run(args);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.ok(!existsSync(scratch("refused.html")));
  assert.equal(readFileSync(log, "utf8"), model());
});

viewerTest(
  "a page that a notebook embeds as a blob follows its own links",
  async (tab) => {
    const page = sampler(["view", inRepository("examples/ESMF_Profile.summary"), "-o", "-"]);
    const notebook = await tab.page.context().browser().newPage();
    await notebook.goto(pathToFileURL(scratch("notebook.html", "<iframe width=1200 height=700></iframe>")).href);
    await notebook.locator("iframe").evaluate((frame, text) => {
      frame.src = URL.createObjectURL(new Blob([text], { type: "text/html" }));
    }, page);
    const frame = notebook.frameLocator("iframe");
    await frame.getByRole("link", { name: "Regions", exact: true }).click();
    await frame.getByRole("treegrid").waitFor();
    await notebook.close();
  },
  { browsers: ["Chromium"] },
);
