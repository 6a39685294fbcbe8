// `node declarations.mjs GLUE TYPES` prints wasm-bindgen's declarations GLUE with an import of the TYPES that they name.

import { readFileSync } from "node:fs";

const [glue, types] = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));

// What follows lists the module's raw exports, which differ between builds and which the page never calls.
const [declarations] = glue.split("export type InitInput");
const code = declarations.replaceAll(/\/\*.*?\*\//gs, "");
const words = new Set(code.match(/\w+/g));
const names = Array.from(types.matchAll(/^export (?:interface|type) (\w+)/gm), (match) => match[1]);
const used = names.filter((name) => words.has(name)).sort();

const untyped = code.split("\n").find((line) => /\bany\b/.test(line));
if (untyped)
  throw new Error(`give this an unchecked_return_type or unchecked_param_type in web/src: ${untyped.trim()}`);

process.stdout.write(`// Generated from web/src by scripts/generate-types. Do not edit.

import type { ${used.join(", ")} } from "./types";

${declarations.replaceAll(/^\/\* .*lint.* \*\/\n/gm, "").trim()}

export function initSync(source: { module: WebAssembly.Module }): unknown;
`);
