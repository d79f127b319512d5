// The worker that runs the student's code, and nothing else. It does one job at a time.

import { signal } from "@preact/signals";
import { provideMnist } from "../python/mnist";
import { Python } from "../python/worker";
import { messageOf } from "../ui/Alert";

const MEMORY_LIMIT = 2 ** 30;
/** A heap never shrinks, so a worker that has grown past this is replaced after its job. */
const BLOATED = 145e6;
/** Training answers within this long, and so can be stopped with its network intact. */
const GRACE_MS = 150;

export const lab = new Python({ memoryLimit: MEMORY_LIMIT });

export interface Job {
  name: string;
  stage: "starting" | "loading MNIST" | "running";
}

export const job = signal<Job | null>(null);
/** How each job last ended, where that was not by finishing. */
export const endings = signal<Record<string, { stopped?: boolean; error?: string }>>({});
/** A call outside any job, as when the pad is read, that is taking long enough to need Stop. */
export const overdue = signal(false);
const outstanding = new Set<Promise<unknown>>();
let turn = {};

/** Calls a request that runs the student's code, and so may never answer. */
export const ask: Python["call"] = (name, args, onEvent) => {
  const answer = lab.call(name, args, onEvent);
  const timer = setTimeout(() => {
    overdue.value = true;
  }, 4 * GRACE_MS);
  const settle = () => {
    clearTimeout(timer);
    outstanding.delete(answer);
    overdue.value = false;
  };
  outstanding.add(answer);
  answer.then(settle, settle);
  return answer;
};

/** Starts Python ahead of need. A failure shows in `lab.failure`. */
export function warmUp(): void {
  lab.call("lab.run.prepare", {}).catch(() => {});
}

function end(name: string, ending: (typeof endings.value)[string]): void {
  endings.value = { ...endings.value, [name]: ending };
}

export async function stop(): Promise<void> {
  turn = {};
  const patience = (job.value?.name ?? "mnist") === "mnist" ? GRACE_MS : 0;
  if (job.value) end(job.value.name, { stopped: true });
  job.value = null;
  const waiting = [...outstanding];
  if (!waiting.length) return;
  const grace = new Promise((resolve) => setTimeout(resolve, patience));
  await Promise.race([Promise.allSettled(waiting), grace]);
  if (waiting.some((answer) => outstanding.has(answer))) lab.stop();
}

/** Stops what is running, and does this. `wanted` turns false once it is stopped in its turn. */
export async function run(
  name: string,
  needsMnist: boolean,
  action: (wanted: () => boolean) => Promise<void>,
): Promise<void> {
  const stopping = stop();
  const mine = turn;
  const wanted = () => turn === mine;
  const reach = (stage: Job["stage"]) => {
    if (wanted()) job.value = { name, stage };
    return wanted();
  };
  end(name, {});
  reach("starting");
  try {
    await stopping;
    await lab.start();
    if (needsMnist && reach("loading MNIST")) await provideMnist(lab);
    if (reach("running")) await action(wanted);
  } catch (error) {
    if (wanted() && lab.state.value !== "failed") end(name, { error: messageOf(error) });
  }
  if (!wanted()) return;
  job.value = null;
  // A network that has just been trained is worth some more room: it is about to be drawn to.
  if (lab.heap > BLOATED * (name === "mnist" ? 2 : 1)) lab.stop();
}

/** MNIST takes a download and much memory, so it is provided only to code that names it. */
export function namesMnist(work: Record<string, string>, running: string): boolean {
  return Object.entries(work).some(
    ([name, code]) => (name !== "scratch" || running === name) && /^[^#\n]*mnist/m.test(code),
  );
}
