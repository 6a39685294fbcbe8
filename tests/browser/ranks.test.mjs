import assert from "node:assert/strict";
import { sampler } from "./support/launch.mjs";
import { eventually, inRepository, json, scratch, viewerTest } from "./support/viewer.mjs";

const percent = (share) => `${(share * 100).toFixed(1)}%`;

/** Moves a heat map's cursor from its first cell by these keys, and returns what it says there. */
async function readout(tab, title, keys) {
  const map = tab.section(title);
  for (const key of ["ArrowLeft", ...keys]) await map.getByRole("application").press(key);
  return map.locator(".readout").textContent();
}

viewerTest("a cluster shows its busiest member, that member's operators, and its flame graph", async (tab) => {
  await tab.open("examples/hydro");
  const [cluster] = json(["show", inRepository("examples/hydro")]).clusters;
  await tab.view("Ranks");
  assert.equal(await tab.fact("Busiest member"), String(cluster.busiest));
  assert.equal(
    await readout(tab, "CPU use by member", ["ArrowRight"]),
    `Member 1 · ${percent(cluster.members[1].cpu)}`,
  );
  const rows = await tab.table(`Operators of ${cluster.name} member ${cluster.busiest}`);
  assert.equal(rows.length, cluster.operators.length);
  for (const { id, name, share, count } of cluster.operators) {
    const row = rows.find((cells) => cells[0] === id && cells[1] === name);
    assert.equal(row[2], share === null ? "–" : percent(share));
    assert.ok(count === null || row.includes(count.toLocaleString("en")), `${row} lacks ${count}`);
  }
  await tab.assertAccessible();
  await tab.role("link", "Flame graph of member 2").click();
  await eventually(() => tab.role("combobox", "Table").locator(":checked").textContent(), /^shard2\.data\.folded/);
  await tab.role("heading", "Flame graph").waitFor();
});

viewerTest("the tables of single PETs make a heat map of regions by rank", async (tab) => {
  const folder = "tests/fixtures/logs/esmf-toy";
  await tab.open(folder);
  const { profiles } = json(["show", inRepository(folder)]);
  const { mean } = profiles.find((profile) => profile.rank === 2).regions[0];
  await tab.view("Ranks");
  assert.equal(
    await readout(tab, "Regions by rank", ["ArrowRight", "ArrowRight"]),
    `Rank 2 · ${Math.round(mean * 1000)} ms · [ESMF]`,
  );
});

viewerTest("the recordings of several nodes make a heat map of nodes over time", async (tab) => {
  await tab.open("examples/recording/nodes");
  await tab.view("Ranks");
  await tab.role("combobox", "Quantity").selectOption("DRAM power");
  const said = await readout(tab, "DRAM power, node by node", ["ArrowDown", ...Array(5).fill("ArrowRight")]);
  const { series } = json(["show", inRepository("examples/recording/nodes")]);
  const { min, max } = series.find(({ host, name, device }) => host === "n2" && name === "dram_power" && !device);
  const watts = Number(said.match(/^At [\d.]+ s · ([\d.]+) W · n2$/)[1]);
  assert.ok(watts >= min - 0.05 && watts <= max + 0.05, said);
});

viewerTest("an operator's sending and receiving count together, as in the terminal", async (tab) => {
  const stacks = ["op_1v1__map__send1 30", "op_2v1__map__recv1 30", "op_3v1__fold__2 35", "idle 5"];
  scratch("both/shard0.data.folded", stacks.map((stack) => `shard;shard::${stack}\n`).join(""));
  scratch("both/shard0.stdout", "CPU: Total 0.5000%, User 0.4000%, System 0.1000%\n");
  await tab.open(scratch("both"));
  await tab.view("Ranks");
  const rows = await tab.table("Operators of shard member 0");
  assert.deepEqual(
    rows.map((row) => row[0]),
    ["1", "2"],
  );
  assert.match(sampler(["show", scratch("both")]), /^ +1 .*30\.0%.*30\.0%.*\n +2 .*35\.0%/m);
});
