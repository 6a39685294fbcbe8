// Fails if web/viewer.html was built from other sources than those beside it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repository, sourcesHash } from "./sources.mjs";

const page = readFileSync(join(repository, "web/viewer.html"), "utf8");
if (!page.includes(`<meta name="sampler-sources" content="${sourcesHash()}">`)) {
  console.error("web/viewer.html is stale. Run scripts/build-viewer and commit the page.");
  process.exit(1);
}
console.log("web/viewer.html is up to date.");
