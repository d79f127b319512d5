// The model that Draw reads with.

import { computed, signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { type Model, models, provideModel } from "../python/models";
import { type Answer, useAnswer } from "../python/useAnswer";
import { reader } from "../python/worker";
import { penDown } from "../ui/ink";

export const chosenId = signal("reader");
/** The first model stands in for a choice that has been withdrawn. */
export const chosenModel = computed(
  () => (models.value.find(({ id }) => id === chosenId.value) ?? models.value[0]) as Model,
);

/** A model that the reader holds. It is a new object whenever the weights have changed. */
export interface Held extends Model {
  /** Its layers, as a recipe writes them. */
  net: string;
  classes: string[];
  parameters: number;
  generation: number;
}

/** The chosen model, once the reader has it. While newer weights travel, the older ones answer. */
export function useHeldModel(): Answer<Held> {
  const latest = chosenModel.value;
  const steady = useRef(latest);
  // Taking in new weights would hold up the pen, so they wait for it to lift.
  if (!penDown.value || latest.id !== steady.current.id) steady.current = latest;
  const model = steady.current;
  const generation = reader.generation.value;
  const hold = async () => {
    await provideModel(reader, model);
    const { net, classes, parameters } = await reader.call("models.describe", { name: model.id });
    return { ...model, net, classes, parameters, generation };
  };
  const answer = useAnswer(reader.state.value === "ready" ? hold : null, [model, generation]);
  const current = answer.value?.id === model.id && answer.value.generation === generation;
  return current ? answer : { busy: answer.busy, error: answer.error };
}
