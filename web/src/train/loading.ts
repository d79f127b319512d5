// From the text of a recipe to a worker that is ready to run it.

import { ensureOwnData, isOwnData } from "../data";
import type { RecipeReading, RunDesign } from "../python/api";
import { provideMnist } from "../python/mnist";
import { trainer } from "../python/worker";

/** The recipe is at fault, so trying again cannot help. */
export class BadRecipe extends Error {}

export async function provideData(data: string): Promise<void> {
  if (isOwnData(data)) await ensureOwnData(data);
  else if (data === "mnist") {
    await provideMnist(trainer);
    await trainer.call("train.runs.warm_up", {});
  }
}

export interface Findings {
  onRead?(reading: RecipeReading): void;
  onDesign?(design: RunDesign): void;
}

/** Reads a recipe, loads its data and plans its network. What it finds is told even if bad. */
export async function check(query: string, findings: Findings = {}): Promise<RecipeReading> {
  const reading = await trainer.call("train.design.read", { query });
  findings.onRead?.(reading);
  if (reading.problem) throw new BadRecipe(reading.problem);
  await provideData(reading.settings.data ?? "");
  const design = await trainer.call("train.design.plan", { recipe: reading.recipe });
  findings.onDesign?.(design);
  if (design.problem) throw new BadRecipe(design.problem);
  return reading;
}
