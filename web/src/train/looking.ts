import { computed, signal } from "@preact/signals";
import { type Answer, useAnswer } from "../python/useAnswer";
import { current, progress } from "./state";

const visible = signal(!document.hidden);
document.addEventListener("visibilitychange", () => {
  visible.value = !document.hidden;
});

/** Changes whenever Python allows another look at the run; null while there is none to take. */
const moment = computed(() => {
  const generation = current.value?.heldBy.value;
  if (!generation || !progress.value || !visible.value) return null;
  return `${current.value?.plan.id} ${generation} ${progress.value.moment}`;
});

/**
 * Asks about the run on the bench, as often as it can afford. While the next run is being made
 * the last answer stays, so that nothing flickers.
 */
export function useLook<T>(ask: (run: string) => Promise<T>, inputs: unknown[] = []): Answer<T> {
  const run = current.value?.plan.id ?? "";
  const never = () => Promise.reject(new Error(""));
  return useAnswer(moment.value ? () => ask(run) : never, [moment.value, ...inputs]);
}
