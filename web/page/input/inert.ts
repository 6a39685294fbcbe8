// Content that the page keeps in elements that the browser does not run.

export function fromBase64(base64: string): Blob {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes]);
}

export const stored = (id: string) => document.getElementById(id)?.textContent ?? "";

export function gunzipped(id: string): Promise<string> {
  return new Response(fromBase64(stored(id)).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}
