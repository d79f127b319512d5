// The models that the user has tuned or loaded here. Every view is offered them.

import { effect, signal } from "@preact/signals";
import type { Score } from "../../python/api";
import { type Model, offerModel, withdrawModel } from "../../python/models";
import { reader, trainer } from "../../python/worker";
import { messageOf } from "../../ui/Alert";
import { contentOf } from "../../ui/files";
import { several } from "../../ui/format";
import { chosenId } from "../model";
import { prepareTrainer, work } from "../why/jobs";
import { drawings } from "./drawings";
import { openShelf } from "./shelf";

const MAX_BYTES = 200_000_000;

export interface KeptModel {
  id: string;
  label: string;
  /** Its `.npz`. */
  content: Uint8Array<ArrayBuffer>;
}

export const keptModels = openShelf<KeptModel>(
  "model",
  ({ label, content }) => typeof label === "string" && content instanceof Uint8Array,
);

function withdraw(id: string): void {
  withdrawModel(id);
  for (const worker of [reader, trainer]) {
    if (worker.state.peek() === "ready") worker.call("models.forget", { name: id }).catch(() => {});
  }
}

let offered: string[] = [];
effect(() => {
  const items = keptModels.items.value;
  for (const id of offered) if (!items.some((item) => item.id === id)) withdraw(id);
  for (const { id, label, content } of items) {
    if (!offered.includes(id)) offerModel({ id, label, content: async () => content });
  }
  offered = items.map(({ id }) => id);
});

/** Keeps a model under a name that no other has, and makes Draw read with it. */
async function adopt(name: string, content: KeptModel["content"]): Promise<string> {
  let label = name;
  for (let n = 2; keptModels.items.value.some((m) => m.label === label); n++)
    label = `${name} (${n})`;
  const id = `kept-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  await keptModels.add([{ id, label, content }]);
  chosenId.value = id;
  return label;
}

/** Says what was done. */
export async function loadModel(file: File): Promise<string> {
  const content = await contentOf(file, MAX_BYTES);
  await reader.call("draw.kept.check_model", { content, file: file.name });
  return `Draw now reads with “${await adopt(file.name.replace(/\.npz$/i, ""), content)}”.`;
}

/** The fine-tuning under way. Setting it to null stops it. */
export const tuning = signal<{ share: number; run: symbol } | null>(null);
/** Kept here, not in the panel, because fine-tuning goes on while another view is open. */
export const tuningError = signal("");
export const lastTuned = signal<{ label: string; drawings: Score; mnist: Score } | null>(null);

export async function fineTune(model: Model): Promise<void> {
  const run = Symbol();
  const wanted = () => tuning.value?.run === run;
  const report = (share: number) => {
    if (wanted()) tuning.value = { share, run };
    return wanted();
  };
  tuning.value = { share: 0, run };
  tuningError.value = "";
  try {
    const lesson = drawings.items.value;
    await prepareTrainer(model);
    if (!wanted()) return;
    await trainer.call("draw.slow.start_tuning", { model: model.id, drawings: lesson });
    if (!(await work("tuning", report))) return;
    const { content, ...scores } = await trainer.call("draw.slow.finish_tuning", {});
    const base = model.label.replace(/ \(.*| \+ .*/, "");
    const label = await adopt(`${base} + ${several(lesson.length, "drawing")}`, content);
    lastTuned.value = { label, ...scores };
  } catch (error) {
    if (wanted()) tuningError.value = messageOf(error);
  } finally {
    if (wanted()) tuning.value = null;
  }
}
