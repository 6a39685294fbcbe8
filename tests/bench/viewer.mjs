// Times the viewer in Chromium and checks its targets.
//
// usage: node tests/bench/viewer.mjs    SAMPLER_VIEWER names another page than web/viewer.html

import { execFileSync } from "node:child_process";
import { appendFileSync, closeSync, mkdtempSync, openSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "../browser/support/launch.mjs";
import { drop, viewerFile } from "../browser/support/page.mjs";

const folder = mkdtempSync(join(tmpdir(), "sampler-bench-"));
const browser = await launch();

function check(what, figure, relation, target, basis = "") {
  const met = relation === "<=" ? figure <= target : figure >= target;
  console.log(`${met ? "ok  " : "MISS"} ${what}: ${figure.toFixed(2)} (target ${relation} ${target}) ${basis}`);
  if (!met) process.exitCode = 1;
}

function generateLog(kind, size) {
  const path = join(folder, `${kind}-${size}.log`);
  const file = openSync(path, "w");
  execFileSync("python3", [join(import.meta.dirname, "gen_logs.py"), kind, String(size)], { stdio: ["ignore", file] });
  closeSync(file);
  return path;
}

/** Ten series of a million noisy readings. gen_determined.py would spread them over trials, which are shown apart. */
function generateReadings() {
  const path = join(folder, "readings.jsonl");
  const gpus = ["gpu_util", "gpu_free_memory"].flatMap((name) =>
    [0, 1, 2, 3].map((gpu) => ({ name, gpuUuid: `GPU-${gpu}` })),
  );
  const series = [{ name: "cpu_util_simple" }, { name: "free_memory" }, ...gpus];
  let seed = 7;
  const noise = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  for (let row = 0; row < 1000; row++) {
    const steps = Array.from({ length: 1000 }, (_, at) => row * 1000 + at);
    const ts = steps.map((step) => new Date(1.7e12 + step * 100).toISOString());
    const lines = series.map((own, at) => {
      const values = steps.map((step) => Math.round(45 + 30 * Math.sin(step / 30_000 + at) + 20 * noise()));
      const labels = { ...own, trialId: 1, agentId: "agent", metricType: "PROFILER_METRIC_TYPE_SYSTEM" };
      return `${JSON.stringify({ id: row * 10 + at, values, batches: steps.map(() => 0), ts, labels })}\n`;
    });
    appendFileSync(path, lines.join(""));
  }
  return path;
}

/** The peak resident megabytes of the largest process that draws pages. */
async function peakMegabytes() {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const peak = ({ id }) => Number(readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1]) / 1000;
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak));
}

/** Drops a file on a new page. Returns the seconds until `selector` is drawn, having checked that it never froze. */
async function open(what, path, view, selector) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 800 } });
  page.setDefaultTimeout(300_000);
  await page.goto(`${pathToFileURL(viewerFile)}#view=${view}`);
  await page.locator(".welcome").waitFor();
  await page.evaluate((selector) => {
    window.opened = new Promise((resolve) => {
      addEventListener("drop", () => {
        const start = performance.now();
        let [last, longest, seen] = [start, 0, false];
        const frame = () => {
          const now = performance.now();
          [last, longest] = [now, Math.max(longest, now - last)];
          if (seen)
            return resolve({
              seconds: (now - start) / 1000,
              longest,
              failure: document.querySelector("[role=alert]")?.textContent,
            });
          seen = !!document.querySelector(`${selector}, [role=alert]`);
          requestAnimationFrame(frame);
        };
        frame();
      });
    });
  }, selector);
  await drop(page, [path]);
  const { seconds, longest, failure } = await page.evaluate(() => window.opened);
  if (failure) throw new Error(failure);
  check(`${what}, longest gap between frames in ms`, longest, "<=", 100, `opened in ${seconds.toFixed(2)} s`);
  return { page, seconds };
}

/** Frames a second for three seconds of `kind`. A chart's frame counts only if it was drawn anew in it. */
function framesPerSecond(page, kind) {
  return page.evaluate(async (kind) => {
    const [scroller, track, canvas] = [".scroller", ".timed [role=application]", ".plot canvas"].map((each) =>
      document.querySelector(each),
    );
    const wheel = (init) => track.dispatchEvent(new WheelEvent("wheel", { ...init, cancelable: true }));
    let drawn = true;
    if (canvas) {
      const pen = canvas.getContext("2d");
      pen.clearRect = (...box) => {
        drawn = true;
        CanvasRenderingContext2D.prototype.clearRect.apply(pen, box);
      };
    }
    const acts = {
      scroll: () => scroller.scrollBy(0, 400),
      pan: (way) => wheel({ deltaX: 4 * way }),
      zoom: (way) => wheel({ deltaY: -2 * way, ctrlKey: true }),
    };
    const start = performance.now();
    let frames = 0;
    while (performance.now() - start < 3000) {
      acts[kind](performance.now() - start < 2000 ? 1 : -1);
      await new Promise(requestAnimationFrame);
      frames += Number(drawn);
      drawn = !canvas;
    }
    return frames / ((performance.now() - start) / 1000);
  }, kind);
}

try {
  check("the page, MB", statSync(viewerFile).size / 1e6, "<=", 1.5);

  const regions = await open("200,000 regions", generateLog("esmf", 200_000), "regions", "[role=gridcell]");
  check("200,000 regions, seconds until on screen", regions.seconds, "<=", 2);
  await regions.page.getByRole("button", { name: "Open all" }).click();
  check("200,000 regions, frames a second while scrolling", await framesPerSecond(regions.page, "scroll"), ">=", 30);
  await regions.page.close();

  const log = generateLog("stdout", 1000);
  const archive = join(folder, "run.tar.gz");
  execFileSync("tar", ["-c", "-I", "gzip -1", "-f", archive, "-C", folder, "stdout-1000.log"]);
  for (const [what, path] of [
    ["a 1 GB log", log],
    ["a 1 GB archive", archive],
  ]) {
    const { page } = await open(what, path, "regions", "[role=gridcell]");
    check(`${what}, peak MB of its tab`, await peakMegabytes(), "<=", 500, "so it was read as a stream");
    await page.close();
    rmSync(path);
  }

  const traced = join(folder, "traced");
  execFileSync("python3", [join(import.meta.dirname, "gen_trace.py"), traced]);
  const trace = await open("a trace of 560 PETs", traced, "timeline", "canvas[aria-label='Regions over time']");
  for (const kind of ["zoom", "pan"]) {
    check(`a trace of 560 PETs, frames a second of ${kind}`, await framesPerSecond(trace.page, kind), ">=", 30);
  }
  await trace.page.close();

  const { page } = await open("ten million readings", generateReadings(), "timeline", ".plot canvas");
  for (const kind of ["zoom", "pan"]) {
    check(`ten million readings, frames a second of ${kind}`, await framesPerSecond(page, kind), ">=", 30);
  }
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
