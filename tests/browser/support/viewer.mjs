// The viewer in a tab that fails its test on any console error or use of the network.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { launch, repository, sampler, skip } from "./launch.mjs";
import { drop, viewerFile } from "./page.mjs";

export const viewerUrl = pathToFileURL(viewerFile).href;
export const inRepository = (path) => resolve(repository, path);
export const json = (args, options) => JSON.parse(sampler([...args, "--format", "json"], options));

let browser;
const folder = mkdtempSync(join(tmpdir(), "sampler-viewer-"));

after(async () => {
  await (await browser)?.close();
  rmSync(folder, { recursive: true, force: true });
});

/** A path in a folder that is removed afterwards, holding `content` if there is any. */
export function scratch(name, content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

class Tab {
  faults = [];
  #visited = new Set();

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(60_000);
    page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("dialog", (dialog) => this.faults.push(`a dialog opened: ${dialog.message()}`) && dialog.dismiss());
    page.context().on("request", (request) => {
      const url = request.url().split("#")[0];
      if (!this.#visited.has(url) && !/^(blob|data):/.test(url)) this.faults.push(`a request for ${url}`);
    });
  }

  async visit(url) {
    this.#visited.add(url.split("#")[0]);
    await this.page.goto("about:blank");
    await this.page.goto(url);
    await this.role("main").waitFor();
  }

  role(role, name, options = {}) {
    return this.page.getByRole(role, { name, exact: true, ...options });
  }

  get runs() {
    return this.page.locator(".runs li b");
  }

  /** Drops files and folders together, and waits for the run that they make. */
  async open(...paths) {
    const before = await this.runs.count();
    await drop(this.page, paths);
    await this.runs.nth(before).or(this.role("alert")).first().waitFor();
    assert.deepEqual(await this.role("alert").allTextContents(), []);
  }

  async view(name) {
    await this.role("navigation", "Views").getByRole("link", { name }).click();
    await this.page.locator(".views [aria-current]", { hasText: name }).waitFor();
  }

  /** The text of each cell of a titled table's body. */
  async table(title) {
    const rows = this.role("table", title).locator("tbody tr");
    await rows.first().waitFor();
    return rows.evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));
  }

  /** The headline figure with this label. */
  fact(label) {
    return this.page
      .locator(".facts > div", { has: this.page.locator(`dt:text-is("${label}")`) })
      .locator(".value")
      .textContent();
  }

  /** Presses a button, in a menu if one is named, and returns the path of the file that it saves. */
  async save(button, menu) {
    if (menu) await this.page.locator("summary", { hasText: menu }).click();
    return this.#saved(() => this.role("button", button).click());
  }

  async #saved(press) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), press()]);
    const path = join(mkdtempSync(join(folder, "saved-")), download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** The summary as the page saves it. This is asked for so often that it does not wait for the menu to open. */
  async summary() {
    const press = () => this.page.getByText("Summary (.json)").dispatchEvent("click");
    return JSON.parse(readFileSync(await this.#saved(press), "utf8"));
  }

  async assertAccessible() {
    // Scripts that are evaluated from outside are not subject to the page's policy.
    if (!(await this.page.evaluate(() => "axe" in window))) await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() =>
      window.axe.run({ resultTypes: ["violations"], preload: false }),
    );
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      [],
    );
  }
}

/** Waits until `look` gives `wanted`, since the page answers each action a moment later. */
export async function eventually(look, wanted) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    try {
      const found = await look();
      return wanted instanceof RegExp ? assert.match(found, wanted) : assert.deepEqual(found, wanted);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resume) => setTimeout(resume, 25));
    }
  }
}

/** A test that begins with the empty viewer. Other `options` are those of Playwright's contexts. */
export function viewerTest(name, body, { skip: missing = false, url = () => viewerUrl, ...options } = {}) {
  test(name, { skip: skip || missing }, async () => {
    browser ??= launch();
    const context = await (await browser).newContext({ viewport: { width: 1280, height: 800 }, ...options });
    try {
      const tab = new Tab(await context.newPage());
      await tab.visit(await url());
      await body(tab);
      assert.deepEqual(tab.faults, []);
    } finally {
      await context.close();
    }
  });
}
