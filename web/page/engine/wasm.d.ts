// Generated from web/src by scripts/generate-types. Do not edit.

import type { Chart, ClusterTables, CompareSettings, Digest, Division, Fact, HeatMap, HighlightTables, Lanes, LayoutSettings, Options, RegionColumn, RegionDetails, RegionFigure, ScaleSettings, SeriesGroup, SeriesSummary, ShownComparison, ShownLayout, ShownScaling, ShownTable, ShownTrend, Summary, Track, TrendSettings, ZoomedFlame } from "./types";

/** The bytes of the dropped files, by their number. */
export interface Files {
    read(file: number, offset: number, buffer: Uint8Array): number;
}

/** NaN stands for an unknown figure, and for the parent of a top-level row. */
export interface Columns extends Record<RegionFigure | "depth" | "parent", Float64Array> {
    shown: RegionColumn[];
    names: string;
    heaviest: Uint32Array;
}

/** A heat map with its values, row after row. NaN stands for an unknown figure. */
export interface FilledHeatMap {
    map: HeatMap;
    values: Float64Array;
}



/**
 * A bundle that is being written. It keeps its run, whatever becomes of the one that is open.
 */
export class Bundle {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Of the run as it was opened, unless it is to be `edited`.
     */
    constructor(open: OpenRun, edited: boolean);
    /**
     * The next piece, which is empty after the last.
     */
    piece(): Uint8Array<ArrayBuffer>;
}

/**
 * A run, with the figures that follow from its edits.
 */
export class OpenRun {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * A cluster's members, and what the busiest was busy with.
     */
    cluster(index: number): ClusterTables | null;
    /**
     * Every row's figures, and their names with a line end between them.
     */
    columns(table: number, flat: boolean): Columns;
    /**
     * Everything that is known of one row.
     */
    details(table: number, flat: boolean, index: number): RegionDetails | null;
    /**
     * What each of these devices is called.
     */
    deviceNames(devices: string[]): string[];
    digest(): Digest;
    /**
     * Takes a name, the command line's `--cores`, `--simulated` and the like, and its `--segments`, which may be empty.
     * After an error nothing has changed.
     */
    edit(name: string, options: Options, disk: string | undefined, segments: string): void;
    /**
     * Energy by component.
     */
    energyChart(): Chart | null;
    /**
     * The energy of a span, of one host or device if they are given; null for a run that was not recorded.
     */
    energy(from: number, to: number, host?: string | null, device?: string | null): Fact | null;
    /**
     * The time that these series count from, in seconds since 1970, and then that of their last reading.
     */
    extent(indices: number[]): Float64Array;
    /**
     * The flame graph that the row `root` fills, or the whole table.
     */
    flame(table: number, by_energy: boolean, root?: number | null): ZoomedFlame;
    /**
     * The regions of a table that take most time, and those with the worst load imbalance.
     */
    highlights(table: number): HighlightTables;
    /**
     * The regions of each kind of trace over a span of the timeline, on one host if it is given.
     */
    lanes(from: number, to: number, columns: number, has_ranks: boolean, host?: string | null): Lanes[];
    /**
     * A coupled model's components, by ranks and time.
     */
    layoutChart(): Chart | null;
    /**
     * The line that a row was read from, if `file` holds it as plain text.
     */
    line(table: number, flat: boolean, index: number, files: Files, file: number): string | undefined;
    /**
     * Columns of equal length, end to end: times, then each series' values to draw at them.
     */
    lines(indices: number[], from: number, to: number, buckets: number): Float64Array;
    /**
     * The rows whose own names hold `search`; none if that is empty.
     */
    matches(table: number, flat: boolean, search: string): Uint32Array;
    /**
     * The CPU use of a cluster's members.
     */
    membersHeatMap(cluster: number): FilledHeatMap | null;
    /**
     * Each series' reading under a cursor; NaN where it has none.
     */
    near(indices: number[], time: number, reach: number): Float64Array;
    /**
     * The series of one quantity over time, a row for each.
     */
    nodesHeatMap(series: number[]): FilledHeatMap | null;
    /**
     * The rows that match `search`, their parents and their descendants, each followed by its children. Siblings are sorted by a
     * column or by name, or keep the file's order. Unknown figures come last either way.
     */
    order(table: number, flat: boolean, by: RegionFigure | "name" | "file", descending: boolean, search: string): Uint32Array;
    /**
     * These series by what they measure.
     */
    quantities(series: number[]): SeriesGroup[];
    /**
     * Each rank's time in a table's largest regions.
     */
    ranksHeatMap(table: number): FilledHeatMap;
    /**
     * The name and the span of each recorded segment.
     */
    recordedSegments(): [name: string, span: [number, number]][];
    /**
     * These rows as CSV, whether or not their parents are open.
     */
    rowsCsv(table: number, flat: boolean, order: Uint32Array | number[]): string;
    /**
     * These series, each in four figures.
     */
    seriesTable(series: number[]): ShownTable | null;
    /**
     * The summary's `series`.
     */
    series(): SeriesSummary[];
    /**
     * A run for each part. `lost` is called with each warning that is of none.
     */
    split(by: Division, lost: (warning: string) => void): OpenRun[];
    /**
     * What `sampler show --format json` prints, so its advice names flags and not the page's controls.
     */
    summary(): Summary;
    /**
     * The tracks of a timeline of these series.
     */
    tracks(series: number[]): Track[];
    /**
     * The total of each marked window if any came more than once, and each occurrence.
     */
    windowTables(): ShownTable[];
}

/**
 * The runs to study, in the order of the command line's paths.
 */
export class Study {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Each run brings its own edits.
     */
    add(open: OpenRun): void;
    compare(options: Options, settings: CompareSettings): ShownComparison;
    layout(options: Options, settings: LayoutSettings): ShownLayout;
    constructor();
    scale(options: Options, settings: ScaleSettings): ShownScaling;
    trend(options: Options, settings: TrendSettings): ShownTrend;
}

/**
 * What the mark of a bad balance means, or that of one that is only poor.
 */
export function balanceLabel(bad: boolean): string;

/**
 * How a region's balance is marked, if it is poor.
 */
export function balanceTone(balance?: number | null): "caution" | "bad" | undefined;

/**
 * The caveats that go under a picture.
 */
export function caveatsInBrief(caveats: string[]): string[];

export function count(value: number): string;

export function counted(value: number, noun: string): string;

export function csvField(name: string): string;

export function duration(seconds: number): string;

export function firstFew(names: string[]): string;

/**
 * Whether a region of this purity has only a share of what it and others used together.
 */
export function isShared(purity?: number | null): boolean;

export function knownFormats(): string;

export function number(value: number): string;

/**
 * Reads the runs that the files of these paths hold. A copy that is only compared needs no `readings`.
 */
export function open(paths: string[], folders: string[], files: Files, readings: boolean): OpenRun[];

export function percent(share: number): string;

export function printable(name: string): string;

export function reading(value: number, unit: string): string;

/**
 * A figure of a region, in a table of this unit and a row of this purity.
 */
export function regionFigure(figure: RegionFigure, value: number, unit: string, purity?: number | null): string;

export function roundReading(value: number, unit: string): string;

/**
 * A device's or a host's name as charts show it.
 */
export function shortId(name: string): string;

export function stopwatch(seconds: number, step: number, latest: number): string;

/**
 * A round number as it is written at a tick.
 */
export function tickLabel(value: number): string;

export function wholePercent(share: number): string;

export function initSync(source: { module: WebAssembly.Module }): unknown;
