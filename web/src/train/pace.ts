// How often the page does things during a run.

import type { RunProgress } from "../python/api";

const SLOW_FRAMES = 120;
const FRAME_MS = 30;

/** How many steps one frame of slow motion takes. */
const stride = ({ total_steps }: RunProgress) => Math.ceil(total_steps / SLOW_FRAMES) || 1;

/** The step at which the next frame ends. A slow device skips frames, and takes no longer. */
export function nextFrame(run: RunProgress, lastFrameMs: number): number {
  const frames = Math.min(Math.max(Math.round(lastFrameMs / FRAME_MS), 1), 4);
  return (Math.floor(run.steps / stride(run)) + frames) * stride(run);
}

export const frameTime = () => new Promise((resolve) => setTimeout(resolve, FRAME_MS));

export const slowSecondsLeft = (run: RunProgress) =>
  ((run.total_steps - run.steps) / stride(run)) * (FRAME_MS / 1000);

/** Says yes at most once in so many milliseconds. It needs no timer, so a hidden tab keeps time. */
export class Every {
  #last = -Infinity;

  constructor(public milliseconds: number) {}

  restart(): void {
    this.#last = performance.now();
  }

  isDue(): boolean {
    const due = performance.now() - this.#last >= this.milliseconds;
    if (due) this.restart();
    return due;
  }
}
