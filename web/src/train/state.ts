// What the Train view shows. It lives outside the view, so that a run goes on while the user is in
// another. `bench.ts` is what changes it.

import { computed, signal } from "@preact/signals";
import { arriving } from "../data";
import type { Catalogue, RunDesign } from "../python/api";
import type { Experiment } from "./experiment";
import type { Queued } from "./kept";
import { type Settings, settingsOf } from "./settings";

/** Up to this many training samples, a run would be over before it could be seen. */
const FEW_SAMPLES = 2000;

export const catalogue = signal<Catalogue | null>(null);
export const current = signal<Experiment | null>(null);
export const progress = computed(() => current.value?.progress.value ?? null);
export const state = computed(() => current.value?.state.value ?? "idle");
/** The editor shows these. They stay until the next recipe's are known, so nothing flickers. */
export const settings = signal<Settings | null>(null);
export const recipe = signal("");
export const design = signal<RunDesign | null>(null);
/** The data set that is known to be in the worker. */
export const loadedData = signal("");
export const queue = signal<Queued[]>([]);
/** Whether the run on the bench is one of a sweep. */
export const sweeping = computed(() => current.value?.plan.swept ?? false);
export const notice = signal("");

/** The user's own choice, where they have made one. */
export const wantsSlowMotion = signal<boolean | null>(null);
export const slowMotion = computed(
  () => wantsSlowMotion.value ?? (design.value?.samples ?? Infinity) <= FEW_SAMPLES,
);
/** The ids of the kept runs that are ticked for comparison. */
export const compared = signal<string[]>([]);

export const canStart = computed(() => {
  const experiment = current.value;
  if (!experiment || arriving.value || experiment.fault.value?.inRecipe) return false;
  const data = settingsOf(experiment.plan.query).data ?? "mnist";
  return experiment.progress.value !== null || data === loadedData.value;
});

export const preset = computed(() =>
  catalogue.value?.presets.find((p) => p.recipe === recipe.value),
);
