// From a real ESMF program under MPI to the page.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { binary, needs } from "./support/launch.mjs";
import { eventually, inRepository, json, scratch, viewerTest } from "./support/viewer.mjs";

/** The script's status where ESMF is not installed. */
const NO_ESMF = 77;

const archive = scratch("toy.tar.gz");
const recorded = spawnSync(inRepository("tests/fixtures/esmf-toy/record"), [binary, archive], { encoding: "utf8" });

viewerTest(
  "the archive of a recorded ESMF run gives the page the figures of `show`",
  async (tab) => {
    assert.equal(recorded.status, 0, recorded.stderr);
    await tab.open(archive);
    assert.deepEqual(await tab.summary(), json(["show", "toy.tar.gz"], { cwd: dirname(archive) }));

    assert.equal(await tab.fact("Energy"), "410 J");
    assert.deepEqual(
      (await tab.table("Energy")).map((row) => row[1]),
      ["100 J", "10.0 J", "300 J", "–", "410 J"],
    );
    await tab.view("Regions");
    await tab.role("gridcell", "évp solver").waitFor();
    await tab.view("Timeline");
    await eventually(() => tab.role("status", "Span in view").locator("b").last().textContent(), "410 J");
    assert.deepEqual(
      (await tab.table("Each window")).map((row) => [row[0], row[3]]),
      [["model 1", "410 J"]],
    );
  },
  { skip: needs("ESMF", recorded.status !== NO_ESMF) },
);
