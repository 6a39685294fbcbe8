// Lets the core read files piece by piece, so that a file may be larger than the browser's memory.

import type { Files } from "sampler-web";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** The first piece is small because most files of a run folder are passed over after their first bytes. */
const FIRST_PIECE = 1 << 17;
const PIECE = 1 << 22;

/** `onProgress` is told how many bytes are behind, counting the whole of each file that has been left. */
export function readerOf(blobs: Blob[], onProgress?: (bytes: number) => void): Files {
  const reader = new FileReaderSync();
  let held = { file: -1, start: 0, bytes: new Uint8Array(), ballast: [] as number[] };
  let behind = 0;
  return {
    read(file, offset, buffer) {
      if (file !== held.file || offset >= held.start + held.bytes.length) {
        const blob = blobs[file];
        if (!blob || offset >= blob.size) return 0;
        if (file !== held.file) behind += blobs[held.file]?.size ?? 0;
        const piece = blob.slice(offset, offset + (offset < FIRST_PIECE ? FIRST_PIECE : PIECE));
        // Old pieces wait for a full garbage collection, which in a Worker that never pauses only allocation moves along.
        // Without this, memory grows by a fifth of what is read.
        const ballast = new Array<number>(piece.size >> 3);
        held = { file, start: offset, bytes: new Uint8Array(reader.readAsArrayBuffer(piece)), ballast };
        onProgress?.(behind + offset);
      }
      const part = held.bytes.subarray(offset - held.start, offset - held.start + buffer.length);
      buffer.set(part);
      return part.length;
    },
  };
}
