// What people call each series.

import { printable } from "sampler-web";
import type { Series } from "../../engine/summary";

/** In the order of their charts. Any other series follows under its own name. */
const TITLES = new Map([
  ["node_power", "Node power"],
  ["cpu_power", "CPU power"],
  ["cpu_power_modelled", "CPU power, modelled"],
  ["dram_power", "DRAM power"],
  ["gpu_power", "GPU power"],
  ["job_cpu_util", "CPU use of the job, 100% being one core"],
  ["cpu_util_simple", "CPU use of the node"],
  ["gpu_util", "GPU use"],
  ["gpu_free_memory", "Free GPU memory"],
  ["job_memory", "Memory of the job"],
  ["memory_free", "Free memory"],
  ["disk_throughput_read", "Disk reads"],
  ["disk_throughput_write", "Disk writes"],
  ["disk_iops", "Disk operations"],
  ["disk_util", "Disk space used"],
  ["net_throughput_recv", "Network, received"],
  ["net_throughput_sent", "Network, sent"],
]);
const ORDER = [...TITLES.keys()];

/** A node's power is the sum of its sockets' or GPUs', and has their name. */
const isDevicePower = ({ group, device }: Series) => group === "power" && device !== null;

export function titleOf(series: Series): string {
  // A name whose unit is unknown only looks like one of these.
  const title = (series.unit && TITLES.get(series.name)) || printable(series.name);
  return isDevicePower(series) ? `${title} by device` : title;
}

export function inOrder<T extends Series>(series: T[]): T[] {
  const rank = (each: Series) =>
    (each.unit && !isDevicePower(each) && ORDER.indexOf(each.name) + 1) || ORDER.length + 1;
  return series.toSorted((a, b) => rank(a) - rank(b));
}
