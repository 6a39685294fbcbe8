// The exports of web/src, which documents them. wasm-bindgen's own declarations would call most of this `any`.

import type {
  Chart,
  ClusterTables,
  Digest,
  Fact,
  HeatMap,
  HighlightTables,
  Row,
  SeriesGroup,
  SeriesSummary,
  ShownComparison,
  ShownScaling,
  ShownTable,
  Summary,
  Track,
  ZoomedFlame,
} from "./types";

export function initSync(source: { module: WebAssembly.Module }): unknown;

export function count(value: number): string;
export function counted(value: number, noun: string): string;
export function number(value: number): string;
export function amount(value: number): string;
export function reading(value: number, unit: string): string;
export function roundReading(value: number, unit: string): string;
export function stopwatch(seconds: number, step: number, latest: number): string;
export function wholePercent(share: number): string;
export function balanceTone(balance?: number | null): "caution" | "bad" | undefined;
export function balanceLabel(bad: boolean): string;
export function duration(seconds: number): string;
export function percent(share: number): string;
export function printable(name: string): string;
export function csvField(name: string): string;
export function shortId(name: string): string;
export function tickLabel(value: number): string;
export function knownFormats(): string;

export interface Files {
  read(file: number, offset: number, buffer: Uint8Array): number;
}

export function open(paths: string[], folders: string[], files: Files, readings: boolean): OpenRun;

export interface Options {
  cores?: number | null;
  simulated_days?: number | null;
  region?: string | null;
  model?: object;
}

export type Figure = "spent" | "share" | "selfShare" | "min" | "max" | "balance" | "ranks" | "calls" | "merged";

/** NaN stands for an unknown figure, and for the parent of a top-level row. */
export interface Columns extends Record<Figure | "depth" | "parent", Float64Array> {
  names: string;
  heaviest: Uint32Array;
}

/** A heat map with its values, row after row. NaN stands for an unknown figure. */
export interface FilledHeatMap {
  map: HeatMap;
  values: Float64Array;
}

/** What can be asked of a run with arguments and answers that pass between threads as they are. */
export interface Questions {
  digest(): Digest;
  series(): SeriesSummary[];
  highlights(table: number): HighlightTables;
  cluster(index: number): ClusterTables | null;
  windowsTable(): ShownTable | null;
  seriesTable(series: number[]): ShownTable | null;
  configure(options: Options): void;
  rename(name: string): void;
  columns(table: number, flat: boolean): Columns;
  order(table: number, flat: boolean, by: Figure | "name" | "file", descending: boolean, search: string): Uint32Array;
  row(table: number, flat: boolean, index: number): Row | null;
  energyChart(): Chart | null;
  layoutChart(): Chart | null;
  flame(table: number, root?: number | null): ZoomedFlame;
  tracks(series: number[]): Track[];
  quantities(series: number[]): SeriesGroup[];
  membersHeatMap(cluster: number): FilledHeatMap | null;
  ranksHeatMap(table: number): FilledHeatMap;
  nodesHeatMap(series: number[]): FilledHeatMap | null;
  extent(series: number[]): Float64Array;
  lines(series: number[], from: number, to: number, buckets: number): Float64Array;
  near(series: number[], time: number, reach: number): Float64Array;
  energy(from: number, to: number): Fact | null;
}

export interface OpenRun extends Questions {
  summary(): Summary;
  split(byFolder: boolean): OpenRun[];
  bundle(take: (piece: Uint8Array<ArrayBuffer>) => void): void;
  line(table: number, flat: boolean, index: number, files: Files, file: number): string | undefined;
  free(): void;
}

export class Study {
  add(run: OpenRun): void;
  compare(options: Options, settings: object): ShownComparison;
  scale(options: Options, settings: object): ShownScaling;
  free(): void;
}
