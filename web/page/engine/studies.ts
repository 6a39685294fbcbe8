// The parts of `sampler compare --format json` and `sampler scale --format json` that the page reads.

export interface Studies {
  compare: Comparison;
  scale: Scaling;
}

export interface Comparison {
  verdict: "ok" | "regression";
  lead: string;
  fail_over: number | null;
  runs: { name: string }[];
  per_simulated_day: boolean;
  seconds: Change;
  energy: {
    joules: Change;
    gated: Change;
    comparable: boolean;
    modelled: boolean;
    components: (Change & { name: string; reason: string | null })[];
  } | null;
  throughput: Record<"sypd" | "chsy" | "jpsy", Change> | null;
  causes: Causes | null;
  regions: RegionChange[];
  warnings: string[];
}

export interface Change {
  base: number | null;
  base_min: number | null;
  base_max: number | null;
  new: number | null;
  change: number | null;
  verdict: "ok" | "regression" | "slower" | "faster" | "appeared" | "vanished" | "unknown";
}

export interface RegionChange extends Change {
  profile: string;
  path: string[];
  label: string;
  unit: string;
  waiting: boolean;
  wrapper: boolean;
  with_parent: boolean;
}

export interface Causes {
  unit: string;
  slower: boolean;
  overlapping: boolean;
  regions: Cause[];
  waiting: Cause[];
}

export interface Cause {
  label: string;
  seconds: number;
  rank_seconds: number;
  share: number | null;
}

export interface Scaling {
  lead: string;
  findings: string[];
  weak: boolean;
  per_simulated_day: boolean;
  target_efficiency: number;
  runs: ScalingPoint[];
  regions: RegionScaling[];
  warnings: string[];
}

export interface ScalingPoint {
  name: string;
  names: string[];
  cores: number;
  time: number;
  time_range: [number, number] | null;
  speedup: number;
  ideal_speedup: number;
  efficiency: number;
  core_hours: number;
  sypd: number | null;
  chsy: number | null;
  energy: number | null;
  modelled: boolean;
}

export interface RegionScaling {
  profile: string;
  path: string[];
  label: string;
  seconds: (number | null)[];
  efficiency: (number | null)[];
  lost_seconds: number | null;
  limits: boolean;
}
