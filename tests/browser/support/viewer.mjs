// The viewer in a tab that fails its test on any console error or use of the network.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { doubleClickInFirefox, isFirefox, saveInFirefox } from "./firefox.mjs";
import { BROWSERS, launch, needsBrowser, repository, sampler } from "./launch.mjs";
import { drop, viewerFile } from "./page.mjs";

export const viewerUrl = pathToFileURL(viewerFile).href;
export const inRepository = (path) => resolve(repository, path);
export const json = (args, options) => JSON.parse(sampler([...args, "--format", "json"], options));

const PATIENCE_MS = Number(process.env.SAMPLER_PATIENCE_MS ?? 60_000);

const launched = {};
const folder = mkdtempSync(join(tmpdir(), "sampler-viewer-"));

after(async () => {
  for (const browser of Object.values(launched)) await (await browser).close();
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
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("dialog", (dialog) => {
      if (dialog.type() !== "beforeunload") this.faults.push(`a dialog opened: ${dialog.message()}`);
      dialog.accept();
    });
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

  section(title) {
    return this.page.locator(".section", { has: this.role("heading", title) });
  }

  get runs() {
    return this.page.locator(".runs li b");
  }

  names = () => this.runs.allTextContents();
  lead = () => this.page.locator(".lead").textContent();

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

  doubleClick(locator, options) {
    return isFirefox(this.page) ? doubleClickInFirefox(locator, options) : locator.dblclick(options);
  }

  /** Types into a field outside the Edit form. */
  async enter(role, label, text) {
    await this.role(role, label).press("ControlOrMeta+A");
    await this.page.keyboard.press("Backspace");
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
  }

  /** Fills these fields of the Edit form, by their labels, and applies them. */
  async edit(fields) {
    await this.role("button", "Edit").click();
    await this.role("form", "Edit the run").waitFor();
    for (const [label, text] of Object.entries(fields)) {
      const field = this.page.locator(`.edit span:text-is("${label}") + *`);
      await ((await field.locator("option").count()) > 0 ? field.selectOption(text) : field.fill(text));
    }
    await this.role("button", "Apply").click();
    await this.role("form", "Edit the run").waitFor({ state: "detached" });
  }

  async split(button) {
    await this.page.locator("summary", { hasText: "Split" }).click();
    await this.role("button", button).click();
    await this.page.locator(".undo", { hasText: "Split" }).waitFor();
  }

  async choose(run) {
    await this.runs.getByText(run, { exact: true }).click();
    await this.role("heading", run, { level: 1 }).waitFor();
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
    // A study's answer moves what is below it, and Firefox's driver does not notice a click that then misses.
    await this.page.locator('.stack[aria-busy="true"]').waitFor({ state: "detached" });
    if (menu) await this.page.locator("summary", { hasText: menu }).click();
    return this.#saved(() => this.role("button", button).click());
  }

  async #saved(press) {
    const into = mkdtempSync(join(folder, "saved-"));
    if (isFirefox(this.page)) return saveInFirefox(this.page, press, into, PATIENCE_MS);
    const [download] = await Promise.all([this.page.waitForEvent("download"), press()]);
    const path = join(into, download.suggestedFilename());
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
  const deadline = Date.now() + PATIENCE_MS;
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

/** A test in each browser, which begins with the empty viewer. Other `options` are those of Playwright's contexts. */
export function viewerTest(name, body, { skip = false, url = () => viewerUrl, browsers = BROWSERS, ...options } = {}) {
  for (const browser of browsers) {
    test(`${browser}: ${name}`, { skip: needsBrowser(browser) || skip }, async () => {
      launched[browser] ??= launch(browser);
      const settings = { viewport: { width: 1280, height: 800 }, ...options };
      const context = await (await launched[browser]).newContext(settings);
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
}
