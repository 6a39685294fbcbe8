// Turns a drop, a pick or a paste into a list of files.

import { filesUnder } from "./folders";

/** Each file's path begins with the name of the file or folder that the user chose. */
export interface Dropped {
  files: { path: string; blob: Blob }[];
  folders: string[];
}

export function fromPicker(picked: Iterable<File>): Dropped {
  const files = [...picked].map((blob) => ({ path: blob.webkitRelativePath || blob.name, blob }));
  const folders = new Set(files.flatMap(({ path }) => (path.includes("/") ? path.split("/", 1) : [])));
  return { files, folders: [...folders] };
}

export function fromBlob(path: string, blob: Blob): Dropped {
  return { files: [{ path, blob }], folders: [] };
}

/** Must be called during the event, after which the browser empties `transfer`. Null if it holds nothing to read. */
export function fromTransfer(transfer: DataTransfer): Promise<Dropped> | null {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  if (items.length === 0) {
    const text = transfer.getData("text/plain");
    return text ? Promise.resolve(fromBlob("pasted text", new Blob([text]))) : null;
  }
  const folders: string[] = [];
  const lists = [];
  for (const item of items) {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) {
      folders.push(entry.name);
      lists.push(filesUnder(item, entry));
    } else if (file) {
      lists.push([{ path: file.name, blob: file }]);
    }
  }
  return Promise.all(lists).then((found) => ({ files: found.flat(), folders }));
}
