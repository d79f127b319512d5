// The bench: which experiment stands on it, and what becomes of the one before.

import { batch, effect } from "@preact/signals";
import { isOwnData } from "../data";
import type { RunDesign, RunProgress } from "../python/api";
import { trainer } from "../python/worker";
import { followAddress, showAddress } from "./address";
import { Experiment, type Plan } from "./experiment";
import * as kept from "./kept";
import { provideData } from "./loading";
import { claim, isClaimed } from "./locks";
import { offer } from "./offer";
import { changed, type Settings, settingsOf } from "./settings";
import {
  catalogue,
  compared,
  current,
  design,
  loadedData,
  notice,
  queue,
  recipe,
  settings,
  slowMotion,
  state,
} from "./state";

const newId = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;

function nextName(): string {
  const numbers = kept.keptRuns.peek().map(({ name }) => Number(/^Run (\d+)/.exec(name)?.[1] ?? 0));
  return `Run ${Math.max(0, ...numbers) + 1}`;
}

type Extras = Partial<Plan> & { made?: number; release?: () => void };
let retire = async () => {};
let retiring = Promise.resolve();

/** Puts a new experiment on the bench. The one before it is stopped and kept. */
function place(query: string, { made, release, ...given }: Extras = {}): Experiment {
  retiring = Promise.all([retiring, retire()]).then(() => {});
  const plan: Plan = { id: newId(), name: "", query, ...given };
  const claimed = release ? Promise.resolve(release) : claim(plan.id);
  const isCurrent = () => current.peek() === experiment;
  let itsDesign: RunDesign | undefined;

  function record(progress: RunProgress): kept.KeptRun {
    const { state, steps, seconds, accuracy, training, test } = progress;
    const open = isCurrent() && state === "unfinished";
    plan.name ||= nextName();
    made ??= Date.now();
    return {
      ...{ format: kept.FORMAT, id: plan.id, name: plan.name, made, open, state },
      ...{ steps, totalSteps: progress.total_steps, seconds, accuracy, training, test },
      recipe: progress.total_steps ? experiment.recipe : query,
      queue: open ? queue.peek() : [],
    };
  }

  const experiment: Experiment = new Experiment(plan, {
    slowMotion: () => slowMotion.peek(),
    onRead(reading) {
      if (!isCurrent()) return;
      batch(() => {
        settings.value = reading.settings;
        recipe.value = reading.recipe;
      });
      if (reading.recipe) showAddress(reading.recipe);
    },
    onDesign(designed) {
      itsDesign = designed;
      if (!isCurrent()) return;
      batch(() => {
        design.value = designed;
        loadedData.value = settings.peek()?.data ?? "";
      });
    },
    onLearnt: () => itsDesign && isCurrent() && offer(experiment, itsDesign),
    async onCheckpoint(content, progress) {
      await kept.keep(record(progress), content);
      if (plan.swept && !compared.peek().includes(plan.id))
        compared.value = [...compared.peek(), plan.id];
    },
    onEnd: () => isCurrent() && runNextInQueue(),
  });

  retire = async () => {
    await experiment.close();
    if (!experiment.ended) await kept.amend(plan.id, { open: false, queue: [] });
    (await claimed)?.();
  };
  batch(() => {
    notice.value = "";
    current.value = experiment;
  });
  experiment.wake();
  return experiment;
}

/** Puts a recipe on the bench and in the address, ready to start. Any sweep is called off. */
export function prepare(query: string, replace = false): Experiment {
  const interrupted = current.peek()?.state.peek() === "running";
  queue.value = [];
  showAddress(query, replace);
  const experiment = place(query);
  if (interrupted) notice.value = "The run that was under way is kept under Runs, and can go on.";
  return experiment;
}

export function change(changes: Settings): void {
  const before = settings.peek() ?? {};
  const query = changed(before, changes);
  if (query === changed(before, {})) return;
  settings.value = settingsOf(query);
  prepare(query);
}

export async function switchData(name: string): Promise<void> {
  if (name === settings.peek()?.data) return current.peek()?.wake();
  const query = changed(settings.peek() ?? {}, {});
  try {
    if (isOwnData(name)) await provideData(name);
    prepare(await trainer.call("train.design.switch_data", { query, name }));
  } catch {
    change({ data: name }); // the experiment then meets the same fault, shows it and offers a retry
  }
}

const presentQuery = () => current.peek()?.recipe || (current.peek()?.plan.query ?? "");

export function reset(): Experiment {
  queue.value = [];
  return place(presentQuery());
}

/** The experiment that play and step act on: after the end of one, the same recipe afresh. */
export function unfinished(): Experiment {
  const experiment = current.peek();
  return experiment && !experiment.ended ? experiment : reset();
}

export function runNextInQueue(): void {
  const [next, ...rest] = queue.peek();
  if (!next) return;
  queue.value = rest;
  place(next.recipe, { name: next.name, swept: true }).play();
}

/** Puts a kept run back on the bench. If another tab has it, this one goes on with a copy. */
export async function reopen(run: kept.KeptRun): Promise<void> {
  if (current.peek()?.plan.id === run.id) return;
  await retiring;
  const content = await kept.checkpointOf(run);
  const release = await claim(run.id);
  const mine = release !== null || run.state !== "unfinished";
  const identity = mine ? { id: run.id, made: run.made } : { name: `${run.name} (copy)` };
  queue.value = run.open && release ? run.queue : [];
  const swept = queue.peek().length > 0;
  place(run.recipe, { name: run.name, content, swept, release: release ?? undefined, ...identity });
  if (!mine) notice.value = `${run.name} may be open in another tab, so this is a copy of it.`;
}

/** Puts a model file on the bench, but only once Python has shown that it can open it. */
export async function openFile(name: string, recipe: string, content: kept.Bytes): Promise<void> {
  await provideData(settingsOf(recipe).data ?? "");
  const run = newId();
  await trainer.call("train.runs.create", { run, recipe, content, name });
  await trainer.call("train.runs.close", { run });
  queue.value = [];
  place(recipe, { name, content, fromFile: true });
}

/** Deletes kept runs, and returns what brings them back. */
export async function discard(ids: string[]): Promise<() => Promise<void>> {
  if (ids.includes(current.peek()?.plan.id ?? "")) reset();
  await retiring;
  compared.value = compared.peek().filter((id) => !ids.includes(id));
  const undo = await kept.remove(ids);
  await kept.storeTheRest();
  return undo;
}

/** On the first visit, goes on with a run that a reload or a closed tab cut short. */
async function pickUp(query: string): Promise<void> {
  await kept.listed;
  for (const run of kept.keptRuns.peek()) {
    if (!run.open || (await isClaimed(run.id))) continue;
    const asked = query && (await trainer.call("train.design.read", { query }));
    if (asked && asked.recipe !== run.recipe) continue;
    if (current.peek()) return;
    await reopen(run);
    notice.value = `${run.name} was left unfinished. Play goes on from where it stopped.`;
    return;
  }
}

followAddress({
  onArrive(query) {
    const begin = () => current.peek() || place(query);
    pickUp(query).then(begin, begin);
  },
  onReturn(bare) {
    if (bare && state.peek() === "idle") prepare("", true);
    else showAddress(presentQuery());
  },
  onChange: (query) => prepare(query, true),
});

// Whatever a notice said about this run or the one before is stale once the user has gone on.
effect(() => {
  if (state.value === "running") notice.value = "";
});

// A worker that ends takes the run with it, even a paused one: load it into the next.
effect(() => {
  if (trainer.state.value === "ready" && !catalogue.peek()) {
    trainer.call("train.design.catalogue", {}).then(
      (value) => {
        catalogue.value = value;
      },
      () => {},
    );
  } else if (trainer.state.value === "idle") {
    const experiment = current.peek();
    if (experiment?.heldBy.peek())
      queueMicrotask(() => experiment.fault.peek() || experiment.wake());
  }
});
