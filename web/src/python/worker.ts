import { signal } from "@preact/signals";
import type { Api } from "./api";
import { PATIENCE_MS } from "./fetching";
import { spawn } from "./pyscript";
import { decode, encode, type Report, type Request } from "./wire";

export type Name = keyof Api;
export type Args<N extends Name> = Api[N]["args"];
export type Reply<N extends Name> = Api[N]["reply"];

/** The worker ended before it answered. Whatever it held is gone; the next call starts a new one. */
export class WorkerLost extends Error {}

interface Pending {
  resolve(value: never): void;
  reject(error: Error): void;
  onEvent?(event: never): void;
}

/** One worker, from its start to its end. */
interface Life {
  ready: PromiseWithResolvers<MessagePort>;
  pending: Map<number, Pending>;
  worker?: Worker;
  watchdog?: ReturnType<typeof setTimeout>;
}

/** The first worker fetches Python's files; the others wait, and then find them in the cache. */
let firstDownload: PromiseWithResolvers<void> | undefined;

/** Python in a worker of its own. It starts when first called, and answers in order. */
export class Python {
  readonly state = signal<"idle" | "loading" | "ready" | "failed">("idle");
  /** The share of Python's files that has arrived. */
  readonly progress = signal(0);
  /** Why the start failed, while `state` is "failed". */
  readonly failure = signal("");
  /** Goes up each time a worker becomes ready: what was given to the last must be given again. */
  readonly generation = signal(0);
  /** The bytes that Python's heap has grown to. It never shrinks, except by `stop`. */
  heap = 0;
  readonly #memoryLimit: number;
  #life: Life | undefined;
  #calls = 0;

  /** Past `memoryLimit` bytes of heap, Python gets a MemoryError. */
  constructor({ memoryLimit = Number.POSITIVE_INFINITY } = {}) {
    this.#memoryLimit = memoryLimit;
  }

  /** Resolves once it is ready. After a failure, this tries again. */
  async start(): Promise<void> {
    await this.#live().ready.promise;
  }

  /** Ends the worker at once, even in an endless loop. Calls under way reject with `WorkerLost`. */
  stop(reason = "Python was stopped."): void {
    const life = this.#life;
    if (!life) return;
    this.#life = undefined;
    this.heap = 0;
    clearTimeout(life.watchdog);
    life.worker?.terminate();
    this.state.value = "idle";
    for (const { reject } of [life.ready, ...life.pending.values()]) reject(new WorkerLost(reason));
  }

  /** Calls a function of `pynn/app`. `onEvent` gets whatever it passes to `emit` on the way. */
  async call<N extends Name, Event = never>(
    name: N,
    args: Args<N>,
    onEvent?: (event: Event) => void,
  ): Promise<Reply<N>> {
    const life = this.#live();
    const port = await life.ready.promise;
    if (life !== this.#life) throw new WorkerLost("Python was stopped.");
    const request: Request = {
      id: ++this.#calls,
      name,
      message: encode(args),
      memoryLimit: this.#memoryLimit,
    };
    return new Promise((resolve, reject) => {
      life.pending.set(request.id, { resolve, reject, onEvent });
      port.postMessage(request);
    });
  }

  #live(): Life {
    if (this.#life) return this.#life;
    const life: Life = { ready: Promise.withResolvers(), pending: new Map() };
    life.ready.promise.catch(() => {});
    this.#life = life;
    this.state.value = "loading";
    const turn = firstDownload?.promise;
    firstDownload ??= Promise.withResolvers();
    Promise.resolve(turn)
      .then(() => this.#spawn(life))
      .catch((error) => this.#fail(life, error?.message ?? String(error)));
    return life;
  }

  #spawn(life: Life): Promise<void> {
    this.#watch(life);
    return spawn((worker) => {
      if (life !== this.#life) return worker.terminate();
      life.worker = worker;
      worker.addEventListener("message", ({ data }) => {
        const port: MessagePort | undefined = data?.port;
        if (port) port.onmessage = (event) => this.#receive(life, port, event.data);
      });
    });
  }

  #watch(life: Life): void {
    clearTimeout(life.watchdog);
    const stalled = () => this.#fail(life, "its files stopped arriving.");
    life.watchdog = setTimeout(stalled, PATIENCE_MS * 1.25);
  }

  #receive(life: Life, port: MessagePort, report: Report): void {
    if (life !== this.#life) return;
    if (report.kind === "loading") {
      this.#watch(life);
      this.progress.value = report.share;
      if (report.share === 1) firstDownload?.resolve();
    } else if (report.kind === "ready") {
      clearTimeout(life.watchdog);
      if (report.lock)
        navigator.locks.request(report.lock, () => this.#fail(life, "it was ended."));
      this.generation.value++;
      this.state.value = "ready";
      life.ready.resolve(port);
    } else if (report.kind === "broken") {
      this.#fail(life, report.reason);
    } else if (report.kind === "event") {
      life.pending.get(report.id)?.onEvent?.(decode(report.message) as never);
    } else {
      const reply = decode(report.message) as { value: never; error?: string; traceback?: string };
      this.heap = report.heap;
      const pending = life.pending.get(report.id);
      life.pending.delete(report.id);
      if (reply.traceback) console.error(reply.traceback);
      if (reply.error === undefined) pending?.resolve(reply.value);
      else pending?.reject(new Error(reply.error));
    }
  }

  #fail(life: Life, reason: string): void {
    if (life !== this.#life) return;
    firstDownload?.resolve();
    if (this.state.peek() === "ready") {
      this.stop(`Python stopped unexpectedly: ${reason}`);
    } else {
      this.failure.value = `Python could not start: ${reason}`;
      this.stop(this.failure.peek());
      this.state.value = "failed";
    }
  }
}

/** Reads drawings and feeds Explain. Nothing slow may run on it, so that it always answers. */
export const reader = new Python();
/** Holds the data sets and does all training, a slice of about 50 ms at a time. */
export const trainer = new Python();
