// Loads exports in the real speedscope. Its schema accepts files that it then refuses, so nothing less will do.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, needsBrowser, repository, sampler } from "./support/launch.mjs";

const speedscope = pathToFileURL(join(repository, "node_modules/speedscope/dist/release/index.html")).href;

// The ocean's child is a little longer than the ocean, as rounding leaves it in real files.
const summary = `Region     PETs   PEs    Count    Mean (s)    Min (s)     Min PET Max (s)     Max PET
  all      4      4      1        10.0000     10.0000     0       10.0000     0
    atm    3      3      1        9.0000      9.0000      0       9.0000      0
      halo 3      3      1        2.0000      2.0000      0       2.0000      0
    ocn    1      1      1        8.0000      8.0000      3       8.0000      3
      halo 1      1      1        8.0010      8.0010      3       8.0010      3
`;

/** A journal in which the window `late` begins inside `outer` and ends after it. */
function journal() {
  const at = (second) => ({ chunk: { times: [second * 1e6], columns: [[second * 1e8]] } });
  const lines = [
    { schema: "sampler.journal/1" },
    { start: { id: "1", name: "job", host: "n1", unix_us: 18e14 } },
    { channels: [{ quantity: "energy", source: "rapl", device: "package-0" }] },
    ...[at(0), { joined: { rank: null } }, { begin: "outer" }, at(2), { begin: "inner" }, at(4), { end: "inner" }],
    ...[at(8), { begin: "late" }, at(10), { end: "outer" }, at(15), { end: "late" }],
    { exit: { status: 0, elapsed_us: 15e6 } },
    { finished: {} },
  ];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

const exported = (input, to) => sampler(["export", "-", "--to", to], { input });

describe("speedscope", { skip: needsBrowser("Chromium") }, () => {
  let browser;
  before(async () => {
    browser = await launch();
  });
  after(() => browser.close());

  /** Each frame's total and self time from the Sandwich view, or null if speedscope refuses the file. */
  async function sandwich(text) {
    const page = await browser.newPage();
    await page.goto(speedscope);
    const file = { name: "run.json", mimeType: "application/json", buffer: Buffer.from(text) };
    await page.locator("input[type=file]").setInputFiles(file);
    const refused = page.getByText("Something went wrong");
    await page.getByText("Left Heavy").or(refused).first().waitFor();
    const isRefused = await refused.isVisible();
    if (!isRefused) {
      await page.getByText("Sandwich").first().click();
      await page.locator("tr:has(td):visible").first().waitFor();
    }
    const rows = await page.$$eval("tr:has(td):visible", (all) =>
      all.map((row) => [...row.cells].map((cell) => cell.textContent)),
    );
    const frames = rows.map(([total, self, name]) => [name, [total, self].map((cell) => cell.split(" (")[0])]);
    const found = isRefused ? null : Object.fromEntries(frames);
    await page.close();
    return found;
  }

  test("shows an ESMF summary in rank-seconds", async () => {
    assert.deepEqual(await sandwich(exported(summary, "speedscope")), {
      all: ["40.00s", "5.00s"],
      atm: ["27.00s", "21.00s"],
      ocn: ["8.00s", "0.00ns"],
      halo: ["14.00s", "14.00s"],
    });
  });

  test("refuses a negative weight, which these tests would notice", async () => {
    const file = JSON.parse(exported(summary, "speedscope"));
    file.profiles[0].weights[0] = -0.001;
    assert.equal(await sandwich(JSON.stringify(file)), null);
  });

  test("shows folded stacks with fractional counts", async () => {
    const frames = await sandwich(exported("main;work 7.5\nmain;wait 2.5\n", "speedscope"));
    assert.deepEqual(frames.work, ["7.5", "7.5"]);
  });

  for (const to of ["speedscope", "trace"]) {
    test(`shows windows that overlap, exported to ${to}`, async () => {
      const frames = await sandwich(exported(journal(), to));
      const outer = Object.entries(frames).find(([name]) => name.startsWith("outer"));
      assert.deepEqual(outer[1], ["10.00s", "8.00s"]);
    });
  }

  test("shows a run of several segments and formats", async () => {
    const frames = await sandwich(sampler(["export", join(repository, "examples/experiment"), "--to", "speedscope"]));
    assert.ok("[ATM] RunPhase1" in frames);
  });
});
