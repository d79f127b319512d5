// Where each number of a tensor goes in a flat picture of it.

export interface Layout {
  rows: number;
  columns: number;
  /** For each pixel, the flat position of its number; −1 in the gaps. */
  places: Int32Array;
}

/** A list folded into lines of about equal number and length: 784 makes 28×28. */
function fold(length: number): [number, number] {
  const width = Math.ceil(Math.sqrt(length));
  return [Math.ceil(length / width), width];
}

/** A tensor as equal tiles: one for each channel of an image, or for each neuron's weights. */
export function tiling(shape: number[]): [height: number, width: number, tiles: number] {
  const [a = 1, b = 1, c = 1, d = 1] = shape;
  if (shape.length > 2) return a === 1 ? [b, c, d] : [a, b, c * d];
  return a === 1 ? [...fold(b), 1] : [...fold(a), b];
}

/** Every tile side by side, or `only` one of them. */
export function layOut(shape: number[], only: number | null): Layout {
  const [height, width, tiles] = tiling(shape);
  const shown = only === null ? tiles : 1;
  const [down, across] = fold(shown);
  const gap = Math.ceil(width / 14);
  const [rows, columns] = [down * (height + gap) - gap, across * (width + gap) - gap];
  const places = new Int32Array(rows * columns).fill(-1);
  const each = shape.reduce((size, length) => size * length, 1) / tiles;
  for (let tile = 0; tile < shown; tile++) {
    const top = Math.floor(tile / across) * (height + gap);
    const corner = top * columns + (tile % across) * (width + gap);
    for (let i = 0; i < each; i++) {
      places[corner + Math.floor(i / width) * columns + (i % width)] = i * tiles + (only ?? tile);
    }
  }
  return { rows, columns, places };
}

/** A flat position as one index for each axis, leaving out that of a batch of one. */
export function indexes(flat: number, shape: number[]): number[] {
  let rest = flat;
  const found = shape.toReversed().map((length) => {
    const index = rest % length;
    rest = Math.floor(rest / length);
    return index;
  });
  return found.reverse().slice(shape.length > 1 && shape[0] === 1 ? 1 : 0);
}
