// Generated from the Rust types by scripts/generate-types. Do not edit.

/**
 * How an axis spaces its values.
 */
export type Scale =
  | {
      kind: "linear";
    }
  | {
      kind: "whole_numbers";
    }
  | {
      kind: "logarithmic";
      /**
       * Where ticks go, in rising order.
       */
      ticks: number[];
    };
/**
 * A kind of fill or line. Whatever is modelled rather than measured is hatched or dashed.
 */
export type Style = "solid" | "pale" | "hatched" | "line" | "dashed" | "dots" | "rings" | "whisker";
/**
 * What a colour stands for.
 */
export type Colour =
  | "main"
  | "secondary"
  | "neutral"
  | "guide"
  | "ink"
  | "highlight"
  | "bad"
  | "good"
  | "new"
  | {
      series: number;
    }
  | {
      window: number;
    };
/**
 * What shows which components share ranks.
 */
export type Basis = "layout" | "connectors";
/**
 * What a change amounts to.
 */
export type Verdict = "ok" | "regression" | "slower" | "faster" | "appeared" | "vanished" | "unknown";
/**
 * A part of a chart with axes of its own.
 */
export type Panel =
  | (Bars & {
      kind: "bars";
    })
  | (Plot & {
      kind: "plot";
    })
  | (Flame & {
      kind: "flame";
    });
/**
 * Where a run's time or cores came from.
 */
export type Source = "option" | "region" | "recording" | "scheduler" | "mixed" | Format;
/**
 * The kind of table.
 */
export type Format =
  | "esmf-summary"
  | "esmf-pet"
  | "fms"
  | "cice"
  | "um"
  | "gptl-summary"
  | "gptl-tree"
  | "cime"
  | "payu"
  | "cylc-log"
  | "determined"
  | "folded";
/**
 * Why a component's energy does not count towards the gate.
 */
export type NotGated =
  "missing from a run" | "modelled" | "includes other jobs on a shared node" | "readings cover only part of a run";
/**
 * How a figure was arrived at.
 */
export type Method = "counter" | "integrated" | "model" | "mixed" | "missing";
/**
 * Whose energy a figure is.
 */
export type Scope = "job" | "node";
/**
 * What an energy counter covers.
 */
export type Role = "cpu" | "dram" | "gpu" | "node" | "platform" | "zone";
/**
 * Where a sentence is shown, which decides whether its advice names a flag or a control.
 */
export type FrontEnd = "command_line" | "page";

/**
 * `T / T0 = s + (1 − s) P0 / P`, fitted by least squares.
 */
export interface Amdahl {
  /**
   * `s`: the serial part of the time on the fewest cores that were run, not on one core.
   */
  serial_fraction: number;
  /**
   * How far the fitted time is from the measured one at worst, as a fraction of it. None for two counts, through which the law passes whether or not it holds.
   */
  worst_error: number | null;
}
/**
 * An axis. A chart's values are seconds, joules, bytes or fractions of 1, whatever unit the label names.
 */
export interface Axis {
  /**
   * What it measures, with the unit of its ticks: `Energy (kJ)`.
   */
  label: string;
  /**
   * A value divided by this is in the label's unit.
   */
  divisor: number;
  /**
   * The value at its start.
   */
  min: number;
  /**
   * The value at its end, which is always the greater.
   */
  max: number;
  /**
   * How values are spaced, and where ticks go.
   */
  scale: Scale;
}
/**
 * One bar.
 */
export interface Bar {
  /**
   * Lengths that follow one another from 0. There is none where the figure is unknown.
   */
  parts: BarPart[];
  /**
   * The ends of its whisker.
   *
   * @minItems 2
   * @maxItems 2
   */
  range: [number, number] | null;
  /**
   * Written after its end.
   */
  text: string;
}
/**
 * A stretch of a bar.
 */
export interface BarPart {
  /**
   * In the axis's values.
   */
  length: number;
  /**
   * Its fill.
   */
  mark: Mark;
}
/**
 * A style and a colour, the same in a chart and in its legend.
 */
export interface Mark {
  /**
   * The kind of fill or line.
   */
  style: Style;
  /**
   * The colour's role.
   */
  colour: Colour;
}
/**
 * A name and its bars.
 */
export interface BarGroup {
  /**
   * What the bars are of.
   */
  name: string;
  /**
   * One, or the baseline's and then the candidate's.
   */
  bars: Bar[];
}
/**
 * Horizontal bars, which leave room for long names.
 */
export interface Bars {
  /**
   * What their lengths measure. It ends where the longest does.
   */
  axis: Axis;
  /**
   * From the top down.
   */
  groups: BarGroup[];
}
/**
 * A filled rectangle.
 */
export interface Block {
  /**
   * Its left and right edges.
   *
   * @minItems 2
   * @maxItems 2
   */
  x: [number, number];
  /**
   * Its bottom and top edges.
   *
   * @minItems 2
   * @maxItems 2
   */
  y: [number, number];
  /**
   * Its fill.
   */
  mark: Mark;
  /**
   * What to write in it.
   */
  label: BlockLabel | null;
}
/**
 * The text of a block.
 */
export interface BlockLabel {
  /**
   * What the block is.
   */
  name: string;
  /**
   * Its figures, for where there is room.
   */
  detail: string;
}
/**
 * One region's part in a change.
 */
export interface Cause {
  /**
   * The names from the top of the tree down to it.
   */
  path: string[];
  /**
   * Its name, with enough of its path to tell it from others.
   */
  label: string;
  /**
   * The change in its average rank's time outside its children.
   */
  seconds: number;
  /**
   * That change over all its ranks; over the baseline's, if they differ.
   */
  rank_seconds: number;
  /**
   * Its part of all the change in that direction; none for waiting.
   */
  share: number | null;
  /**
   * Only the candidate has it.
   */
  appeared: boolean;
  /**
   * Only baselines have it.
   */
  vanished: boolean;
}
/**
 * What accounts for a change, from the one table that tells most.
 */
export interface Causes {
  /**
   * The title of that table.
   */
  profile: string;
  /**
   * `s` or `samples`.
   */
  unit: string;
  /**
   * Whether these are the regions that grew, rather than those that shrank.
   */
  slower: boolean;
  /**
   * The table's timers overlap, so the shares are of the run's change and do not add up.
   */
  overlapping: boolean;
  /**
   * These regions' own time changed too little to account for the run's: the change is in waiting, or untimed.
   */
  unexplained: boolean;
  /**
   * No one region explains half.
   */
  spread: boolean;
  /**
   * The regions that did more work, or less, the likeliest cause first.
   */
  regions: Cause[];
  /**
   * Where the change is spread, the innermost region that still holds half of it, children included.
   */
  within: Cause | null;
  /**
   * The connectors that changed most either way. They wait for the cause.
   */
  waiting: Cause[];
}
/**
 * One figure before and after.
 */
export interface Change {
  /**
   * The median of the baselines that have it.
   */
  base: number | null;
  /**
   * The least of the baselines.
   */
  base_min: number | null;
  /**
   * The greatest of the baselines.
   */
  base_max: number | null;
  /**
   * The candidate's.
   */
  new: number | null;
  /**
   * `new / base − 1`; none from a baseline of 0.
   */
  change: number | null;
  /**
   * What that amounts to.
   */
  verdict: Verdict;
}
/**
 * One figure.
 */
export interface Chart {
  /**
   * What its file is called, without the ending.
   */
  name: string;
  /**
   * What it shows.
   */
  title: string;
  /**
   * Of which run, table or cluster.
   */
  subtitle: string;
  /**
   * What the marks of all its panels mean.
   */
  legend: LegendEntry[];
  /**
   * In reading order.
   */
  panels: Panel[];
  /**
   * Sentences to put under it.
   */
  notes: string[];
}
/**
 * What a mark means.
 */
export interface LegendEntry {
  /**
   * The mark.
   */
  mark: Mark;
  /**
   * Its meaning.
   */
  label: string;
}
/**
 * Shadings, blocks and lines between two axes, drawn in that order.
 */
export interface Plot {
  /**
   * The horizontal axis.
   */
  x: Axis;
  /**
   * The vertical axis.
   */
  y: Axis;
  /**
   * Stretches of the horizontal axis.
   */
  shadings: Shading[];
  /**
   * Filled rectangles.
   */
  blocks: Block[];
  /**
   * The last is on top.
   */
  lines: Line[];
  /**
   * What marks mean in this panel alone.
   */
  legend: LegendEntry[];
}
/**
 * The times at which one window was open.
 */
export interface Shading {
  /**
   * Its colour.
   */
  colour: Colour;
  /**
   * Each occurrence's start and end, in order of starting.
   */
  spans: [number, number][];
}
/**
 * A line through points.
 */
export interface Line {
  /**
   * Its style and colour.
   */
  mark: Mark;
  /**
   * From left to right.
   */
  points: Point[];
}
/**
 * A point of a line.
 */
export interface Point {
  /**
   * Its place across.
   */
  x: number;
  /**
   * Its value. The line has a gap where there is none.
   */
  y: number | null;
  /**
   * The least and the greatest of the values that it stands for.
   *
   * @minItems 2
   * @maxItems 2
   */
  range: [number, number] | null;
}
/**
 * A tree drawn from the top down.
 */
export interface Flame {
  /**
   * What the widths are shares of.
   */
  axis: Axis;
  /**
   * Level by level, from left to right.
   */
  boxes: FlameBox[];
}
/**
 * A region in a flame graph.
 */
export interface FlameBox {
  /**
   * The region's name.
   */
  name: string;
  /**
   * Its fill.
   */
  mark: Mark;
  /**
   * 0 is the top.
   */
  level: number;
  /**
   * Its left edge, from 0 to 1.
   */
  left: number;
  /**
   * Its width, from 0 to 1.
   */
  width: number;
}
/**
 * Processes that run the same program.
 */
export interface Cluster {
  /**
   * The name that its members' files share; `ranks` for those of a recorded job.
   */
  name: string;
  /**
   * The index of the member with the greatest CPU use.
   */
  busiest: number | null;
  /**
   * The members' mean CPU use over the greatest: 1 when all are as busy. None unless two are known.
   */
  balance: number | null;
  /**
   * The share of the busiest member's samples that fell in no operator.
   */
  unattributed: number | null;
  /**
   * Every member, by index.
   */
  members: Member[];
  /**
   * The busiest member's operators.
   */
  operators: Operator[];
}
/**
 * One process of a cluster.
 */
export interface Member {
  /**
   * Its number in the cluster, or its rank.
   */
  index: number;
  /**
   * CPU seconds for each second that it ran, or for a rank that the longest-lived rank ran; 1 is one core.
   */
  cpu: number | null;
  /**
   * The node that it ran on.
   */
  host: string | null;
  /**
   * The `source` of its folded stacks among the summary's profiles.
   */
  profile: string | null;
  /**
   * Its own operators, which show how evenly the data was spread.
   */
  operators: Operator[];
}
/**
 * One statement of a Hydro program.
 */
export interface Operator {
  /**
   * The statement's id. In DFIR written by hand, a node's key or a counter's tag.
   */
  id: string;
  /**
   * The operator's name, such as `map`.
   */
  name: string | null;
  /**
   * Its share of the member's samples; for a network, that of sending.
   */
  share: number | null;
  /**
   * A network's share for receiving.
   */
  recv_share: number | null;
  /**
   * How many items had left it at the last count.
   */
  count: number | null;
}
/**
 * How runs are to be compared.
 */
export interface CompareSettings {
  /**
   * The slowdown that fails, as a fraction of 1. Without one nothing fails.
   */
  fail_over?: number | null;
  /**
   * Regions that fail however small they are. The first gives the runs' time if nothing else does.
   */
  regions?: string[];
  /**
   * The cores of each run in the order given, or one count for all.
   */
  cores?: (number | null)[];
  /**
   * The model time that a segment of each run covers, in the order given.
   */
  simulated_days?: (number | null)[];
}
/**
 * A candidate against its baselines.
 */
export interface Comparison {
  /**
   * `sampler.compare/1`.
   */
  schema: string;
  /**
   * What changed and why, in a sentence or two.
   */
  lead: string;
  /**
   * `Verdict::Regression` if anything failed the gate, else `Verdict::Ok`.
   */
  verdict: Verdict;
  /**
   * The gate's threshold.
   */
  fail_over: number | null;
  /**
   * The baselines in the order given, then the candidate.
   */
  runs: RunFacts[];
  /**
   * The runs differ in simulated length, so every time and energy outside `runs` is for one simulated day.
   */
  per_simulated_day: boolean;
  /**
   * The run's time.
   */
  seconds: Change;
  /**
   * The source of time that all the runs have.
   */
  seconds_from: Source | null;
  /**
   * The region that it is from, if no other source would do.
   */
  region: string | null;
  /**
   * Energy, where every run was recorded.
   */
  energy: EnergyChange | null;
  /**
   * Speed and cost in model time.
   */
  throughput: ThroughputChange | null;
  /**
   * The regions that account for the change.
   */
  causes: Causes | null;
  /**
   * Every region of the tables that both sides have, the greatest change in seconds first.
   */
  regions: RegionChange[];
  /**
   * What could not be read, and what makes the runs unlike.
   */
  warnings: string[];
}
/**
 * One of the runs, as it was measured.
 */
export interface RunFacts {
  /**
   * Its name.
   */
  name: string;
  /**
   * Its length.
   */
  seconds: number | null;
  /**
   * The cores that it had.
   */
  cores: number | null;
  /**
   * The model time that it covered.
   */
  simulated_days: number | null;
  /**
   * Its energy.
   */
  joules: number | null;
}
/**
 * Energy before and after.
 */
export interface EnergyChange {
  /**
   * All the components, however they were arrived at. It never fails.
   */
  joules: Change;
  /**
   * The components whose `gated` is true, together.
   */
  gated: Change;
  /**
   * Every run's total has the same components, measured or modelled alike.
   */
  comparable: boolean;
  /**
   * Part of some run's total is from a model.
   */
  modelled: boolean;
  /**
   * Each component that some run has.
   */
  components: ComponentChange[];
}
/**
 * One component's energy before and after.
 */
export interface ComponentChange {
  /**
   * `CPU`, `DRAM`, `GPU` or `Disk`.
   */
  name: string;
  /**
   * The median of the baselines that have it.
   */
  base: number | null;
  /**
   * The least of the baselines.
   */
  base_min: number | null;
  /**
   * The greatest of the baselines.
   */
  base_max: number | null;
  /**
   * The candidate's.
   */
  new: number | null;
  /**
   * `new / base − 1`; none from a baseline of 0.
   */
  change: number | null;
  /**
   * What that amounts to.
   */
  verdict: Verdict;
  /**
   * A baseline's figure is from a model.
   */
  base_modelled: boolean;
  /**
   * The candidate's figure is from a model.
   */
  new_modelled: boolean;
  /**
   * Whether it counts towards the gate.
   */
  gated: boolean;
  /**
   * Why it does not.
   */
  reason: NotGated | null;
}
/**
 * Speed and cost in model time. None of it is gated, since it follows from time and energy.
 */
export interface ThroughputChange {
  /**
   * Simulated years for each day of running.
   */
  sypd: Change;
  /**
   * Core-hours for each simulated year.
   */
  chsy: Change;
  /**
   * Joules for each simulated year.
   */
  jpsy: Change;
  /**
   * Where the candidate's cores came from.
   */
  cores_from: Source | null;
}
/**
 * One region before and after.
 */
export interface RegionChange {
  /**
   * The title of its table in the candidate.
   */
  profile: string;
  /**
   * The names from the top of the tree down to it.
   */
  path: string[];
  /**
   * Which of its parent's children of that name it is, from 0.
   */
  occurrence: number;
  /**
   * Its name, with enough of its path to tell it from others.
   */
  label: string;
  /**
   * `s` or `samples`.
   */
  unit: string;
  /**
   * The median of the baselines that have it.
   */
  base: number | null;
  /**
   * The least of the baselines.
   */
  base_min: number | null;
  /**
   * The greatest of the baselines.
   */
  base_max: number | null;
  /**
   * The candidate's.
   */
  new: number | null;
  /**
   * `new / base − 1`; none from a baseline of 0.
   */
  change: number | null;
  /**
   * What that amounts to.
   */
  verdict: Verdict;
  /**
   * It is a connector, or inside one: its time goes on waiting for another component.
   */
  waiting: boolean;
  /**
   * The settings name it.
   */
  named: boolean;
  /**
   * It is most of the run, and so only restates the run's time.
   */
  wrapper: boolean;
  /**
   * It tells no more than its parent: it came or went with it, or only passes a child's change up to it.
   */
  with_parent: boolean;
}
/**
 * The energy of one component.
 */
export interface ComponentEnergy {
  /**
   * Its energy over the run.
   */
  joules: number | null;
  /**
   * The part used while it was busy.
   */
  active_joules: number | null;
  /**
   * For measured CPU energy, an estimate of the job's own part, by its share of the node's busy CPU time.
   */
  job_joules: number | null;
  /**
   * How the figure was arrived at.
   */
  method: Method;
  /**
   * Whose energy it is.
   */
  scope: Scope | null;
  /**
   * The share of the run that readings covered.
   */
  coverage: number | null;
  /**
   * Why it is not simply measured, and what to do about it.
   */
  reason: string | null;
}
/**
 * The ranks that one component of a coupled model ran on.
 */
export interface ComponentLayout {
  /**
   * Its class in capitals, as its region is named: `ATM`.
   */
  name: string;
  /**
   * The model that fills the class: `cam`.
   */
  model: string;
  /**
   * Its lowest rank.
   */
  first_rank: number;
  /**
   * How many ranks it has.
   */
  tasks: number;
  /**
   * Threads for each rank.
   */
  threads: number;
  /**
   * The step from one of its ranks to the next.
   */
  stride: number;
}
/**
 * One component of a coupled model.
 */
export interface CoupledComponent {
  /**
   * Its class, such as `ATM`.
   */
  name: string;
  /**
   * The model that fills the class.
   */
  model: string | null;
  /**
   * How many ranks it has.
   */
  ranks: number | null;
  /**
   * Its lowest rank, where the file says.
   */
  first_rank: number | null;
  /**
   * Its time: the average rank's from ESMF, the slowest rank's from CIME.
   */
  seconds: number;
  /**
   * How long its ranks wait for components on other ranks.
   */
  waiting_seconds: number | null;
  /**
   * Whether it is part of the bottleneck.
   */
  sets_pace: boolean;
  /**
   * Its box in a chart of ranks by time. Boxes that share ranks are stacked.
   */
  place: Place | null;
}
/**
 * Where a component is drawn in a chart of ranks by time.
 */
export interface Place {
  /**
   * Its left edge, in ranks. Only a layout makes this the true first rank.
   */
  offset: number;
  /**
   * Its width, in ranks.
   */
  span: number;
  /**
   * Its lower edge, in seconds.
   */
  start: number;
}
/**
 * The balance between a coupled model's components.
 */
export interface CouplingSummary {
  /**
   * What the bottleneck is, or why that cannot be told.
   */
  lead: string;
  /**
   * The reasons for it, a sentence each.
   */
  evidence: string[];
  /**
   * The title of the table that it rests on.
   */
  profile: string;
  /**
   * The kind of that table.
   */
  format: Format;
  /**
   * What shows which components share ranks; none if nothing does.
   */
  basis: Basis | null;
  /**
   * The components that are the bottleneck, longest first. Empty unless the evidence names them.
   */
  bottleneck: string[];
  /**
   * The length of the run loop.
   */
  seconds: number;
  /**
   * The ranks of all the components.
   */
  ranks: number | null;
  /**
   * The core-hours that went on waiting and on passing fields.
   */
  waiting_core_hours: number | null;
  /**
   * Their part of the run loop's core-hours.
   */
  waiting_share: number | null;
  /**
   * The components that took any time, longest first.
   */
  components: CoupledComponent[];
}
/**
 * The energy that one counter saw.
 */
export interface Device {
  /**
   * Its node.
   */
  host: string;
  /**
   * What it covers.
   */
  component: Role;
  /**
   * The sensor's name for it, such as `package-0` or a GPU's UUID.
   */
  device: string;
  /**
   * What people call it.
   */
  label: string | null;
  /**
   * The sensor that read it.
   */
  source: string;
  /**
   * Whether it is a part of the run's `joules`, rather than within or around another.
   */
  counted: boolean;
  /**
   * Its energy over the run.
   */
  joules: number | null;
  /**
   * The part used while it was busy.
   */
  active_joules: number | null;
  /**
   * How the figure was arrived at.
   */
  method: Method;
  /**
   * The share of its node's time that readings covered.
   */
  coverage: number | null;
}
export interface Digest {
  /**
   * With no rows, one series for each metric, and only the busiest member of each cluster.
   */
  summary: Summary;
  tables: Outline[];
  clusterSizes: number[];
  /**
   * How many hosts have series.
   */
  hosts: number;
  timeFrom: string | null;
  coresFrom: string | null;
  /**
   * How many runs a split by file would make, and one by folder.
   */
  files: number;
  folders: number;
}
/**
 * Everything that is shown of a run. Times are seconds, energy is joules, and shares are fractions of 1.
 */
export interface Summary {
  /**
   * `sampler.summary/1`.
   */
  schema: string;
  /**
   * The run as a whole.
   */
  run: RunSummary;
  /**
   * One for each table found, in file order, then those worked out from them.
   */
  profiles: ProfileSummary[];
  /**
   * For a run of several segments, each table added up over them.
   */
  totals: ProfileSummary[];
  /**
   * Energy, for a recorded run.
   */
  energy: Energy | null;
  /**
   * What a recorded job and its sampler used.
   */
  usage: Usage | null;
  /**
   * System metrics and power.
   */
  series: SeriesSummary[];
  /**
   * Speed and cost in model time.
   */
  throughput: Throughput | null;
  /**
   * Groups of like processes.
   */
  clusters: Cluster[];
  /**
   * The balance between a coupled model's components.
   */
  coupling: CouplingSummary | null;
  /**
   * What could not be read, and what to beware of.
   */
  warnings: string[];
}
/**
 * The run as a whole.
 */
export interface RunSummary {
  /**
   * Its name.
   */
  name: string;
  /**
   * Its length, added over segments.
   */
  seconds: number | null;
  /**
   * Where `seconds` came from.
   */
  seconds_from: Source | null;
  /**
   * The cores that it had; the most, if its segments differ.
   */
  cores: number | null;
  /**
   * Where `cores` came from.
   */
  cores_from: Source | null;
  /**
   * The nodes that were recorded.
   */
  hosts: string[];
  /**
   * The job's status; of several, the first that is not 0.
   */
  exit_status: number | null;
  /**
   * False if the recording or the job was cut short.
   */
  complete: boolean;
  /**
   * One for each job.
   */
  segments: SegmentSummary[];
}
/**
 * One job of a run.
 */
export interface SegmentSummary {
  /**
   * Its folder, file or recording.
   */
  name: string;
  /**
   * The number that selects it.
   */
  number: number;
  /**
   * Its length.
   */
  seconds: number | null;
  /**
   * Where `seconds` came from.
   */
  seconds_from: Source | null;
  /**
   * The cores that it had.
   */
  cores: number | null;
  /**
   * Where `cores` came from.
   */
  cores_from: Source | null;
  /**
   * The model time that it covered.
   */
  simulated_days: number | null;
  /**
   * Simulated years for each day that it ran.
   */
  sypd: number | null;
  /**
   * The job's status.
   */
  exit_status: number | null;
  /**
   * False if the recording or the job was cut short.
   */
  complete: boolean;
}
/**
 * One table.
 */
export interface ProfileSummary {
  /**
   * Its file; for a sum, the name that its files share.
   */
  source: string;
  /**
   * An index into the run's segments; none for a sum, or a table that belongs to no one segment.
   */
  segment: number | null;
  /**
   * The kind of table.
   */
  format: Format;
  /**
   * `s` or `samples`.
   */
  unit: string;
  /**
   * What tells it from the other tables of its file.
   */
  label: string | null;
  /**
   * Whether the regions nest.
   */
  tree: boolean;
  /**
   * Whether it stands for the whole run, rather than being part of another table.
   */
  overall: boolean;
  /**
   * The one rank that it is about.
   */
  rank: number | null;
  /**
   * How many segments it covers.
   */
  segments: number;
  /**
   * Where each component ran, from a CIME file.
   */
  layout?: ComponentLayout[];
  /**
   * The rows in file order.
   */
  regions: Row[];
}
/**
 * A region with what can be worked out about it.
 */
export interface Row {
  /**
   * Its name, without indentation or quotes.
   */
  name: string;
  /**
   * Its level in the tree: 0 is the top, and it is at most one more than the row before.
   */
  depth: number;
  /**
   * Calls on each rank.
   */
  calls: number | null;
  /**
   * How many ranks entered it.
   */
  ranks: number | null;
  /**
   * The average rank's total.
   */
  mean: number | null;
  /**
   * The quickest rank's total.
   */
  min: number | null;
  /**
   * The slowest rank's total.
   */
  max: number | null;
  /**
   * The quickest rank.
   */
  min_rank: number | null;
  /**
   * The slowest rank.
   */
  max_rank: number | null;
  /**
   * The line of its file that it was read from.
   */
  line?: number | null;
  /**
   * The processing elements that its ranks own (ESMF).
   */
  pes?: number | null;
  /**
   * The threads that entered it, over all ranks (GPTL).
   */
  threads?: number | null;
  /**
   * The median rank's total (UM).
   */
  median?: number | null;
  /**
   * The standard deviation of the ranks' totals.
   */
  std_dev?: number | null;
  /**
   * Time outside its children, where the file prints it (ESMF's per-PET table).
   */
  stated_self?: number | null;
  /**
   * The average single call.
   */
  call_mean?: number | null;
  /**
   * The shortest single call.
   */
  call_min?: number | null;
  /**
   * The longest single call.
   */
  call_max?: number | null;
  /**
   * The level of detail that the clock was registered at (FMS). It says nothing of nesting.
   */
  grain?: number | null;
  /**
   * The lowest rank of those that it runs on.
   */
  first_rank?: number | null;
  /**
   * The highest rank of those that it runs on.
   */
  last_rank?: number | null;
  /**
   * It is called from several parents, and its time is that of all of them (GPTL's `*`).
   */
  several_parents?: boolean;
  /**
   * Each rank's total, where per-rank tables were combined.
   */
  rank_times?: RankTime[];
  /**
   * The time of all its ranks together, where it was added over segments with different rank counts.
   */
  rank_seconds?: number | null;
  /**
   * Its part of the whole: of all rank-seconds in a tree, else of the table's total.
   */
  share: number | null;
  /**
   * Mean over max: 1 when every rank takes as long. None for one rank, and for a merged row.
   */
  balance: number | null;
  /**
   * In a tree, the average rank's time outside the region's children.
   */
  self: number | null;
  /**
   * In a tree, the part of all rank-seconds spent outside the region's children.
   */
  self_share: number | null;
  /**
   * The sum of the rows' means, a name nested inside itself counting once.
   */
  total?: number | null;
  /**
   * How many rows were joined.
   */
  merged?: number;
}
/**
 * One rank's total in a region.
 */
export interface RankTime {
  /**
   * The rank.
   */
  rank: number;
  /**
   * Its time, children included.
   */
  seconds: number;
}
/**
 * A run's energy.
 */
export interface Energy {
  /**
   * The four components, where known.
   */
  joules: number | null;
  /**
   * The part that sensors measured.
   */
  measured_joules: number | null;
  /**
   * The part that a model estimated.
   */
  modelled_joules: number | null;
  /**
   * What a whole-node meter read. Never added.
   */
  node_joules: number | null;
  /**
   * What a platform counter read, which overlaps the CPU's. Never added.
   */
  platform_joules: number | null;
  /**
   * Whether a node that was measured whole also ran other jobs; unknown if nothing tells.
   */
  shared_node: boolean | null;
  /**
   * Energy by component.
   */
  components: {
    /**
     * The processors.
     */
    cpu: ComponentEnergy;
    /**
     * Main memory.
     */
    dram: ComponentEnergy;
    /**
     * The job's GPUs.
     */
    gpu: ComponentEnergy;
    /**
     * Local disks.
     */
    disk: ComponentEnergy;
  };
  /**
   * The marked windows, in order of first appearance.
   */
  windows: MarkedWindow[];
  /**
   * The energy of each node.
   */
  hosts: Host[];
  /**
   * Each socket, zone and GPU apart.
   */
  devices: Device[];
  /**
   * Given a carbon intensity or a PUE.
   */
  emissions: Emissions | null;
}
/**
 * All the occurrences of one marked name.
 */
export interface MarkedWindow {
  /**
   * The name given to `mark`.
   */
  name: string;
  /**
   * How many occurrences it has.
   */
  calls: number;
  /**
   * Their length together.
   */
  seconds: number;
  /**
   * Their energy together.
   */
  joules: number | null;
  /**
   * Their energy together, by component.
   */
  components: {
    /**
     * The processors.
     */
    cpu: number | null;
    /**
     * Main memory.
     */
    dram: number | null;
    /**
     * The job's GPUs.
     */
    gpu: number | null;
    /**
     * Local disks.
     */
    disk: number | null;
  };
  /**
   * Whether a part is estimated from the readings around it: some node set no such mark, or a reading at one failed or came late.
   */
  interpolated: boolean;
  /**
   * Each of them, in order.
   */
  occurrences: Occurrence[];
}
/**
 * The energy of a span of time.
 */
export interface Occurrence {
  /**
   * Seconds from `origin` to its beginning.
   */
  start: number;
  /**
   * Its length.
   */
  seconds: number;
  /**
   * Its components together.
   */
  joules: number | null;
  /**
   * Joules by component.
   */
  components: {
    /**
     * The processors.
     */
    cpu: number | null;
    /**
     * Main memory.
     */
    dram: number | null;
    /**
     * The job's GPUs.
     */
    gpu: number | null;
    /**
     * Local disks.
     */
    disk: number | null;
  };
}
/**
 * The energy of one node.
 */
export interface Host {
  /**
   * The node's name.
   */
  host: string;
  /**
   * How long it was recorded.
   */
  seconds: number;
  /**
   * Its components together.
   */
  joules: number | null;
  /**
   * What its whole-node meter read.
   */
  node_joules: number | null;
  /**
   * Joules by component.
   */
  components: {
    /**
     * The processors.
     */
    cpu: number | null;
    /**
     * Main memory.
     */
    dram: number | null;
    /**
     * The job's GPUs.
     */
    gpu: number | null;
    /**
     * Local disks.
     */
    disk: number | null;
  };
}
/**
 * What the run's `joules` come to at the building's meter and at the power station.
 */
export interface Emissions {
  /**
   * Grams of CO2 equivalent, given a carbon intensity.
   */
  grams: number | null;
  /**
   * The run's joules times the PUE.
   */
  facility_joules: number;
  /**
   * Grams for each kWh, if it is the same for all of the run.
   */
  carbon_intensity: number | null;
  /**
   * The power usage effectiveness, if it was given and is the same for all of the run.
   */
  pue: number | null;
}
/**
 * What the job and the sampler used: the summary's `usage`.
 */
export interface Usage {
  /**
   * The CPU time of the job's whole process tree, on all nodes.
   */
  cpu_seconds: number | null;
  /**
   * The most that its processes had resident together on one node. A page that several share counts once.
   */
  peak_memory_bytes: number | null;
  /**
   * What it read at the block layer.
   */
  read_bytes: number | null;
  /**
   * What it wrote at the block layer.
   */
  written_bytes: number | null;
  /**
   * The CPU time of the samplers themselves, until their jobs ended.
   */
  sampler_cpu_seconds: number | null;
  /**
   * How many samples were taken, on all nodes.
   */
  samples: number;
}
/**
 * A series in four figures.
 */
export interface SeriesSummary {
  /**
   * The node, or Determined's agent.
   */
  host: string | null;
  /**
   * Determined's trial.
   */
  trial: number | null;
  /**
   * `cpu`, `memory`, `disk`, `network`, `gpu` or `power`; none for a name of no known group.
   */
  group: string | null;
  /**
   * A GPU's UUID, a zone or a mount point.
   */
  device: string | null;
  /**
   * The quantity, such as `memory_free`.
   */
  name: string;
  /**
   * `%`, `B`, `B/s`, `1/s` or `W`; empty where it is unknown.
   */
  unit: string;
  /**
   * How many readings it has, gaps left out.
   */
  samples: number;
  /**
   * The least reading.
   */
  min: number | null;
  /**
   * The mean of the readings.
   */
  mean: number | null;
  /**
   * The greatest reading.
   */
  max: number | null;
}
/**
 * Speed and cost in model time.
 */
export interface Throughput {
  /**
   * The model time that the run covered.
   */
  simulated_days: number;
  /**
   * Simulated years for each day of running.
   */
  sypd: number;
  /**
   * Simulated days for each day of running.
   */
  sdpd: number;
  /**
   * Core-hours for each simulated year.
   */
  chsy: number | null;
  /**
   * Joules for each simulated year.
   */
  jpsy: number | null;
  /**
   * Where the time in these figures came from.
   */
  seconds_from: Source | null;
  /**
   * Where the cores in `chsy` came from.
   */
  cores_from: Source | null;
}
/**
 * What the page needs to know of a table before it asks for the rows.
 */
export interface Outline {
  title: string;
  rows: number;
  hasMeans: boolean;
  hasSpread: boolean;
  hasRankTimes: boolean;
  top: Highlight[];
  unbalanced: Highlight[];
}
export interface Highlight {
  index: number;
  parent: string | null;
  row: Row;
}
/**
 * Settings of the energy models. Those left unset are taken from the recording.
 */
export interface EnergySettings {
  /**
   * The bytes that the disk moves in a second.
   */
  disk_speed?: number | null;
  /**
   * What the disk draws while it moves them.
   */
  disk_active_watts?: number | null;
  /**
   * What it draws otherwise.
   */
  disk_idle_watts?: number | null;
  /**
   * What one busy core is taken to draw where no counter can be read.
   */
  cpu_watts?: number | null;
  /**
   * Give only what was measured.
   */
  no_model?: boolean;
  /**
   * Grams of CO2 equivalent for each kWh.
   */
  carbon_intensity?: number | null;
  /**
   * The building's power usage effectiveness.
   */
  pue?: number | null;
}
/**
 * The place of one box.
 */
export interface Frame {
  /**
   * The index of its row. The box that stands for the whole table has none.
   */
  row: number | null;
  /**
   * 0 is the top.
   */
  level: number;
  /**
   * Its left edge, from 0 to 1.
   */
  left: number;
  /**
   * Its width, from 0 to 1.
   */
  width: number;
}
/**
 * A grid of figures, each shown as a colour.
 */
export interface HeatMap {
  /**
   * What it shows.
   */
  title: string;
  /**
   * How to read it.
   */
  note: string;
  /**
   * From the top down.
   */
  rows: HeatRow[];
  /**
   * The label of each column.
   */
  columns: string[];
  /**
   * What goes before a column's label to name it in words, such as `Rank`.
   */
  column_prefix: string;
  /**
   * The name of each cell, where rows and columns only wrap a list. Otherwise empty.
   */
  cell_names: string[];
  /**
   * The unit of the values: `s`, `share` for a fraction of 1, or a series' unit.
   */
  unit: string;
  /**
   * What the coolest and the hottest colour stand for, where all rows agree. Otherwise each row has its own `hottest`, and colours are shares of it.
   *
   * @minItems 2
   * @maxItems 2
   */
  ramp: [number, number] | null;
}
/**
 * A row of a heat map.
 */
export interface HeatRow {
  /**
   * Its label.
   */
  name: string;
  /**
   * How far the label is indented.
   */
  depth: number;
  /**
   * The value that has the hottest colour in this row.
   */
  hottest: number;
}
/**
 * What the user knows of a run that its files may not say, and how it is to be shown.
 */
export interface Options {
  /**
   * Merge the regions of one name.
   */
  flat?: boolean;
  /**
   * The cores that the run had.
   */
  cores?: number | null;
  /**
   * The model time that each segment covered.
   */
  simulated_days?: number | null;
  /**
   * The region whose time is the run's.
   */
  region?: string | null;
  /**
   * Settings of the energy models.
   */
  model?: EnergySettings;
  /**
   * Where the sentences will be shown.
   */
  front_end?: FrontEnd;
}
/**
 * One region at each core count. Its lists follow the study's `runs`.
 */
export interface RegionScaling {
  /**
   * The title of its table.
   */
  profile: string;
  /**
   * The names from the top of the tree down to it.
   */
  path: string[];
  /**
   * Which of its parent's children of that name it is, from 0.
   */
  occurrence: number;
  /**
   * Its name, with enough of its path to tell it from others.
   */
  label: string;
  /**
   * The slowest rank's time.
   */
  seconds: (number | null)[];
  /**
   * The fewest cores' time over each.
   */
  speedup: (number | null)[];
  /**
   * The speed-up over the run's ideal.
   */
  efficiency: (number | null)[];
  /**
   * The first count at which it falls below the efficiency that was asked for.
   */
  stops_at: number | null;
  /**
   * Its time on the most cores, less what ideal scaling would have left.
   */
  lost_seconds: number | null;
  /**
   * It stops scaling, loses enough to matter, and neither waits nor merely holds another that does.
   */
  limits: boolean;
  /**
   * It is a connector, or inside one: its time goes on waiting for another component.
   */
  waiting: boolean;
}
/**
 * How a scaling study is to be read. `Options::region` names the region whose time is the runs'.
 */
export interface ScaleSettings {
  /**
   * The problem grew with the cores, so that the ideal is an unchanged time.
   */
  weak?: boolean;
  /**
   * The least efficiency that is worth having, as a fraction of 1.
   */
  efficiency?: number;
  /**
   * The cores of each run, in the order given.
   */
  cores?: (number | null)[];
  /**
   * The model time that a segment of each run covers, in the order given.
   */
  simulated_days?: (number | null)[];
}
/**
 * Speed-up, efficiency and cost by core count.
 */
export interface Scaling {
  /**
   * `sampler.scale/1`.
   */
  schema: string;
  /**
   * How far the runs scale, in a sentence or two.
   */
  lead: string;
  /**
   * What else was found, a sentence or two each.
   */
  findings: string[];
  /**
   * Whether the problem grew with the cores.
   */
  weak: boolean;
  /**
   * The runs differ in simulated length, so `time`, `energy` and the regions' seconds are for one simulated day.
   */
  per_simulated_day: boolean;
  /**
   * The source of time that all the runs have.
   */
  seconds_from: Source;
  /**
   * The region that it is from, if one was named.
   */
  region: string | null;
  /**
   * The source of the first run's cores.
   */
  cores_from: Source | null;
  /**
   * One for each core count, fewest first.
   */
  runs: ScalingPoint[];
  /**
   * The efficiency that was asked for.
   */
  target_efficiency: number;
  /**
   * The largest count that keeps it.
   */
  efficient_cores: number;
  /**
   * The count that uses least energy; in weak scaling, least for each core's share of the problem.
   */
  least_energy_cores: number | null;
  /**
   * Amdahl's law fitted to strong scaling, where it can describe the runs.
   */
  amdahl: Amdahl | null;
  /**
   * The regions of the fewest cores' runs: those that limit scaling, worst first, then the rest by time lost.
   */
  regions: RegionScaling[];
  /**
   * What could not be read, and what to beware of.
   */
  warnings: string[];
}
/**
 * The runs at one core count. Time and energy are the medians of the repeats, and the rest follows from them.
 */
export interface ScalingPoint {
  /**
   * The name of the first.
   */
  name: string;
  /**
   * The names of them all.
   */
  names: string[];
  /**
   * The core count.
   */
  cores: number;
  /**
   * The run's length; for repeats of different simulated lengths, `time` over the median of those.
   */
  seconds: number;
  /**
   * The time that is compared: `seconds`, or that for one simulated day.
   */
  time: number;
  /**
   * The least and the greatest `time` of repeats.
   *
   * @minItems 2
   * @maxItems 2
   */
  time_range: [number, number] | null;
  /**
   * The fewest cores' time over this one's.
   */
  speedup: number;
  /**
   * The speed-up of the slowest and the quickest repeat.
   *
   * @minItems 2
   * @maxItems 2
   */
  speedup_range: [number, number] | null;
  /**
   * What the speed-up would be at an efficiency of 1.
   */
  ideal_speedup: number;
  /**
   * The speed-up over the ideal.
   */
  efficiency: number;
  /**
   * Cores times `time`, in hours.
   */
  core_hours: number;
  /**
   * Simulated years for each day of running.
   */
  sypd: number | null;
  /**
   * Simulated days for each day of running.
   */
  sdpd: number | null;
  /**
   * Core-hours for each simulated year.
   */
  chsy: number | null;
  /**
   * Joules for each simulated year.
   */
  jpsy: number | null;
  /**
   * The run's energy.
   */
  joules: number | null;
  /**
   * The energy that is compared: `joules`, or that for one simulated day.
   */
  energy: number | null;
  /**
   * Part of the energy is from a model.
   */
  modelled: boolean;
}
/**
 * The series that measure one thing.
 */
export interface SeriesGroup {
  /**
   * What they measure.
   */
  title: string;
  /**
   * Their indices.
   */
  series: number[];
}
/**
 * One chart of a timeline.
 */
export interface Track {
  /**
   * What it measures.
   */
  title: string;
  /**
   * The unit of its readings.
   */
  unit: string;
  /**
   * In the order of their colours.
   */
  lines: TrackLine[];
  /**
   * Says so if series were left out.
   */
  note: string | null;
}
/**
 * One series in a track.
 */
export interface TrackLine {
  /**
   * Its index.
   */
  series: number;
  /**
   * What tells it from the others.
   */
  label: string;
}
/**
 * A flame graph that one region, or the whole table, fills.
 */
export interface ZoomedFlame {
  /**
   * Full-width boxes for the region's nearest ancestors and for itself, then those under it.
   */
  frames: Frame[];
  /**
   * What the widths mean.
   */
  note: string;
}
