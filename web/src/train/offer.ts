// The network on the bench, for the other views.

import { guest } from "../explain/guest";
import type { RunDesign } from "../python/api";
import { offerModel } from "../python/models";
import { trainer } from "../python/worker";
import type { Experiment } from "./experiment";

export const readsDigits = ({ input, classes }: RunDesign) =>
  input.reduce((a, b) => a * b) === 28 * 28 && classes.join("") === "0123456789";

/** Tells Draw and Explain that this network has changed. Its weights travel only if they ask. */
export function offer(experiment: Experiment, design: RunDesign): void {
  const model = { label: "Your network (from Train)", content: () => experiment.file("model") };
  if (readsDigits(design)) {
    guest.value = null;
    offerModel({ id: "training", ...model });
    return;
  }
  // The pad cannot feed this one, so Explain gets a sample along with it.
  trainer.call("train.watch.example", { run: experiment.plan.id }).then(
    (example) => {
      guest.value = { model: { id: "training-other", ...model }, ...example };
    },
    () => {},
  );
}
