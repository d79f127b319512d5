// Work that needs all of MNIST. It runs on the trainer, in slices, so a run there carries on.

import { provideMnist } from "../../python/mnist";
import { type Model, provideModel } from "../../python/models";
import { trainer } from "../../python/worker";

export async function prepareTrainer(model: Model): Promise<void> {
  await provideMnist(trainer);
  await provideModel(trainer, model);
}

/** Advances a job to its end, unless `carryOn`, told the share done, says no. True if it ended. */
export async function work(job: "search" | "tuning", carryOn: (share: number) => boolean) {
  for (let share = 0; share < 1; share = await trainer.call("draw.slow.advance", { job })) {
    if (!carryOn(share)) return false;
  }
  return true;
}
