// The page's end of a Worker.
//
// Each drop is read by a Worker of its own. The core reads without pause, so ending the Worker is the one way to
// cancel it, and the one way to give its memory back; runs in other Workers never notice.

import { initSync } from "sampler-web";
import { XzReadableStream } from "xz-decompress";
import { fromBase85, gunzipped, stored } from "../input/inert";
import type { Call, Reply, Service } from "./worker";

const LULL_MS = 200;
/** How many times to look for a lull before doing without. */
const LULL_TRIES = 15;

let code: { wasm: Uint8Array<ArrayBuffer>; script: string };
let spare: Engine | undefined;

/** Loads the core. The page's own copy of it only words numbers and names. */
export async function loadCore() {
  const wasm = new Response(new XzReadableStream(fromBase85(stored("wasm")).stream()));
  const script = await gunzipped("worker");
  code = {
    wasm: new Uint8Array(await wasm.arrayBuffer()),
    script: URL.createObjectURL(new Blob([script], { type: "text/javascript" })),
  };
  initSync({ module: await WebAssembly.compile(code.wasm) });
  spare = new Engine();
}

/** An engine that holds no run, and has had time to start. */
export function takeEngine(): Engine {
  const engine = spare ?? new Engine();
  spare = undefined;
  return engine;
}

/** Why a call is not answered when the user has cancelled or removed its run. It is no fault. */
export class Stopped extends Error {}

export class Engine {
  onProgress?: (bytes: number) => void;
  readonly #worker = new Worker(code.script);
  readonly #waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  #calls = 0;
  #stopped = false;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("progress" in data) return this.onProgress?.(data.progress);
      const caller = this.#waiting.get(data.call);
      this.#waiting.delete(data.call);
      if ("error" in data) caller?.reject(new Error(data.error));
      else caller?.resolve(data.value as never);
    };
    // If it fails to start, every later call is told why.
    this.call("start", code.wasm).catch(() => {});
  }

  call<M extends keyof Service>(method: M, ...args: Parameters<Service[M]>) {
    return new Promise<Awaited<ReturnType<Service[M]>>>((resolve, reject) => {
      if (this.#stopped) return reject(new Stopped());
      this.#calls += 1;
      this.#waiting.set(this.#calls, { resolve, reject });
      this.#worker.postMessage({ call: this.#calls, method, args } satisfies Call);
    });
  }

  /** Resolves once it has had nothing to do for a moment, or after a few seconds. */
  async lull() {
    for (let tries = 0; tries < LULL_TRIES; tries++) {
      const [calls, wasIdle] = [this.#calls, this.#waiting.size === 0];
      await new Promise((resume) => setTimeout(resume, LULL_MS));
      if (wasIdle && calls === this.#calls) return;
    }
  }

  stop() {
    this.#stopped = true;
    this.#worker.terminate();
    for (const caller of this.#waiting.values()) caller.reject(new Stopped());
  }
}
