// The exports of web/src, which documents them. wasm-bindgen's own declarations would call most of this `any`.

import type { Studies } from "./studies";
import type { Cluster, Row, Summary } from "./summary";
import type { Chart, HeatMap, Occurrence, SeriesGroup, SeriesSummary, Track, ZoomedFlame } from "./types";

export function initSync(source: { module: WebAssembly.Module }): unknown;

export function count(value: number): string;
export function counted(value: number, noun: string): string;
export function number(value: number): string;
export function quantity(value: number, unit: string): string;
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

export function open(paths: string[], folders: string[], files: Files): OpenRun;

export interface Options {
  cores?: number | null;
  simulated_days?: number | null;
  region?: string | null;
  model?: object;
}

export interface Digest {
  /** With no rows, one series for each metric, and only the busiest member of each cluster. */
  summary: Summary;
  tables: Outline[];
  clusterSizes: number[];
  hosts: number;
  timeFrom: string | null;
  coresFrom: string | null;
  files: number;
  folders: number;
}

export type CountRange = [least: number, greatest: number] | null;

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
  cluster(index: number): [Cluster, CountRange[]] | null;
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
  energy(from: number, to: number): Occurrence | null;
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
  compare(options: Options, settings: object): Outcome<"compare">;
  scale(options: Options, settings: object): Outcome<"scale">;
  free(): void;
}

export interface Outcome<Kind extends keyof Studies> {
  result: Studies[Kind];
  timeFrom: string | null;
  regionsLeftOut: number;
  charts: Chart[];
}
