/** A NumPy array on the page: its numbers, flat and in row order, and its shape. */
export interface Tensor {
  shape: number[];
  data: Float32Array | Float64Array | Int32Array | Uint8Array;
}

/** `tensor[index]`: one row, image or filter, sharing the same numbers. */
export function at(tensor: Tensor, index: number): Tensor {
  const [length = 1, ...shape] = tensor.shape;
  const size = tensor.data.length / length;
  return { shape, data: tensor.data.subarray(index * size, (index + 1) * size) };
}

/** Every `tensor[index]`, in order. */
export function rows(tensor: Tensor): Tensor[] {
  return Array.from({ length: tensor.shape[0] ?? 0 }, (_, index) => at(tensor, index));
}

/** The largest size of any finite number in it: the end of a colour scale that fits it. */
export function extent({ data }: Tensor): number {
  let largest = 0;
  for (const value of data) {
    if (Number.isFinite(value)) largest = Math.max(largest, Math.abs(value));
  }
  return largest;
}
