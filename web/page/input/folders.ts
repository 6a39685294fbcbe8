// Lists a dropped folder. Browsers have two ways, and neither works everywhere.

import type { Dropped } from "./dropped";

type Files = Dropped["files"];

/** Chromium refuses entries to a page that was opened from a file, and only Chromium has handles. */
export function filesUnder(item: DataTransferItem, entry: FileSystemEntry): Promise<Files> {
  const withHandle: DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle> } = item;
  const handle = location.protocol === "file:" ? withHandle.getAsFileSystemHandle?.() : undefined;
  return handle ? handle.then((folder) => underHandle(folder, entry.name)) : underEntry(entry);
}

/** An empty folder may be a segment that crashed, so the core is told of it, as a file with no name. */
const emptyFolder = (path: string): Files => [{ path: `${path}/`, blob: new Blob([]) }];

const refuse = (path: string) => (cause: Error) => {
  throw new Error(
    `${path}: it cannot be read (${cause.message}); pick its folder, or pack it with \`sampler archive\``,
  );
};

async function underHandle(handle: FileSystemHandle, path: string): Promise<Files> {
  if (handle instanceof FileSystemFileHandle) return [{ path, blob: await handle.getFile().catch(refuse(path)) }];
  const list = async () => {
    const children = [];
    for await (const child of (handle as FileSystemDirectoryHandle).values()) children.push(child);
    return children;
  };
  const children = await list().catch(refuse(path));
  if (children.length === 0) return emptyFolder(path);
  return (await Promise.all(children.map((child) => underHandle(child, `${path}/${child.name}`)))).flat();
}

async function underEntry(entry: FileSystemEntry): Promise<Files> {
  const path = entry.fullPath.replace(/^\//, "");
  if (entry.isFile) {
    const file = new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path, blob: await file.catch(refuse(path)) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  const lists = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const entries = await next().catch(refuse(path));
    if (entries.length === 0) return lists.length === 0 ? emptyFolder(path) : lists.flat();
    lists.push(...(await Promise.all(entries.map(underEntry))));
  }
}
