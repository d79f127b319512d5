// A run as files.

import { trainer } from "../python/worker";
import { download } from "../ui/files";
import type { Bytes, KeptRun } from "./kept";

/** A run's name as a file's, and as a Python module's. */
export const fileStem = (name: string) =>
  name
    .toLowerCase()
    .replace(/\.npz$/, "")
    .replaceAll(/[^\p{L}\p{N}]+/gu, "_")
    .replaceAll(/^_|_$/g, "")
    .slice(0, 60) || "model";

export const downloadModel = (name: string, content: Bytes) =>
  download(`${fileStem(name)}.npz`, content);

export async function downloadCurves(runs: Pick<KeptRun, "name" | "training" | "test">[]) {
  const curves = runs.map(({ name, training, test }) => ({ name, training, test }));
  const stem = runs.length === 1 ? fileStem(runs[0]?.name ?? "") : "compared";
  const text = await trainer.call("train.files.curves", { runs: curves });
  download(`${stem}_curves.csv`, text, "text/csv");
}

export async function downloadScript(name: string, recipe: string) {
  const text = await trainer.call("train.files.script", { recipe });
  download(`train_${fileStem(name)}.py`, text, "text/x-python");
}

export async function downloadPytorch(name: string, content: Bytes) {
  const text = await trainer.call("train.files.pytorch", {
    content,
    file: `${fileStem(name)}.npz`,
  });
  download(`${fileStem(name)}_torch.py`, text, "text/x-python");
}
