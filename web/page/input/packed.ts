// The runs that the page carries inside itself: the example, and those that it was saved with.
//
// A run is a `<div class="run">` of inert scripts: first its options as JSON, then its gzipped bundle in pieces of
// Base64. cli/src/view.rs writes the same.

import type { Options } from "../engine/types";
import { fromBase64 } from "./inert";

const PIECE_BYTES = 3 << 18;

export interface Packed {
  name: string;
  options: Options;
  file: Blob;
}

function encode(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

export function packedRuns(kind: "run" | "example"): Element[] {
  return [...document.querySelectorAll(`body > div.${kind}`)];
}

export async function unpackRun(element: Element): Promise<Packed> {
  const [head, ...pieces] = element.children;
  const parts = [];
  for (const piece of pieces) {
    parts.push(fromBase64(piece.textContent));
    // A large run must not hold the page still.
    if (pieces.length > 1) await new Promise((resume) => setTimeout(resume));
  }
  return { ...JSON.parse(head?.textContent ?? "{}"), file: new Blob(parts) };
}

/** This page as it was built, with these runs inside it. */
export async function pageWith(runs: Packed[]): Promise<Blob> {
  const inert = (text: string) => `<script type="text/plain">${text}</script>`;
  const built = [...document.querySelectorAll("body > :not(.run, #app)")].map((element) => element.outerHTML);
  const parts = [`<!doctype html><html lang="en">${document.head.outerHTML}<body><div id="app"></div>`, ...built];
  for (const { file, ...head } of runs) {
    parts.push('<div class="run" hidden>', inert(JSON.stringify(head).replaceAll("<", "\\u003c")));
    for (let at = 0; at < file.size; at += PIECE_BYTES)
      parts.push(inert(await encode(file.slice(at, at + PIECE_BYTES))));
    parts.push("</div>");
  }
  return new Blob([...parts, "</body></html>\n"], { type: "text/html" });
}
