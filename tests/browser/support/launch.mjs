// Finds the programs that the browser tests run.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const repository = resolve(import.meta.dirname, "../../..");
export const binary = resolve(process.env.SAMPLER_BINARY ?? join(repository, "target/debug/sampler"));

const executablePath =
  process.env.SAMPLER_CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

/** A test's `skip` option: false if `what` is there. Where SAMPLER_NO_SKIP is set, as in CI, it fails instead. */
export function needs(what, found) {
  if (!found && process.env.SAMPLER_NO_SKIP !== undefined) {
    throw new Error(`${what} is missing, and no test may be skipped`);
  }
  return found ? false : `needs ${what}`;
}

/** The `skip` option of every test that opens a browser. */
export const skip = needs("Chromium", executablePath);

export function launch() {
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
