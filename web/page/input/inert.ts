// Content that the page keeps in elements that the browser does not run.

export function fromBase64(base64: string): Blob {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes]);
}

/** The bytes that the element with this id holds. */
export function stored(id: string): ReadableStream<Uint8Array<ArrayBuffer>> {
  return fromBase64(document.getElementById(id)?.textContent ?? "").stream();
}

export function gunzipped(id: string): Promise<string> {
  return new Response(stored(id).pipeThrough(new DecompressionStream("gzip"))).text();
}
