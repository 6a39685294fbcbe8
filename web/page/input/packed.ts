// The runs that the page carries inside itself: the example, and those that it was saved with.
//
// A run is a `<div class="run">` of inert scripts: first its name and origin as JSON, then its gzipped bundle in pieces of
// Base64. cli/src/view.rs writes the same. The choices that a page was saved with follow them, as JSON.

import type { Choices, Entry } from "../state/store";
import type { Dropped } from "./dropped";
import { fromBase64, stored } from "./inert";

const PIECE_BYTES = 3 << 18;
/** The end of a gzipped file's Base64 holds its checksum. */
const CHECKSUM_LENGTH = 16;
const SOURCE_PREFIX = "page-";

function encode(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

const elements = (kind: "run" | "example") => [...document.querySelectorAll(`body > div.${kind}`)];

/** Only a page that was saved from the viewer states the origin. */
function headOf(element: Element): Pick<Entry, "name" | "origin"> {
  const { name, origin = name } = JSON.parse(element.firstElementChild?.textContent ?? "{}");
  return { name, origin };
}

/** They were never opened, so their time of opening is 0. */
export const carriedEntries = (): Entry[] =>
  elements("run").map((element, index) => ({ ...headOf(element), source: SOURCE_PREFIX + index, opened: 0 }));

export const carriedRun = (source: string) =>
  source.startsWith(SOURCE_PREFIX) ? elements("run")[Number(source.slice(SOURCE_PREFIX.length))] : undefined;

export const carriedChoices = (): Choices => JSON.parse(stored("choices") || "{}");

/** Differs between pages that carry different runs. */
export const fingerprint = () =>
  elements("run")
    .map((element) => element.lastElementChild?.textContent.slice(-CHECKSUM_LENGTH))
    .join();

export async function unpack(element: Element): Promise<Blob> {
  const [, ...pieces] = element.children;
  const parts = [];
  for (const piece of pieces) {
    parts.push(fromBase64(piece.textContent));
    // A large run must not hold the page still.
    if (pieces.length > 1) await new Promise((resume) => setTimeout(resume));
  }
  return new Blob(parts);
}

export async function exampleFiles(): Promise<Dropped> {
  const file = async (element: Element) => ({ path: headOf(element).name, blob: await unpack(element) });
  return { files: await Promise.all(elements("example").map(file)), folders: [] };
}

/** This page as it was built, with these runs and choices inside it. */
export async function pageWith(runs: (Entry & { bundle: Blob })[], choices: Choices): Promise<Blob> {
  const inert = (text: string, id = "") => `<script type="text/plain"${id && ` id="${id}"`}>${text}</script>`;
  const json = (value: object) => JSON.stringify(value).replaceAll("<", "\\u003c");
  const built = [...document.querySelectorAll("body > :not(.run, #app, #choices)")].map((each) => each.outerHTML);
  const parts = [`<!doctype html><html lang="en">${document.head.outerHTML}<body><div id="app"></div>`, ...built];
  for (const { name, origin, bundle } of runs) {
    parts.push('<div class="run" hidden>', inert(json({ name, origin })));
    for (let at = 0; at < bundle.size; at += PIECE_BYTES)
      parts.push(inert(await encode(bundle.slice(at, at + PIECE_BYTES))));
    parts.push("</div>");
  }
  return new Blob([...parts, inert(json(choices), "choices"), "</body></html>\n"], { type: "text/html" });
}
