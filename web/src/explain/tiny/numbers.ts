// The tiny network as the user has left it: two inputs, three hidden neurons and two classes.

import { signal } from "@preact/signals";
import type { TinyNet } from "../../python/api";
import type { Tensor } from "../../python/tensor";

const tensor = (shape: number[], ...numbers: number[]): Tensor => ({
  shape,
  data: Float64Array.from(numbers),
});

export const FIRST = {
  sample: tensor([2], 1, 2),
  label: 0,
  net: {
    activation: "relu",
    arrays: {
      "0.W": tensor([2, 3], 0.5, -1, 0.3, 0.2, 0.1, -0.4),
      "0.b": tensor([3], 0.1, 0.3, 1),
      "2.W": tensor([3, 2], 0.4, 0.9, -0.7, 0.2, -0.6, 0.8),
      "2.b": tensor([2], 0.2, -0.1),
    },
  } as TinyNet,
};

export const tiny = signal(FIRST);

export function changeNet(change: Partial<TinyNet>): void {
  tiny.value = { ...tiny.value, net: { ...tiny.value.net, ...change } };
}

/** Sets one entry of the input (`x`), or of an array such as `0.W`. */
export function edit(name: string, flat: number, value: number): void {
  const { sample, net } = tiny.value;
  const old = net.arrays[name] ?? sample;
  const changed = { shape: old.shape, data: old.data.with(flat, value) };
  if (old === sample) tiny.value = { ...tiny.value, sample: changed };
  else changeNet({ arrays: { ...net.arrays, [name]: changed } });
}

export function zeroAll(): void {
  const zeroed = Object.entries(tiny.value.net.arrays).map(([name, { shape, data }]) => [
    name,
    { shape, data: new Float64Array(data.length) },
  ]);
  changeNet({ arrays: Object.fromEntries(zeroed) });
}
