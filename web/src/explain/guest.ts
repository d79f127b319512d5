import { signal } from "@preact/signals";
import type { Model } from "../python/models";
import type { Tensor } from "../python/tensor";

export interface Guest {
  model: Model;
  /** One sample, as its data set holds it. */
  sample: Tensor;
  label: number;
}

/** Train's paused run, when its data is not 28×28 digits and so the pad cannot feed it. */
export const guest = signal<Guest | null>(null);
