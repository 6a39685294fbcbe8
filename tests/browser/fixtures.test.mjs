// One core: the page gives what the command line gives, for every file and folder that the repository has.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { binary } from "./support/launch.mjs";
import { drop } from "./support/page.mjs";
import { inRepository, json, viewerTest } from "./support/viewer.mjs";

/** Every file and folder below one, but for snapshots, which are no inputs. */
function pathsUnder(folder) {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => name !== "snapshots");
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? [path, ...pathsUnder(path)] : [path];
  });
}

for (const folder of ["tests/fixtures", "examples"]) {
  viewerTest(`everything in ${folder} gives the summary or the message of \`show\``, async (tab) => {
    let summarised = 0;
    for (const path of pathsUnder(inRepository(folder))) {
      const shown = spawnSync(binary, ["show", basename(path), "--format", "json"], {
        cwd: dirname(path),
        encoding: "utf8",
        maxBuffer: 1 << 30,
      });
      await drop(tab.page, [path]);
      const alert = tab.page.locator("[role=alert]");
      await tab.runs.or(alert).first().waitFor();
      if (shown.status === 0) {
        assert.deepEqual(await alert.allTextContents(), [], path);
        const summary = JSON.parse(shown.stdout);
        const names = summary.runs.map((run) => run.name);
        if (names.length === 0) {
          assert.deepEqual(await tab.summary(), summary, path);
        } else {
          assert.deepEqual(await tab.runs.allTextContents(), names, path);
          assert.deepEqual(
            await tab.summary(),
            json(["show", basename(path), "--run", names[0]], { cwd: dirname(path) }),
            path,
          );
        }
        summarised++;
      } else {
        assert.deepEqual(await alert.allTextContents(), [shown.stderr.replace(/^error: /, "").trimEnd()], path);
      }
      const closers = tab.page.locator(".runs button, .callout.bad button");
      for (let left = await closers.count(); left > 0; left--) {
        await closers.last().dispatchEvent("click");
        await closers.nth(left - 1).waitFor({ state: "detached" });
      }
    }
    assert.ok(summarised > 10, `only ${summarised} were read`);
  });
}
