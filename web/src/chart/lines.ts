// What a chart's lines are, and how they are told apart.

export interface Line {
  label: string;
  /** In rising order. Each line has its own. */
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  /** Which colour and dash it has. Left out, lines take them in order. */
  style?: number;
}

const COLOURS = 8;
const DASHES = [[], [6, 4], [2, 3], [10, 3, 2, 3], [12, 5], [6, 3, 2, 3, 2, 3], [3, 7]];

/** The theme colour and the dash of a style. No two of the first 56 styles share both. */
export function look(style: number): { token: string; dash: number[] } {
  return { token: `series-${style % COLOURS}`, dash: DASHES[style % DASHES.length] ?? [] };
}

/** The index of the value nearest to `x` among rising `values`; −1 if there are none. */
export function nearest(values: ArrayLike<number>, x: number): number {
  let [low, high] = [0, values.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((values[middle] ?? 0) < x) low = middle;
    else high = middle;
  }
  return high >= 0 && x - (values[low] ?? 0) <= (values[high] ?? 0) - x ? low : high;
}

/** A line's value nearest to `x`, or its last without one. A line has none past its end. */
export function valueAt({ x: xs, y }: Line, x: number | null): number | undefined {
  if (x === null) return y[y.length - 1];
  return x > (xs[xs.length - 1] ?? 0) ? undefined : y[nearest(xs, x)];
}

/** Every x that any line has, in order. */
export function allX(lines: Line[]): number[] {
  return [...new Set(lines.flatMap(({ x }) => Array.from(x)))].sort((a, b) => a - b);
}
