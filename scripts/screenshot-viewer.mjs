// Makes docs/images/viewer.png from the traced example: node scripts/screenshot-viewer.mjs

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch, repository } from "../tests/browser/support/launch.mjs";
import { drop, viewerFile } from "../tests/browser/support/page.mjs";

const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1366, height: 720 } });
  await page.goto(`${pathToFileURL(viewerFile).href}#view=regions`);
  await page.locator(".welcome").waitFor();
  await drop(page, [join(repository, "examples/recording/traced.json")]);
  await page.getByRole("gridcell", { name: "radiation" }).waitFor();
  await page.getByText("Kept in this browser").waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(repository, "docs/images/viewer.png") });
} finally {
  await browser.close();
}
