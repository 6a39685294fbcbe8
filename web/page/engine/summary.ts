// The parts of `sampler show --format json` that the page reads. docs/json.md describes the fields.

export interface Summary {
  run: RunSummary;
  profiles: Profile[];
  totals: Profile[];
  energy: Energy | null;
  series: Series[];
  throughput: Throughput | null;
  usage: Usage | null;
  coupling: Coupling | null;
  clusters: Cluster[];
  warnings: string[];
}

export interface RunSummary {
  name: string;
  seconds: number | null;
  cores: number | null;
  hosts: string[];
  exit_status: number | null;
  complete: boolean;
  segments: Segment[];
}

export interface Segment {
  name: string;
  number: number;
  seconds: number | null;
  cores: number | null;
  simulated_days: number | null;
  sypd: number | null;
  exit_status: number | null;
  complete: boolean;
}

export interface Profile {
  source: string;
  format: string;
  unit: string;
  tree: boolean;
  overall: boolean;
  segments: number;
}

export interface Row {
  name: string;
  mean: number | null;
  min: number | null;
  max: number | null;
  max_rank: number | null;
  share: number | null;
  self: number | null;
  self_share: number | null;
  balance: number | null;
  line?: number;
  merged?: number;
  [peculiar: string]: unknown;
}

export type Components<T> = Record<"cpu" | "dram" | "gpu" | "disk", T>;

export interface Energy {
  joules: number | null;
  measured_joules: number | null;
  modelled_joules: number | null;
  node_joules: number | null;
  platform_joules: number | null;
  shared_node: boolean | null;
  components: Components<Component>;
  windows: MarkedWindow[];
  devices: Device[];
  emissions: { grams: number | null; facility_joules: number; pue: number | null } | null;
}

export interface Device {
  host: string;
  component: string;
  device: string;
  label: string | null;
  counted: boolean;
  joules: number | null;
  coverage: number | null;
}

export interface Usage {
  cpu_seconds: number | null;
  peak_memory_bytes: number | null;
  read_bytes: number | null;
  written_bytes: number | null;
  sampler_cpu_seconds: number | null;
}

export interface Coupling {
  format: string;
  lead: string;
  evidence: string[];
  bottleneck: string[];
  waiting_core_hours: number | null;
  waiting_share: number | null;
  components: {
    name: string;
    model: string | null;
    ranks: number | null;
    seconds: number;
    waiting_seconds: number | null;
    sets_pace: boolean;
  }[];
}

export interface Component {
  joules: number | null;
  active_joules: number | null;
  job_joules: number | null;
  method: "counter" | "integrated" | "model" | "mixed" | "missing";
  scope: "job" | "node" | null;
  coverage: number | null;
  reason: string | null;
}

export interface MarkedWindow {
  name: string;
  calls: number;
  seconds: number;
  joules: number | null;
  components: Components<number | null>;
  interpolated: boolean;
  occurrences: Occurrence[];
}

export interface Occurrence {
  start: number;
  seconds: number;
  joules: number | null;
  components: Components<number | null>;
}

export interface Series {
  host: string | null;
  trial: number | null;
  group: string | null;
  device: string | null;
  name: string;
  unit: string;
  samples: number;
  min: number | null;
  mean: number | null;
  max: number | null;
}

export interface Throughput {
  simulated_days: number;
  sypd: number;
  sdpd: number;
  chsy: number | null;
  jpsy: number | null;
}

export interface Cluster {
  name: string;
  busiest: number | null;
  balance: number | null;
  unattributed: number | null;
  members: Member[];
  operators: Operator[];
}

export interface Member {
  index: number;
  cpu: number | null;
  host: string | null;
  profile: string | null;
}

export interface Operator {
  id: string;
  name: string | null;
  share: number | null;
  recv_share: number | null;
  count: number | null;
}
