// Content that the page keeps in elements that the browser does not run.

export function fromBase64(base64: string): Blob {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes]);
}

/** Each five characters, counted from "(" and with "~" for "<", are four bytes. `web/build/page.mjs` writes them. */
export function fromBase85(base85: string): Blob {
  const text = base85.replaceAll("~", "<");
  const words = new Uint32Array(text.length / 5);
  for (let word = 0; word < words.length; word++) {
    let value = 0;
    for (let at = word * 5; at < word * 5 + 5; at++) value = value * 85 + text.charCodeAt(at) - 40;
    words[word] = value;
  }
  return new Blob([words]);
}

export const stored = (id: string) => document.getElementById(id)?.textContent ?? "";

export function gunzipped(id: string): Promise<string> {
  return new Response(fromBase64(stored(id)).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}
