// The models that any view may use. Shipped ones are in every worker already; the others travel
// between workers as the same `.npz` that a user downloads.

import { signal } from "@preact/signals";
import type { Python } from "./worker";

export interface Model {
  /** Its name in Python's `pynn.app.models.get`. */
  id: string;
  label: string;
  /** Its `.npz` as it is now. Shipped models have none. */
  content?: () => Promise<Uint8Array<ArrayBuffer>>;
}

/** Models for 28×28 digits. An entry is a new object whenever its weights have changed. */
export const models = signal<Model[]>([
  { id: "reader", label: "Reader (convolutional)" },
  { id: "mlp", label: "MLP (one hidden layer)" },
]);

/** Adds a model, or says that the one with this id has changed. */
export function offerModel(model: Model): void {
  const known = models.peek();
  const isNew = !known.some(({ id }) => id === model.id);
  models.value = isNew ? [...known, model] : known.map((m) => (m.id === model.id ? model : m));
}

export function withdrawModel(id: string): void {
  models.value = models.peek().filter((model) => model.id !== id);
}

const delivered = new WeakMap<Python, Map<string, { model: Model; generation: number }>>();

/** Makes this version of the model available in the worker. Cheap to repeat. */
export async function provideModel(worker: Python, model: Model): Promise<void> {
  if (!model.content) return;
  await worker.start();
  const held = delivered.get(worker) ?? new Map();
  delivered.set(worker, held);
  const generation = worker.generation.peek();
  if (held.get(model.id)?.model === model && held.get(model.id).generation === generation) return;
  await worker.call("models.put", { name: model.id, content: await model.content() });
  held.set(model.id, { model, generation });
}
