// What the page is built from, as one hash. Needs nothing but Node.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";

export const repository = resolve(import.meta.dirname, "../..");

/** The files of the run behind "Try an example". */
export const EXAMPLE = [
  ...["n1", "n2", "n3"].map((node) => `examples/recording/nodes/${node}.json`),
  "examples/viewer/ESMF_Profile.summary",
];

const SOURCES = [
  ...["Cargo.lock", "Cargo.toml", "LICENSE", "package-lock.json", "scripts/build-viewer"],
  ...["core/Cargo.toml", "core/src"],
  ...["web/Cargo.toml", "web/bindgen/Cargo.toml", "web/bindgen/src", "web/build", "web/page", "web/src"],
  ...EXAMPLE,
];

function filesUnder(path) {
  if (basename(path).startsWith(".")) return [];
  if (!statSync(join(repository, path)).isDirectory()) return [path];
  return readdirSync(join(repository, path))
    .sort()
    .flatMap((name) => filesUnder(`${path}/${name}`));
}

export function sourcesHash() {
  const hash = createHash("sha256");
  for (const path of SOURCES.flatMap(filesUnder)) {
    const content = readFileSync(join(repository, path));
    hash.update(`${path} ${content.length}\n`).update(content);
  }
  return hash.digest("hex");
}
