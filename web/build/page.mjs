// `node page.mjs GLUE OUT` joins the WASM and its glue in the folder GLUE with the TypeScript, into one page.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { notices } from "./notices.mjs";
import { EXAMPLE, repository, sourcesHash } from "./sources.mjs";

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 20'%3E%3Cpath fill='%230d8e98' d='M2 3h16v4H2zM2 8h11v4H2zM2 13h5v4H2z'/%3E%3C/svg%3E";

const [glue, out] = process.argv.slice(2).map((path) => resolve(path));

// Classic scripts, because a page opened from a file cannot start a module Worker.
const { outputFiles, metafile } = await build({
  absWorkingDir: repository,
  entryPoints: {
    loader: "web/page/loader.ts",
    main: "web/page/main.tsx",
    style: "web/page/style/main.css",
    worker: "web/page/engine/worker.ts",
  },
  alias: { "sampler-web": join(glue, "sampler_web.js") },
  outdir: "unwritten",
  write: false,
  bundle: true,
  minify: true,
  metafile: true,
  format: "iife",
  target: ["chrome111", "firefox115", "safari16.4"],
  legalComments: "none",
});
const built = (name) => outputFiles.find((file) => file.path.endsWith(name)).text;
const [loader, script, style] = ["loader.js", "main.js", "style.css"].map(built);

const wasm = readFileSync(join(glue, "sampler_web_bg.wasm"));
for (const folder of [repository, homedir()]) {
  if (wasm.includes(`${folder}/`)) throw new Error(`the WASM names ${folder}, a folder of this machine`);
}

const digest = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
const policy = [
  "default-src 'none'",
  `script-src ${digest(loader)} ${digest(script)} 'wasm-unsafe-eval'`,
  `style-src ${digest(style)}`,
  "worker-src blob:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
];

const inert = (text, id) => `<script type="text/plain"${id ? ` id="${id}"` : ""}>${text}</script>`;
const packed = (content) => gzipSync(content, { level: 9, memLevel: 9 }).toString("base64");
// The WASM is 0.3 MB smaller in the page than with gzip, which would leave it little room to grow.
const xz = (input) =>
  execFileSync("xz", ["--check=crc32", "--threads=1", "--lzma2=preset=9e,dict=4MiB,pb=0"], {
    input,
    maxBuffer: 1 << 26,
  });

/** 90 kB shorter than Base64 for the WASM. The length of an xz file is a multiple of four. */
function base85(bytes) {
  const text = Buffer.alloc((bytes.length / 4) * 5);
  for (let word = 0; word < bytes.length / 4; word++) {
    let value = bytes.readUInt32LE(word * 4);
    for (let digit = 4; digit >= 0; digit--) {
      text[word * 5 + digit] = 40 + (value % 85);
      value = Math.floor(value / 85);
    }
  }
  return text.toString("latin1").replaceAll("<", "~");
}

const example = (path) =>
  `<div class="example" hidden>${inert(JSON.stringify({ name: basename(path) }))}${inert(packed(readFileSync(join(repository, path))))}</div>`;

const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="sampler-sources" content="${sourcesHash()}">
<title>Sampler</title>
<link rel="icon" href="${ICON}">
<style>${style}</style>
</head>
<body>
<div id="app"></div>
<noscript>Sampler's viewer needs JavaScript.</noscript>
${inert(notices(Object.keys(metafile.inputs)), "licences")}
${inert(base85(xz(wasm)), "wasm")}
${inert(packed(script), "main")}
${inert(packed(built("worker.js")), "worker")}
${EXAMPLE.map(example).join("\n")}
<script>${loader}</script>
</body>
</html>
`;
mkdirSync(dirname(out), { recursive: true });
writeFileSync(out, page);
console.log(`${out}: ${Buffer.byteLength(page).toLocaleString("en")} bytes`);
