import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually, inRepository, json, scratch, viewerTest } from "./support/viewer.mjs";

const TRAINING = "examples/recording/train.json";

const span = (tab) => () => tab.role("status", "Span in view").locator("b").allTextContents();
const legend = (tab, title, part = "span") => tab.section(title).locator(`.legend ${part}`).allTextContents();
const kilojoules = (joules) => `${(joules / 1000).toPrecision(3)} kJ`;

/** Where on the screen a fraction of the way across a chart is. */
async function across(tab, title, fraction) {
  const track = tab.section(title).getByRole("application");
  await track.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await track.boundingBox();
  return [x + fraction * width, y + height / 2];
}

/** Determined's rows for one reading a second. Each of `series` is its labels and its values. */
function readings(series, start = Date.UTC(2024, 0, 1)) {
  const row = ([labels, values]) => ({
    values,
    batches: values.map(() => 0),
    ts: values.map((_, second) => new Date(start + second * 1000).toISOString()),
    labels: { trialId: 1, metricType: "PROFILER_METRIC_TYPE_SYSTEM", ...labels },
  });
  return series.map((each, id) => `${JSON.stringify({ id, ...row(each) })}\n`).join("");
}

viewerTest("measured and modelled energy are told apart", async (tab) => {
  await tab.open(TRAINING);
  const { energy } = json(["show", inRepository(TRAINING)]);
  assert.equal(await tab.fact("Energy"), kilojoules(energy.joules));
  assert.deepEqual(await legend(tab, "Energy by component"), [
    `Measured, ${kilojoules(energy.measured_joules)}`,
    `Modelled, ${Math.round(energy.modelled_joules)} J`,
  ]);
  const methods = (await tab.table("Energy")).map((row) => row.at(-1));
  assert.deepEqual(methods, [
    "measured, node-wide",
    "measured, node-wide",
    "measured",
    "modelled",
    `of which ${Math.round(energy.modelled_joules)} J is modelled`,
  ]);
});

viewerTest("dragging over a span zooms to it and gives its energy", async (tab) => {
  await tab.open(TRAINING);
  const { run, energy } = json(["show", inRepository(TRAINING)]);
  await tab.view("Timeline");
  const whole = [`${run.seconds.toPrecision(3)} s`, kilojoules(energy.joules)];
  await eventually(span(tab), whole);

  const epoch = energy.windows.find((window) => window.name === "epoch").occurrences[1];
  await tab.page.mouse.move(...(await across(tab, "Power", epoch.start / run.seconds)));
  await tab.page.mouse.down();
  await tab.page.mouse.move(...(await across(tab, "Power", (epoch.start + epoch.seconds) / run.seconds)));
  await tab.page.mouse.up();
  await tab.page.locator("button:enabled", { hasText: "Whole run" }).waitFor();
  // To within a pixel or two.
  const isEpoch = ([seconds, kilo]) =>
    Math.abs(Number.parseFloat(seconds) / epoch.seconds - 1) < 0.02 &&
    Math.abs((Number.parseFloat(kilo) * 1000) / epoch.joules - 1) < 0.02;
  await eventually(async () => isEpoch(await span(tab)()), true);

  await tab.page.keyboard.press("0");
  await eventually(span(tab), whole);
  await tab.role("button", "epoch 2").click();
  await eventually(span(tab), [`${epoch.seconds.toPrecision(3)} s`, kilojoules(epoch.joules)]);
  const saved = readFileSync(await tab.save("Save Each window as CSV"), "utf8");
  assert.ok(saved.includes(`\nepoch,2,${epoch.start},${epoch.seconds},${epoch.joules},`), saved);
});

viewerTest("one cursor reads every chart, by host and GPU, and each trial counts from its own start", async (tab) => {
  const ramp = (step) => Array.from({ length: 11 }, (_, second) => second * step);
  const first = readings([
    [{ name: "cpu_util_simple", agentId: "a" }, ramp(2)],
    [{ name: "cpu_util_simple", agentId: "b" }, ramp(4)],
    [{ name: "gpu_util", agentId: "a", gpuUuid: "GPU-0" }, ramp(6)],
    [{ name: "gpu_util", agentId: "a", gpuUuid: "GPU-1" }, ramp(8)],
  ]);
  const later = readings([[{ name: "gpu_util", agentId: "a", trialId: 2 }, [1, 2, 3]]], Date.UTC(2024, 5, 1));
  await tab.open(scratch("metrics.jsonl", first + later));
  await tab.view("Timeline");
  await eventually(span(tab), ["10.0 s"]);
  const values = async () => [
    ...(await legend(tab, "CPU use of the node", "b")),
    ...(await legend(tab, "GPU use", "b")),
  ];
  await tab.page.mouse.move(...(await across(tab, "GPU use", 0.5)));
  await eventually(values, ["10.0%", "20.0%", "30.0%", "40.0%"]);
  await tab.section("GPU use").getByRole("application").focus();
  for (let presses = 0; presses < 10; presses++) await tab.page.keyboard.press(".");
  await eventually(values, ["12.0%", "24.0%", "36.0%", "48.0%"]);
  await tab.page.keyboard.press("+");
  await eventually(span(tab), ["6.67 s"]);

  await tab.role("combobox", "Device").selectOption("GPU-1");
  await eventually(() => tab.page.locator(".legend span").allTextContents(), ["GPU-1"]);
  await tab.role("combobox", "Trial").selectOption("2");
  await eventually(() => tab.role("status", "Span in view").locator(".note").textContent(), "0.00 s to 2.00 s");
});

viewerTest("one spike among many readings is drawn, and a gap is not", async (tab) => {
  const values = Array.from({ length: 100_000 }, (_, at) =>
    at === 25_000 ? 100 : at > 60_000 && at < 80_000 ? null : 10,
  );
  await tab.open(scratch("spike.jsonl", readings([[{ name: "gpu_util", agentId: "a" }, values]])));
  await tab.view("Timeline");
  /** How many pixels of the line's colour lie in the columns around this fraction of the way across. */
  const ink = async (fraction) => {
    const [x] = await across(tab, "GPU use", fraction);
    return tab
      .section("GPU use")
      .locator("canvas")
      .evaluate((canvas, x) => {
        const left = x - canvas.getBoundingClientRect().left - 4;
        const { data } = canvas.getContext("2d").getImageData(left, 0, 8, canvas.height - 24);
        return data.filter((red, at) => at % 4 === 0 && red < 60 && data[at + 3] > 100).length;
      }, x);
  };
  await eventually(async () => (await ink(0.25)) > 80, true);
  const level = await ink(0.5);
  assert.ok(level > 0 && level < 30, `${level}`);
  assert.equal(await ink(0.7), 0);
});

viewerTest("the watts that are drawn, times the seconds, are the joules of a span", async (tab) => {
  await tab.open("examples/recording/nodes");
  await tab.page.evaluate(() => {
    location.hash = `#view=timeline&span@${encodeURIComponent(document.querySelector("h1").textContent)}=20.1_20.6`;
  });
  await eventually(async () => (await span(tab)()).join(), /^500 ms,\d+ J$/);
  const joules = Number.parseFloat((await span(tab)())[1]);
  for (const fraction of [0.05, 0.95]) {
    const watts = async () => {
      await tab.page.mouse.move(...(await across(tab, "CPU power", fraction)));
      const values = [...(await legend(tab, "CPU power", "b")), ...(await legend(tab, "DRAM power", "b"))];
      return values.reduce((sum, value) => sum + Number.parseFloat(value), 0);
    };
    await eventually(async () => Math.round((((await watts()) * 0.5) / joules) * 50) / 50, 1);
  }
});

viewerTest("a span's energy is that of the chosen device or host", async (tab) => {
  await tab.open(TRAINING);
  await tab.view("Timeline");
  const gpu = json(["show", TRAINING]).energy.devices.at(-1);
  await tab.role("combobox", "Device").selectOption(gpu.label);
  await eventually(async () => (await span(tab)())[1], kilojoules(gpu.joules));

  await tab.open("examples/recording/nodes");
  const node = json(["show", "examples/recording/nodes"]).energy.hosts[1];
  await tab.role("combobox", "Host").selectOption(node.host);
  await eventually(async () => (await span(tab)())[1], kilojoules(node.joules));
});
