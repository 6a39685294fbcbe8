// The licences of everything that the page bundles.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { repository } from "./sources.mjs";

const cargo = (...args) =>
  execFileSync("cargo", [...args, "--locked"], { cwd: repository, encoding: "utf8", maxBuffer: 1 << 26 });

/** The crates in the WASM, and where their sources are. */
function crates() {
  const target = "wasm32-unknown-unknown";
  const tree = cargo("tree", "-p", "sampler-web", "--target", target, "-e", "normal,no-proc-macro", "--prefix", "none");
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  return JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", target))
    .packages.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map(({ name, version, manifest_path }) => ({ name, version, folder: dirname(manifest_path) }));
}

/** The npm packages among the files that esbuild read. */
function packages(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  return [...folders].sort().map((path) => {
    const { name, version } = JSON.parse(readFileSync(join(repository, path, "package.json"), "utf8"));
    return { name, version, folder: join(repository, path) };
  });
}

/** Of a choice of licences, MIT's. */
function licenceIn(folder) {
  const files = readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .sort();
  const file = files.find((name) => /mit/i.test(name)) ?? files[0];
  if (file) return readFileSync(join(folder, file), "utf8");

  // Some npm packages only name their licence, and credit others in a comment that opens their code.
  const { license, author, main } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  if (license !== "MIT") throw new Error(`${folder} has no licence file`);
  const credits =
    readFileSync(join(folder, main), "utf8")
      .match(/^\/\*!(.*?)\*\//s)?.[1]
      .replace(/\s*\n ?\*? ?/g, " ") ?? "";
  return licenceIn(repository).replace(/^Copyright .*$/m, `Copyright (c) ${author}.${credits}`);
}

/** Each package's copyright lines, with one copy of each licence text that follows them. */
export function notices(inputs) {
  const holders = new Map();
  const all = [{ name: "Sampler", version: "", folder: repository }, ...packages(inputs), ...crates()];
  for (const { name, version, folder } of all) {
    const lines = licenceIn(folder)
      .split("\n")
      .map((line) => line.trim());
    const isClaim = (line) => /^(copyright\s+(\(c\)|©|\d)|\(c\) \d)/i.test(line);
    const isTitle = (line) => /^(the )?mit license( \(mit\))?$/i.test(line);
    const terms = lines
      .filter((line) => !isClaim(line) && !isTitle(line))
      .join(" ")
      .replace(/\s+/g, " ")
      .trim();
    const claims = lines.filter(isClaim).map((line) => `\n    ${line}`);
    holders.set(terms, [...(holders.get(terms) ?? []), `${name} ${version}`.trim() + claims.join("")]);
  }
  const standard =
    "Rust's standard library is used under the MIT licence above. Copyright (c) The Rust Project Contributors";
  return [...[...holders].map(([terms, names]) => `${names.join("\n")}\n\n${terms}`), standard].join("\n\n----\n\n");
}
