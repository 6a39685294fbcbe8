// Finds the programs that the browser tests run.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { chromium, firefox } from "playwright-core";

export const repository = resolve(import.meta.dirname, "../../..");
export const binary = resolve(process.env.SAMPLER_BINARY ?? join(repository, "target/debug/sampler"));

function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const PROGRAMS = {
  Chromium: process.env.SAMPLER_CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome"),
  Firefox: process.env.SAMPLER_FIREFOX ?? onPath("firefox-esr", "firefox"),
};

export const BROWSERS = Object.keys(PROGRAMS);

/** A test's `skip` option: false if `what` is there. Where SAMPLER_NO_SKIP is set, as in CI, it fails instead. */
export function needs(what, found) {
  if (!found && process.env.SAMPLER_NO_SKIP !== undefined) {
    throw new Error(`${what} is missing, and no test may be skipped`);
  }
  return found ? false : `needs ${what}`;
}

/** The `skip` option of a test that opens this browser. */
export const needsBrowser = (name) => needs(name, PROGRAMS[name]);

/** Firefox is the system's own, driven through WebDriver BiDi, which takes the release of Playwright in package.json. */
export function launch(name = "Chromium") {
  const executablePath = PROGRAMS[name];
  if (name === "Firefox") return firefox.launch({ executablePath, channel: "moz-firefox" });
  const args = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
  ];
  return chromium.launch({ executablePath, args });
}

/** Runs the binary and returns its standard output. Throws unless it succeeds. */
export function sampler(args, options = {}) {
  return execFileSync(binary, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 30, ...options });
}
