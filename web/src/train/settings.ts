// A recipe's settings as the page names them, and as the address spells them.

import { dataTitle, isOwnData } from "../data";

export type Settings = Record<string, string>;

export const SETTING_NAMES: Settings = {
  net: "Layers",
  data: "Data",
  loss: "Loss",
  optimizer: "Optimizer",
  lr: "Learning rate",
  batch: "Batch size",
  epochs: "Epochs",
  seed: "Seed",
  schedule: "Schedule",
  decay: "Weight decay",
  init: "Initialisation",
  augment: "Augmentation",
  samples: "Training samples",
};

/** The names that a capital letter alone does not put right. */
const TITLES = new Map([
  ["mnist", "MNIST"],
  ["xor", "XOR"],
  ["relu", "ReLU"],
  ["sgd", "SGD"],
  ["maxpool", "Max pool"],
  ["batchnorm", "Batch norm"],
  ["warmup", "Warm-up"],
  ["pen-width", "Pen width"],
  ["squared-error", "Squared error"],
  ["multiplicative", "Multiplicative, w (experiment)"],
  ["multiplicative-abs", "Multiplicative, |w| (experiment)"],
]);

export const titleOf = (name: string) =>
  TITLES.get(name) ?? name.charAt(0).toUpperCase() + name.slice(1);

export const dataName = (data: string) => (isOwnData(data) ? dataTitle(data) : titleOf(data));

export const settingsOf = (recipe: string): Settings =>
  Object.fromEntries(new URLSearchParams(recipe));

/** The recipe with some settings changed. A new optimizer starts from its own usual rate. */
export function changed(settings: Settings, changes: Settings): string {
  const query = new URLSearchParams({ ...settings, ...changes });
  if (changes.optimizer && changes.optimizer !== settings.optimizer) query.delete("lr");
  return query.toString().replaceAll("%3A", ":").replaceAll("%2C", ",");
}

/** A recipe in one line. */
export function summary({ data = "", net = "", optimizer, lr, batch, epochs }: Settings): string {
  const layers = net.split(",").join(" → ");
  const epochCount = `${epochs} epoch${epochs === "1" ? "" : "s"}`;
  const rule = optimizer ? [`${titleOf(optimizer)} at ${lr}`, `batch ${batch}`, epochCount] : [];
  return [dataName(data), layers, ...rule].join(" · ");
}
