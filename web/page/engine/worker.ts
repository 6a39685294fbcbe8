// The Worker: holds runs in the core and answers the page's calls.

import * as core from "sampler-web";
import { readerOf } from "./files";
import type { CompareSettings, Division, LayoutSettings, Options, ScaleSettings, TrendSettings } from "./types";

const PROGRESS_MS = 50;

const runs = new Map<number, core.OpenRun>();
let lastId = 0;

function register(run: core.OpenRun) {
  lastId += 1;
  runs.set(lastId, run);
  return { id: lastId, digest: run.digest() };
}

function runWithId(id: number): core.OpenRun {
  const run = runs.get(id);
  if (!run) throw new Error("the run has been removed");
  return run;
}

/** A timer would do the same, but a browser slows those down in a tab that is out of sight. */
function afterWaitingCalls() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resume) => {
    port1.onmessage = resume;
    port2.postMessage(null);
  }).finally(() => port1.close());
}

const service = {
  async start(wasm: Uint8Array<ArrayBuffer>) {
    core.initSync({ module: await WebAssembly.compile(wasm) });
  },

  open(paths: string[], folders: string[], blobs: Blob[], readings: boolean) {
    let lastReport = performance.now();
    const files = readerOf(blobs, (progress) => {
      if (performance.now() - lastReport < PROGRESS_MS) return;
      lastReport = performance.now();
      postMessage({ progress } satisfies Reply);
    });
    return core.open(paths, folders, files, readings).map(register);
  },

  ask: (id: number, question: keyof Questions, args: unknown[]): unknown =>
    Reflect.apply(runWithId(id)[question], runWithId(id), args),

  split(id: number, by: Division) {
    const lost: string[] = [];
    const parts = runWithId(id).split(by, (warning) => lost.push(warning));
    return { parts: parts.map(register), lost };
  },

  line: (id: number, table: number, flat: boolean, row: number, file: Blob) =>
    runWithId(id).line(table, flat, row, readerOf([file]), 0),

  summary: (id: number) => new Blob([JSON.stringify(runWithId(id).summary()), "\n"]),

  /** Gzipped. Other calls are answered between its pieces. */
  bundle(id: number, edited: boolean) {
    const bundle = new core.Bundle(runWithId(id), edited);
    const pieces = new ReadableStream<BufferSource>({
      async pull(stream) {
        await afterWaitingCalls();
        const piece = bundle.piece();
        if (piece.length > 0) stream.enqueue(piece);
        else stream.close();
      },
    });
    return new Response(pieces.pipeThrough(new CompressionStream("gzip"))).blob().finally(() => bundle.free());
  },

  study(
    kind: "compare" | "trend" | "scale" | "layout",
    ids: number[],
    options: Options,
    settings: CompareSettings & TrendSettings & ScaleSettings & LayoutSettings,
  ) {
    const study = new core.Study();
    try {
      for (const id of ids) study.add(runWithId(id));
      return study[kind](options, settings);
    } finally {
      study.free();
    }
  },

  remove(id: number) {
    runWithId(id).free();
    runs.delete(id);
  },
};

/** What can be asked of a run with arguments and answers that pass between threads as they are. */
export type Questions = Omit<core.OpenRun, "split" | "line" | "summary" | "free" | symbol>;
export type Service = typeof service;
export type Call = { call: number; method: keyof Service; args: unknown[] };
export type Reply = { progress: number } | { call: number; value: unknown } | { call: number; error: string };

/** The buffers of an answer that is a typed array or a record of them. */
function buffersOf(value: unknown): ArrayBufferLike[] {
  const parts = ArrayBuffer.isView(value) ? [value] : Object.values(value instanceof Object ? value : {});
  return parts.filter(ArrayBuffer.isView).map((view) => view.buffer);
}

function explain(error: unknown): string {
  // The core stops in this way when it is refused memory.
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
    return `This run is probably too large for a browser, which gives it 4 GB at most (${error.message}). Try \`sampler show\` or \`sampler report\`.`;
  }
  return error instanceof Error ? error.message : String(error);
}

let started: Promise<unknown> = Promise.resolve();

self.onmessage = async ({ data: { call, method, args } }: MessageEvent<Call>) => {
  const answer = started.then(() => Reflect.apply(service[method], service, args));
  if (method === "start") started = answer;
  try {
    const value = await answer;
    postMessage({ call, value } satisfies Reply, { transfer: buffersOf(value) });
  } catch (error) {
    postMessage({ call, error: explain(error) } satisfies Reply);
  }
};
