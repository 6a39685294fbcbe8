// `node typescript.mjs SCHEMA` prints a TypeScript type for each definition of a JSON Schema.

import { readFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const { definitions } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const names = Object.keys(definitions).sort();

// schemars numbers the second of two types of one name, and which is second may change with any edit.
const clash = names.find((name) => /\d$/.test(name) && names.includes(name.slice(0, -1)));
if (clash) throw new Error(`two Rust types are called ${clash.slice(0, -1)}; give one a schemars(rename = "…")`);

const root = { anyOf: names.map((name) => ({ $ref: `#/definitions/${name}` })), definitions };
const types = await compile(root, "Any", {
  additionalProperties: false,
  bannerComment: "",
  style: { printWidth: 120 },
});
// The root is only there to reach every definition.
const withoutRoot = types.replace(/^export type Any =[^;]*;\n/m, "");
process.stdout.write(`// Generated from the Rust types by scripts/generate-types. Do not edit.\n\n${withoutRoot}`);
