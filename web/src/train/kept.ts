// The runs kept in this browser. The list needs only each run's record; its checkpoint, which is a
// model file with the weights and all that resuming needs, is read when the run is opened.

import { signal } from "@preact/signals";
import type { RunProgress, Tensor } from "../python/api";
import { messageOf } from "../ui/Alert";
import { followTabs, guardUnsaved, openStore, sift, type Unread } from "../ui/store";

export const FORMAT = 1;
export type Bytes = Uint8Array<ArrayBuffer>;

export interface KeptRun {
  format: number;
  id: string;
  name: string;
  /** When it was made, in milliseconds since 1970. */
  made: number;
  recipe: string;
  state: RunProgress["state"];
  /** True while it is some tab's present run, and so still true if that tab was closed on it. */
  open: boolean;
  /** The runs of its sweep that come after it. */
  queue: Queued[];
  steps: number;
  totalSteps: number;
  seconds: number;
  accuracy: number | null;
  training: Tensor;
  test: Tensor;
}

export interface Queued {
  name: string;
  recipe: string;
}

const records = openStore<KeptRun>("runs");
const checkpoints = openStore<Bytes>("checkpoints");
const tellTabs = followTabs("runs", refresh);

/** Newest first. */
export const keptRuns = signal<KeptRun[]>([]);
/** Records that this release cannot show. They are left as they are. */
export const unreadable = signal<Unread>({ newer: 0, damaged: [] });
export const storeFault = signal("");
/** What the store would not take stays here, so that it can be opened and downloaded. */
const unstored = new Map<string, { run: KeptRun; content: Bytes }>();
guardUnsaved(unstored);
export const isStored = (id: string) => !unstored.has(id);

const isCurve = (curve?: Tensor) => curve?.data instanceof Float64Array && curve.shape?.[1] === 4;

const isWhole = (run: KeptRun) =>
  [run.name, run.recipe, run.state].every((text) => typeof text === "string") &&
  [run.made, run.steps, run.totalSteps, run.seconds, run.accuracy ?? 0].every(Number.isFinite) &&
  Array.isArray(run.queue) &&
  isCurve(run.training) &&
  isCurve(run.test);

function list(...runs: KeptRun[]): void {
  const latest = new Map(runs.map((run) => [run.id, run]));
  keptRuns.value = [...latest.values()].sort((a, b) => b.made - a.made);
}

async function refresh(): Promise<void> {
  try {
    const { sound, unread } = sift(await records.entries(), FORMAT, isWhole);
    unreadable.value = unread;
    list(...sound, ...[...unstored.values()].map(({ run }) => run));
  } catch (error) {
    storeFault.value = messageOf(error);
  }
}

/** The store is changed by one job at a time, in the order in which they were asked for. */
let lastJob: Promise<unknown> = refresh();
export const listed = lastJob;

function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const done = lastJob.then(job);
  lastJob = done.then(tellTabs, () => {});
  return done;
}

/** Stores a run, or says why it could not. A name given to it meanwhile, in any tab, stays. */
export function keep(run: KeptRun, content: Bytes): Promise<void> {
  return inTurn(async () => {
    run.name = keptRuns.peek().find(({ id }) => id === run.id)?.name ?? run.name;
    try {
      await checkpoints.set(run.id, content);
      await records.update(run.id, (old) => Object.assign(run, { name: old?.name ?? run.name }));
      unstored.delete(run.id);
      if (!unstored.size) storeFault.value = "";
    } catch (error) {
      unstored.set(run.id, { run, content });
      storeFault.value = messageOf(error);
    }
    list(...keptRuns.peek(), run);
  });
}

export function amend(id: string, change: Partial<KeptRun>): Promise<void> {
  return inTurn(async () => {
    const run = keptRuns.peek().find((run) => run.id === id);
    if (!run) return;
    list(...keptRuns.peek(), { ...run, ...change });
    const held = unstored.get(id);
    if (held) held.run = { ...held.run, ...change };
    else await records.update(id, (old) => ({ ...(old ?? run), ...change }));
  }).catch((error) => {
    storeFault.value = messageOf(error);
  });
}

export async function checkpointOf({ id, name }: KeptRun): Promise<Bytes> {
  await lastJob;
  const content = unstored.get(id)?.content ?? (await checkpoints.get(id));
  if (!(content instanceof Uint8Array)) throw new Error(`The weights of ${name} are missing.`);
  return content;
}

/** Deletes runs, and returns what brings them back. Their room in the store is free at once. */
export function remove(ids: string[]): Promise<() => Promise<void>> {
  return inTurn(async () => {
    const gone: [KeptRun, Bytes][] = [];
    for (const run of keptRuns.peek().filter(({ id }) => ids.includes(id))) {
      const content = unstored.get(run.id)?.content ?? (await checkpoints.get(run.id));
      if (content) gone.push([{ ...run, open: false }, content]);
    }
    const deleted = Promise.all([records.delete(...ids), checkpoints.delete(...ids)]);
    await (ids.some(isStored) ? deleted : deleted.catch(() => {}));
    for (const id of ids) unstored.delete(id);
    await refresh();
    return async () => {
      for (const [run, content] of gone) await keep(run, content);
    };
  });
}

/** Tries again to store what was refused, once there may be room for it. */
export async function storeTheRest(): Promise<void> {
  for (const { run, content } of [...unstored.values()]) await keep(run, content);
}
