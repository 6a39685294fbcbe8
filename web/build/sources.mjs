// What the page is built from, as one hash. Needs nothing but Node.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";

export const repository = resolve(import.meta.dirname, "../..");

/** The runs behind "Try an example". */
export const EXAMPLES = [{ name: "example", path: "examples/ESMF_Profile.summary", options: {} }];

const SOURCES = [
  ...["Cargo.lock", "Cargo.toml", "LICENSE", "package-lock.json", "scripts/build-viewer"],
  ...["core/Cargo.toml", "core/src"],
  ...["web/Cargo.toml", "web/bindgen/Cargo.toml", "web/bindgen/src", "web/build", "web/page", "web/src"],
  ...EXAMPLES.map((example) => example.path),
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
