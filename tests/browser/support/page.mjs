// What the tests, the benchmark and the screenshot script all do with the page.

import { join, resolve } from "node:path";
import { dropInFirefox, isFirefox } from "./firefox.mjs";
import { repository } from "./launch.mjs";

export const viewerFile = resolve(process.env.SAMPLER_VIEWER ?? join(repository, "web/viewer.html"));

/** Drops real files and folders, by the same path through the browser as a drop from the desktop. */
export async function drop(page, paths) {
  const files = paths.map((path) => resolve(repository, path));
  if (isFirefox(page)) return dropInFirefox(page, files);
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 30, data });
  }
  await session.detach();
}
