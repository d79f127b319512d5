// One run on the bench. The buttons only say what is wanted; a single loop then brings Python into
// line with it, so no order or speed of clicks can confuse it, and a lost worker is just more work.

import { batch, computed, signal } from "@preact/signals";
import { ensureOwnData, isOwnData } from "../data";
import type { RecipeReading, RunDesign, RunProgress } from "../python/api";
import { provideMnist } from "../python/mnist";
import { trainer, WorkerLost } from "../python/worker";
import { messageOf } from "../ui/Alert";
import type { Bytes } from "./kept";

const CHECKPOINT_EVERY_MS = 2000;
const CHECKPOINT_SHARE = 0.03;
const FRAME_MS = 30;
const SLOW_FRAMES = 120;
const RESTARTS = 3;

export interface Plan {
  id: string;
  name: string;
  query: string;
  /** The checkpoint or model file to start from. */
  content?: Bytes;
  /** True where that is a user's file, which is not kept in this browser yet. */
  fromFile?: boolean;
}

/** What an experiment needs from the bench that it stands on. */
export interface Host {
  slowMotion(): boolean;
  onRead(reading: RecipeReading): void;
  onDesign(design: RunDesign): void;
  /** Its weights have changed: at most once a second, and whenever it comes to rest. */
  onLearnt(): void;
  onCheckpoint(content: Bytes, progress: RunProgress): Promise<void>;
  onEnd(): void;
}

/** How many steps one frame of slow motion takes. */
const slowStride = (totalSteps: number) => Math.ceil(totalSteps / SLOW_FRAMES) || 1;

export const slowSecondsLeft = ({ steps, total_steps }: RunProgress) =>
  ((total_steps - steps) / slowStride(total_steps)) * (FRAME_MS / 1000);

export async function provideData(data: string): Promise<void> {
  if (isOwnData(data)) await ensureOwnData(data);
  else if (data === "mnist") await provideMnist(trainer);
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
  #saved = "";
  #nextCheckpoint = 0;
  #nextOffer = 0;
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
    if (this.#content && (this.ended || !this.#held || this.#closing)) return this.#content;
    if (only) return trainer.call("train.runs.model", { run });
    return (await trainer.call("train.runs.checkpoint", { run })).content;
  }

  get #held(): boolean {
    return trainer.state.peek() === "ready" && this.heldBy.peek() === trainer.generation.peek();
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
    if (this.#saved !== mark(progress)) return this.#rest();
  }

  async #load(): Promise<void> {
    const { id: run, name, query } = this.plan;
    const reading = await trainer.call("train.design.read", { query });
    this.recipe = reading.recipe;
    this.host.onRead(reading);
    if (reading.problem) throw new BadRecipe(reading.problem);
    const { recipe, settings } = reading;
    await provideData(settings.data ?? "");
    if (this.#closing) return;
    const design = await trainer.call("train.design.plan", { recipe });
    if (settings.data === "mnist") await trainer.call("train.runs.warm_up", {});
    this.host.onDesign(design);
    if (design.problem) throw new BadRecipe(design.problem);
    if (this.#closing) return;
    const content = this.#content ?? null;
    const progress = await trainer.call("train.runs.create", { run, recipe, content, name });
    // A run that has ended goes through its test again, and is then saved with the result.
    this.#saved = this.plan.fromFile ? "" : mark(progress);
    batch(() => {
      if (this.progress.peek()?.steps) this.restarts.value++;
      this.heldBy.value = trainer.generation.peek();
      this.progress.value = progress;
    });
    if (content) this.host.onLearnt();
  }

  async #advance(until: number | null): Promise<RunProgress> {
    const progress = await trainer.call("train.runs.advance", { run: this.plan.id, until });
    this.progress.value = progress;
    return progress;
  }

  async #train(): Promise<void> {
    this.#nextCheckpoint = performance.now() + CHECKPOINT_EVERY_MS;
    this.#nextOffer = performance.now() + 1000;
    const going = () => this.#playing && !this.ended;
    // A hidden tab's timers are slowed to a crawl, so there the run goes at full speed.
    const slow = () => this.host.slowMotion() && !document.hidden;
    let onOrder: Promise<unknown> | undefined;
    let quick = false;
    while (going()) {
      const start = performance.now();
      if (slow()) {
        const { steps = 0, total_steps = 0 } = this.progress.peek() ?? {};
        const stride = slowStride(total_steps);
        const frame = new Promise((resolve) => setTimeout(resolve, FRAME_MS));
        await this.#advance((Math.floor(steps / stride) + 1) * stride);
        await frame;
      } else {
        // The next slice is on order before this one is back, so the worker never waits for the
        // page. Where one step overruns its slice, that would only make a pause slower.
        const slice: Promise<unknown> = onOrder ?? this.#advance(null);
        onOrder = quick ? this.#advance(null) : undefined;
        onOrder?.catch(() => {});
        await slice;
        quick = performance.now() - start < 50;
      }
      if (going()) this.#housekeep();
    }
    await onOrder;
  }

  #housekeep(): void {
    const now = performance.now();
    if (now >= this.#nextOffer) {
      this.#nextOffer = now + 1000;
      this.host.onLearnt();
    }
    if (now < this.#nextCheckpoint) return;
    this.#nextCheckpoint = Infinity;
    // If this fails the worker is lost or out of memory, and the next slice will say so.
    this.#checkpoint()
      .catch(() => {})
      .then(() => {
        // About 100 MB a second get written; only a very large network has to wait longer.
        const cost = (this.#content?.length ?? 0) / 100_000;
        this.#nextCheckpoint = now + Math.max(CHECKPOINT_EVERY_MS, cost / CHECKPOINT_SHARE);
      });
  }

  async #checkpoint(): Promise<void> {
    const { content, progress } = await trainer.call("train.runs.checkpoint", {
      run: this.plan.id,
    });
    this.progress.value = progress;
    this.#content = content;
    this.#saved = mark(progress);
    this.#losses = 0;
    await this.host.onCheckpoint(content, progress);
  }

  async #rest(): Promise<void> {
    this.host.onLearnt();
    await this.#checkpoint();
    if (this.ended && !this.#closing) this.host.onEnd();
  }
}

class BadRecipe extends Error {}

/** Differs between two moments of a run exactly where their checkpoints would. */
const mark = ({ steps, state }: RunProgress) => `${steps} ${state}`;
