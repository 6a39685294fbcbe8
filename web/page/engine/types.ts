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
export type Style = "solid" | "pale" | "hatched" | "line" | "dashed" | "dots" | "rings" | "points" | "whisker";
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
export type ColumnStyle = "name" | "words" | "remark" | "figure" | "bar";
/**
 * How much attention a piece of text deserves.
 */
export type TextTone = "plain" | "faint" | "strong" | "good" | "caution" | "bad";
/**
 * Where a cell leads in the viewer. Tables are counted as in `Figures::tables`.
 */
export type Link =
  | {
      to: "region";
      table: number;
      row: number;
    }
  | {
      to: "flame_graph";
      table: number;
    }
  | {
      to: "span";
      start: number;
      end: number;
    };
/**
 * How a figure was arrived at.
 */
export type Method = "counter" | "integrated" | "model" | "mixed" | "missing";
/**
 * Whose energy a figure is.
 */
export type Scope = "job" | "node";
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
  | "icon"
  | "nemo"
  | "mpas"
  | "wrf"
  | "amrex"
  | "pbs"
  | "sacct"
  | "esmf-trace"
  | "chrome-trace"
  | "payu"
  | "cylc-log"
  | "determined"
  | "folded";
/**
 * What an energy counter covers.
 */
export type Role = "cpu" | "dram" | "gpu" | "node" | "platform" | "zone" | "step";
/**
 * Where a run's time or cores came from.
 */
export type Source = "option" | "region" | "recording" | "scheduler" | "ranks" | "mixed" | Format;
/**
 * A way to divide a run.
 */
export type Division = "segment" | "node" | "file";
/**
 * Where a sentence is shown, which decides whether its advice names a flag or a control.
 */
export type FrontEnd = "command_line" | "page";
/**
 * A figure that every row may have.
 */
export type RegionFigure =
  | "spent"
  | "share"
  | "selfShare"
  | "min"
  | "max"
  | "balance"
  | "ranks"
  | "calls"
  | "merged"
  | "joules"
  | "watts"
  | "energyShare"
  | "purity";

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
 * A stretch of time for which a region has the same part of a lane.
 */
export interface Band {
  /**
   * Its start and its end.
   *
   * @minItems 2
   * @maxItems 2
   */
  x: [number, number];
  /**
   * Its top and its bottom, from 0 to 1.
   *
   * @minItems 2
   * @maxItems 2
   */
  y: [number, number];
  /**
   * An index into the names.
   */
  name: number;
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
 * What to beware of, for each kind of figure.
 */
export interface Caveats {
  /**
   * In the run's time and its regions.
   */
  time: string[];
  /**
   * In its energy and its series.
   */
  energy: string[];
  /**
   * In its ranks, members and nodes side by side.
   */
  ranks: string[];
}
/**
 * A bar within a cell. Lengths are fractions of the cell's width.
 */
export interface CellBar {
  /**
   * Its length.
   */
  fill: number;
  /**
   * Where a whisker begins and ends.
   *
   * @minItems 2
   * @maxItems 2
   */
  whisker: [number, number] | null;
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
   * Regions over time, to go under it.
   */
  lanes: Lanes[];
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
 * The lanes of one kind of trace.
 */
export interface Lanes {
  /**
   * What they show.
   */
  title: string;
  /**
   * A lane for each level of the tree, over all ranks together.
   */
  levels: Lane[];
  /**
   * A lane for each rank, with its innermost regions.
   */
  ranks: Lane[];
  /**
   * The regions' names, which bands give by index.
   */
  names: string[];
  /**
   * The largest of the regions whose bands are all too small to write on.
   */
  legend: LegendEntry[];
  /**
   * How to read them.
   */
  note: string;
}
/**
 * One row of bands.
 */
export interface Lane {
  /**
   * What to write beside it.
   */
  label: string;
  /**
   * In order of starting.
   */
  bands: Band[];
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
   * Its figure, for where there is room.
   */
  detail: string | null;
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
 * One cluster.
 */
export interface ClusterTables {
  facts: Fact[];
  operators: ShownTable | null;
  members: ShownTable | null;
}
/**
 * A labelled value.
 */
export interface Fact {
  /**
   * What it is.
   */
  label: string;
  /**
   * The value, with its unit.
   */
  value: string;
  /**
   * What it means, or where it came from.
   */
  note: string | null;
}
/**
 * A table as the page shows it. No text in it has a character that reorders a line.
 */
export interface ShownTable {
  title: string;
  columns: ShownColumn[];
  rows: ShownCell[][];
  /**
   * How many rows to show before more are asked for.
   */
  firstRows: number;
  /**
   * Paragraphs to go below it.
   */
  notes: string[];
  /**
   * Every row, with figures in full.
   */
  csv: string;
}
export interface ShownColumn {
  title: string;
  style: ColumnStyle;
  /**
   * It is left out where there is little room.
   */
  optional: boolean;
}
export interface ShownCell {
  /**
   * None if it is unknown or a bar.
   */
  text: string | null;
  tone: TextTone;
  indent: number;
  /**
   * Less important words that follow the text.
   */
  aside?: string | null;
  /**
   * What to say when it is pointed at.
   */
  hint?: string | null;
  link?: Link | null;
  bar?: CellBar | null;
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
   * How many of the last runs are the candidate's repeats; one if it is not given.
   */
  candidates?: number | null;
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
 * The energy of one component.
 */
export interface ComponentEnergy {
  /**
   * Its energy over the run.
   */
  joules: number | null;
  /**
   * The part of that which is from a model.
   */
  modelled_joules: number | null;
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
   * Its time: the slowest rank's from CIME, and else the average rank's.
   */
  seconds: number;
  /**
   * The average rank's time, where a table gives it.
   */
  mean_seconds: number | null;
  /**
   * The slowest rank's time; for a component of several phases, the sum of each one's.
   */
  slowest_seconds: number;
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
   * The product that it is, where its sensor says.
   */
  model: string | null;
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
   * Without rows, series or the members of clusters.
   */
  summary: Summary;
  overview: RunOverview;
  tables: Outline[];
  /**
   * The tables that stand for the whole run and have rows, the most informative first.
   */
  rankedTables: number[];
  /**
   * The table to show first.
   */
  leadingTable: number | null;
  /**
   * Whether any series has a reading.
   */
  hasReadings: boolean;
  /**
   * How many hosts have series.
   */
  hosts: number;
  /**
   * The ways to split it, each with how many runs that makes.
   */
  divisions: [Division, number][];
  caveats: Caveats;
  /**
   * What its bundle says of it, which edits override.
   */
  given: Given;
  /**
   * How many segments it has before any are chosen.
   */
  allSegments: number;
  /**
   * The names of the regions that are likely to be wanted, those that span the run first.
   */
  likelyRegions: string[];
  repeat: Repeat | null;
}
/**
 * Everything that is shown of a run. Times are seconds, energy is joules, and shares are fractions of 1.
 */
export interface Summary {
  /**
   * `sampler.summary/1`.
   */
  schema: "sampler.summary/1";
  /**
   * The run as a whole. Where the files hold several, it has no figures.
   */
  run: RunSummary;
  /**
   * Each run, where the files hold several.
   */
  runs: ListedRun[];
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
   * When it started, as in RFC 3339. There is no offset where its file has none.
   */
  started: string | null;
  /**
   * The name of the experiment: CIME's case, or Cylc's workflow.
   */
  case: string | null;
  /**
   * The machine that it ran on.
   */
  machine: string | null;
  /**
   * Its length, added over segments.
   */
  seconds: number | null;
  /**
   * Where `seconds` came from.
   */
  seconds_from: Source | null;
  /**
   * The time that its program took to start up, added over segments. `seconds_from` decides whether `seconds` includes it.
   */
  init_seconds: number | null;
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
   * When it started, as in RFC 3339. There is no offset where its file has none.
   */
  started: string | null;
  /**
   * The name of the experiment: CIME's case, or Cylc's workflow.
   */
  case: string | null;
  /**
   * The machine that it ran on.
   */
  machine: string | null;
  /**
   * Its length.
   */
  seconds: number | null;
  /**
   * Where `seconds` came from.
   */
  seconds_from: Source | null;
  /**
   * The time that its program took to start up.
   */
  init_seconds: number | null;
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
 * One of several runs.
 */
export interface ListedRun {
  /**
   * Its name.
   */
  name: string;
  /**
   * When it started, as in RFC 3339. There is no offset where its file has none.
   */
  started: string | null;
  /**
   * The name of the experiment: CIME's case, or Cylc's workflow.
   */
  case: string | null;
  /**
   * The machine that it ran on.
   */
  machine: string | null;
  /**
   * Its length, added over segments.
   */
  seconds: number | null;
  /**
   * Where `seconds` came from.
   */
  seconds_from: Source | null;
  /**
   * The time that its program took to start up, added over segments. `seconds_from` decides whether `seconds` includes it.
   */
  init_seconds: number | null;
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
  /**
   * The model time that its throughput rests on.
   */
  simulated_days: number | null;
  /**
   * Simulated years for each day of running.
   */
  sypd: number | null;
  /**
   * Core-hours for each simulated year.
   */
  chsy: number | null;
  /**
   * Its energy.
   */
  joules: number | null;
  /**
   * Part of that is from a model.
   */
  modelled: boolean;
  /**
   * The components that are its bottleneck, where its files show that.
   */
  bottleneck: string[];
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
   * An index into `runs`, where the files hold several.
   */
  run: number | null;
  /**
   * An index into its run's segments; none for a sum, or a table that belongs to no one segment.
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
   * The energy that its regions share, where a recording covers their time stamps.
   */
  attributed?: TableEnergy | null;
  /**
   * The rows in file order.
   */
  regions: RowWithPath[];
}
/**
 * The energy that a table's regions share. Those at its top and the two kinds of rest add up to `joules`.
 */
export interface TableEnergy {
  /**
   * The components that were attributed: the CPUs and memory, or the GPUs.
   */
  components: Role[];
  /**
   * What was measured of them.
   */
  joules: number;
  /**
   * The part used while the traced ranks were in no region.
   */
  outside_joules: number;
  /**
   * The part of ranks, nodes, GPUs or segments that were not traced, of the times before, between and after traces, and of their lost ends.
   */
  untraced_joules: number;
}
/**
 * A region with what can be worked out about it.
 */
export interface RowWithPath {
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
   * Time outside its children, where the file prints it (ESMF's per-PET table, NEMO, AMReX).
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
   * Its joules on all nodes, children included. Unless it is `resolved`, that is only a share of what it and other regions used together.
   */
  joules?: number;
  /**
   * The part of them that is outside its children.
   */
  self_joules?: number;
  /**
   * Its part of the energy of the components that were attributed.
   */
  energy_share?: number | null;
  /**
   * The mean power of its nodes while they were in it, if it is `resolved`.
   */
  watts?: number | null;
  /**
   * How far it had the meters to itself, from 0 to 1.
   */
  purity?: number;
  /**
   * Whether its purity is at least 0.9, so that its joules are a measurement.
   */
  resolved?: boolean;
  /**
   * The sum of the rows' means, a name nested inside itself counting once.
   */
  total?: number | null;
  /**
   * How many rows were joined.
   */
  merged?: number;
  /**
   * The names from the top of its tree down to its own.
   */
  path: string[];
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
   * The four components, where known; or `scheduler_joules`, if no sensor measured any of them.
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
   * Of the components that were attributed to the regions of a trace, of stack samples or else of marked windows, the measured part that no region has.
   */
  unattributed_joules: number | null;
  /**
   * What a whole-node meter read. Never added.
   */
  node_joules: number | null;
  /**
   * What a platform counter read, which overlaps the CPU's. Never added.
   */
  platform_joules: number | null;
  /**
   * What the scheduler's accounting gives for the job's nodes. It is the job's own only if those were exclusive.
   */
  scheduler_joules: number | null;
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
   * The emissions of that, in grams of CO2 equivalent, given a carbon intensity.
   */
  grams: number | null;
  /**
   * The part of its joules that is outside the windows that began within it.
   */
  self_joules: number | null;
  /**
   * How far it had the meters to itself, from 0 to 1; none if nothing was measured.
   */
  purity: number | null;
  /**
   * Whether its purity is at least 0.9. If not, it was too short for its sensors.
   */
  resolved: boolean | null;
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
   * Whether a part is estimated from the readings around it: some node set no such mark, or a reading failed or came late.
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
   * The emissions of that, in grams of CO2 equivalent, given a carbon intensity.
   */
  grams: number | null;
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
   * The model of its CPUs.
   */
  cpu_model: string | null;
  /**
   * How long it was recorded.
   */
  seconds: number;
  /**
   * Its components together.
   */
  joules: number | null;
  /**
   * The part of that which is from a model.
   */
  modelled_joules: number | null;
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
   * The numbers of the segments that these figures cover: those whose simulated length is known.
   */
  segments: number[];
  /**
   * The model time that they covered.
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
 * What the overview says of a run.
 */
export interface RunOverview {
  /**
   * Its segments, formats and hosts, in a line.
   */
  about: string;
  /**
   * What went wrong with it.
   */
  problem: string | null;
  facts: Fact[];
  /**
   * A coupled model's bottleneck.
   */
  lead: string | null;
  energy: ShownTable | null;
  /**
   * The figures that are not added to the energy's total.
   */
  besideEnergy: Fact[];
  /**
   * Where the energy went, by each table that has joules.
   */
  attribution: ShownTable[];
  clusters: ShownTable | null;
  components: ShownTable | null;
  segments: ShownTable | null;
  nodes: ShownTable | null;
  usage: ShownTable | null;
  devices: ShownTable | null;
  series: ShownTable | null;
}
/**
 * What the page needs to know of a table before it asks for the rows.
 */
export interface Outline {
  title: string;
  /**
   * With its format and the segments that it is added over.
   */
  fullTitle: string;
  rows: number;
  hasSpread: boolean;
  hasRankTimes: boolean;
  hasEnergy: boolean;
  /**
   * What to beware of in its shares and its joules.
   */
  note: string;
}
/**
 * The flags that were given when a bundle was written. Those given when it is read override them.
 */
export interface Given {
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
 * One of several runs of a command that were recorded together.
 */
export interface Repeat {
  /**
   * What they all share.
   */
  series: string;
  /**
   * Its place among them, from 1.
   */
  number: number;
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
 * The regions of one table that stand out.
 */
export interface HighlightTables {
  top: ShownTable | null;
  imbalance: ShownTable | null;
}
/**
 * What is asked of a layout.
 */
export interface LayoutSettings {
  /**
   * The most cores to use; by default the last run's.
   */
  budget?: number | null;
  /**
   * The cores of one node; by default what the last run's files say.
   */
  node_size?: number | null;
  /**
   * Components and their ranks. With any, that layout is predicted and no other is searched for.
   */
  set?: [string, number][];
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
   * The region whose time is the run's. An empty name sets aside the one that its bundle names.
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
 * Text to be copied as it is.
 */
export interface Paste {
  /**
   * `cime` or `nuopc.runconfig`.
   */
  tool: string;
  /**
   * Where it goes.
   */
  title: string;
  /**
   * Its lines.
   */
  text: string;
}
/**
 * A column that a table has something to put in.
 */
export interface RegionColumn {
  /**
   * The figure that it shows.
   */
  figure: RegionFigure;
  /**
   * Its heading.
   */
  title: string;
  /**
   * Whether it may be left out where there is no room.
   */
  optional: boolean;
}
/**
 * One region, as the panel beside the table shows it.
 */
export interface RegionDetails {
  /**
   * Labels and their texts.
   */
  fields: [string, string][];
  /**
   * The file and the line that it was read from.
   */
  origin: string;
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
  /**
   * The configuration of each run, in the order given. Without any, the files decide.
   */
  configurations?: string[];
  /**
   * The regions or components to draw against their own cores. Without any, a coupled model's components are.
   */
  plot?: string[];
  /**
   * The cores of one node. If it is given, the plots are against nodes.
   */
  node_size?: number | null;
  /**
   * The simulated years that are planned.
   */
  years?: number | null;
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
 * What the page shows of a comparison.
 */
export interface ShownComparison {
  title: string;
  lead: string;
  warnings: string[];
  /**
   * What the gate made of it, if one was set.
   *
   * @minItems 2
   * @maxItems 2
   */
  gate: [string, TextTone] | null;
  run: ShownTable | null;
  windows: ShownTable | null;
  energy: ShownTable | null;
  causes: ShownTable | null;
  waiting: ShownTable | null;
  regions: ShownTable[];
  charts: Chart[];
}
/**
 * What the page shows of advice on a layout.
 */
export interface ShownLayout {
  title: string;
  lead: string;
  warnings: string[];
  findings: string[];
  basis: string[];
  /**
   * Each component and its ranks.
   */
  ranks: [string, number][];
  tables: ShownTable[];
  paste: Paste[];
  charts: Chart[];
}
/**
 * What the page shows of a scaling study.
 */
export interface ShownScaling {
  title: string;
  lead: string;
  warnings: string[];
  findings: string[];
  tables: ShownTable[];
  charts: Chart[];
}
/**
 * What the page shows of a trend.
 */
export interface ShownTrend {
  title: string;
  lead: string;
  warnings: string[];
  /**
   * What the gate made of it, if one was set.
   *
   * @minItems 2
   * @maxItems 2
   */
  gate: [string, TextTone] | null;
  steps: ShownTable | null;
  runs: ShownTable | null;
  charts: Chart[];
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
   * In the order of the summary.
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
  /**
   * Its style and colour.
   */
  mark: Mark;
}
/**
 * How a history is to be read. `Options::region` names the region whose time is the runs'.
 */
export interface TrendSettings {
  /**
   * The rise of the latest level over the first that fails, as a fraction of 1. Without one nothing fails.
   */
  fail_over?: number | null;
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
