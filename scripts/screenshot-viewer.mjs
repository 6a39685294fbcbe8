// Makes docs/images/viewer.png from the page's own example: node scripts/screenshot-viewer.mjs

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch, repository } from "../tests/browser/support/launch.mjs";
import { viewerFile } from "../tests/browser/support/page.mjs";

const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1366, height: 880 } });
  await page.goto(pathToFileURL(viewerFile).href);
  await page.getByRole("button", { name: "Try an example" }).click();
  await page.getByRole("table", { name: "Where the time went" }).waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(repository, "docs/images/viewer.png") });
} finally {
  await browser.close();
}
