// One run on the bench. The buttons only say what is wanted; a single loop then brings Python into
// line with it, so no order or speed of clicks can confuse it, and a lost worker is just more work.

import { batch, computed, signal } from "@preact/signals";
import type { RunProgress } from "../python/api";
import { trainer, WorkerLost } from "../python/worker";
import { messageOf } from "../ui/Alert";
import type { Bytes } from "./kept";
import { BadRecipe, check, type Findings } from "./loading";
import { Every, frameTime, nextFrame } from "./pace";

const CHECKPOINT_MS = 2000;
/** A checkpoint larger than this comes less often, in proportion, so that it costs the run little. */
const CHECKPOINT_BYTES = 10e6;
/** How many workers in a row may be lost with no checkpoint between them. */
const RESTARTS = 3;

export interface Plan {
  id: string;
  name: string;
  query: string;
  /** The checkpoint or model file to start from. */
  content?: Bytes;
  /** True where that is a user's file, which is not kept in this browser yet. */
  fromFile?: boolean;
  /** True for a run of a sweep. */
  swept?: boolean;
}

/** What an experiment needs from the bench that it stands on. */
export interface Host extends Required<Findings> {
  slowMotion(): boolean;
  /** Its weights have changed: at most once a second, and whenever it comes to rest. */
  onLearnt(): void;
  onCheckpoint(content: Bytes, progress: RunProgress): Promise<void>;
  onEnd(): void;
}

export class Experiment {
  readonly progress = signal<RunProgress | null>(null);
  /** Why it cannot go on. Unless the recipe is to blame, it is worth trying again. */
  readonly fault = signal<{ text: string; inRecipe: boolean } | null>(null);
  /** How many times its worker has been replaced under it. */
  readonly restarts = signal(0);
  /** The worker's generation, once that worker holds this run. */
  readonly heldBy = signal(0);
  readonly #running = signal(false);
  readonly #started = signal(false);
  readonly state = computed(() => {
    const progress = this.progress.value;
    if (progress && progress.state !== "unfinished") return progress.state;
    if (this.#running.value) return "running";
    return this.#started.value || progress?.steps ? "paused" : "idle";
  });

  /** The recipe in its standard spelling, once it has been read. */
  recipe = "";
  #content: Bytes | undefined;
  #playing = false;
  #stepsOwed = 0;
  #closing = false;
  #loop: Promise<void> | undefined;
  /** Where it last came to rest, and was saved. */
  #rested = "";
  #latest: RunProgress | null = null;
  #saving = false;
  /** At full speed the page redraws only so often, and leaves the processor to the run. */
  readonly #redraws = new Every(100);
  readonly #offers = new Every(1000);
  readonly #checkpoints = new Every(CHECKPOINT_MS);
  #losses = 0;

  constructor(
    readonly plan: Plan,
    private readonly host: Host,
  ) {
    this.#content = plan.content;
  }

  get ended(): boolean {
    return (this.progress.peek()?.state ?? "unfinished") !== "unfinished";
  }

  play(): void {
    this.#playing = true;
    this.#running.value = this.#started.value = true;
    this.wake();
  }

  pause(): void {
    this.#playing = false;
    if (!this.#held) this.#running.value = false;
  }

  step(): void {
    this.pause();
    this.#stepsOwed++;
    this.wake();
  }

  /** Does whatever is outstanding, such as loading the run into a new worker. */
  wake(): void {
    this.fault.value = null;
    this.#loop ??= this.#drive().finally(() => {
      this.#loop = undefined;
    });
  }

  /** Stops, takes a last checkpoint, and frees the worker's memory. */
  async close(): Promise<void> {
    this.#closing = true;
    this.pause();
    await this.#loop;
    if (this.#held) await trainer.call("train.runs.close", { run: this.plan.id }).catch(() => {});
    this.heldBy.value = 0;
  }

  /** The run as a model file: as it is now, or as last saved if the worker no longer holds it. */
  async file(only?: "model"): Promise<Bytes> {
    const run = this.plan.id;
    if (this.#closing) await this.#loop;
    if (this.#content && (this.#closing || !this.#held)) return this.#content;
    if (only) return trainer.call("train.runs.model", { run });
    return (await trainer.call("train.runs.checkpoint", { run })).content;
  }

  get #held(): boolean {
    return trainer.state.peek() === "ready" && this.heldBy.peek() === trainer.generation.peek();
  }

  /**
   * The run's id, for a call about it. A worker that ends between two calls rejects neither, and
   * its successor has never heard of the run.
   */
  #heldRun(): string {
    if (!this.#held) throw new WorkerLost("Python stopped unexpectedly.");
    return this.plan.id;
  }

  async #drive(): Promise<void> {
    for (;;) {
      try {
        const job = this.#nextJob();
        if (!job) return;
        await job;
      } catch (error) {
        const lost = error instanceof WorkerLost && trainer.state.peek() !== "failed";
        if (lost && ++this.#losses <= RESTARTS) continue;
        this.#losses = this.#stepsOwed = 0;
        this.#playing = false;
        batch(() => {
          this.#running.value = this.#started.value = false;
          this.fault.value = { text: messageOf(error), inRecipe: error instanceof BadRecipe };
        });
        return;
      }
    }
  }

  #nextJob(): Promise<void> | undefined {
    const progress = this.progress.peek();
    if (!progress || !this.#held) return this.#closing ? undefined : this.#load();
    if (this.#playing && !this.ended) return this.#train();
    this.#running.value = false;
    if (this.#stepsOwed && !this.ended && !this.#closing) {
      const until = progress.steps + 1;
      return this.#advance(until).then(({ steps, failure, total_steps }) => {
        if (steps >= Math.min(until, total_steps) || failure) this.#stepsOwed--;
      });
    }
    if (!progress.settled && !this.#closing) return this.#advance(0).then(() => {});
    if (this.#rested !== mark(progress)) return this.#rest(progress);
  }

  async #load(): Promise<void> {
    const { id: run, name, query } = this.plan;
    const { recipe } = await check(query, this.host);
    this.recipe = recipe;
    if (this.#closing) return;
    const content = this.#content ?? null;
    const progress = await trainer.call("train.runs.create", { run, recipe, content, name });
    // A run that has ended goes through its test again, and is then saved with the result.
    this.#rested = this.plan.fromFile ? "" : mark(progress);
    batch(() => {
      if (this.progress.peek()?.steps) this.restarts.value++;
      this.heldBy.value = trainer.generation.peek();
      this.progress.value = this.#latest = progress;
    });
    if (content) this.host.onLearnt();
  }

  async #advance(until: number | null): Promise<RunProgress> {
    const progress = await trainer.call("train.runs.advance", { run: this.#heldRun(), until });
    const midway = until === null && progress.state === "unfinished";
    this.#latest = progress;
    if (!midway || this.#redraws.isDue()) this.progress.value = progress;
    return progress;
  }

  async #train(): Promise<void> {
    // A sweep's queue is kept with its present run, so that one is saved from its first slice.
    if (!this.plan.swept) this.#checkpoints.restart();
    this.#offers.restart();
    let onOrder: Promise<unknown> | undefined;
    let took = 0;
    while (this.#playing && !this.ended && this.#latest) {
      const start = performance.now();
      // A hidden tab's timers are slowed to a crawl, so there the run goes at full speed.
      if (this.host.slowMotion() && !document.hidden) {
        await Promise.all([this.#advance(nextFrame(this.#latest, took)), frameTime()]);
      } else {
        // The next slice is on order before this one is back, so the worker never waits for the
        // page. Where one step overruns its slice, that would only make a pause slower.
        const slice: Promise<unknown> = onOrder ?? this.#advance(null);
        onOrder = took < 50 ? this.#advance(null) : undefined;
        onOrder?.catch(() => {});
        await slice;
      }
      took = performance.now() - start;
      if (this.#offers.isDue()) this.host.onLearnt();
      // If this fails the worker is lost or out of memory, and the next slice will say so.
      if (!this.#saving && this.#checkpoints.isDue()) this.#checkpoint().catch(() => {});
    }
    await onOrder;
    this.progress.value = this.#latest;
  }

  async #checkpoint(): Promise<void> {
    this.#saving = true;
    try {
      const run = this.#heldRun();
      const { content, progress } = await trainer.call("train.runs.checkpoint", { run });
      this.progress.value = this.#latest = progress;
      this.#content = content;
      this.#losses = 0;
      this.#checkpoints.milliseconds =
        CHECKPOINT_MS * Math.max(1, content.length / CHECKPOINT_BYTES);
      await this.host.onCheckpoint(content, progress);
    } finally {
      this.#saving = false;
    }
  }

  async #rest(progress: RunProgress): Promise<void> {
    this.#rested = mark(progress);
    this.host.onLearnt();
    await this.#checkpoint();
    if (this.ended && !this.#closing) this.host.onEnd();
  }
}

/** Differs between two moments of a run exactly where their checkpoints would. */
const mark = ({ steps, state }: RunProgress) => `${steps} ${state}`;
