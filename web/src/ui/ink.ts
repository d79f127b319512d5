// The drawing. There is one for the whole site, so a digit drawn in Draw is the one Explain explains.

import { signal } from "@preact/signals";

export type Point = [x: number, y: number];
export type Stroke = Point[];

/** The pad in its own units, which do not depend on its size on screen. */
export const PAD = { width: 400, height: 300, pen: 13 };

/** A new array after every change, also while the pen moves. */
export const ink = signal<Stroke[]>([]);
export const penDown = signal(false);
/** What the drawing was before each change, the latest last. */
export const earlier = signal<Stroke[][]>([]);

/** Changes the drawing in a way that can be undone. */
export function setInk(strokes: Stroke[]): void {
  earlier.value = [...earlier.value.slice(-199), ink.value];
  ink.value = strokes;
}

export function undo(): void {
  if (!earlier.value.length) return;
  ink.value = earlier.value.at(-1) ?? [];
  earlier.value = earlier.value.slice(0, -1);
}

/** Carries the last stroke on through these points. */
export function extend(points: Point[]): void {
  const stroke = [...(ink.value.at(-1) ?? [])];
  const before = stroke.length;
  for (const point of points) {
    const [x, y] = stroke.at(-1) ?? [Number.NaN, Number.NaN];
    if (Math.hypot(point[0] - x, point[1] - y) >= 0.75) stroke.push(point);
  }
  if (stroke.length > before) ink.value = ink.value.with(-1, stroke);
}

/** The ten digits as SVG paths in a 100×100 square, one path for each stroke. */
const SAMPLES = [
  ["M54 6C28 4 20 40 23 62S40 97 55 93 79 58 77 35 66 5 48 9"],
  ["M56 5C53 35 50 62 46 95"],
  ["M25 27C28 2 72-2 72 28 72 52 38 70 22 91 42 87 62 88 82 90"],
  ["M26 17C44-3 82 6 66 32 60 42 50 46 42 47 88 44 86 100 42 94 33 93 27 89 23 83"],
  ["M36 6C33 28 27 46 20 60 42 59 62 57 82 56", "M68 8C66 40 64 66 62 96"],
  ["M36 10 30 46C62 30 86 56 72 80 62 97 34 97 23 83", "M36 10 78 7"],
  ["M66 6C38 14 20 56 28 80 36 102 76 96 75 68 74 44 36 46 28 72"],
  ["M20 12C40 10 60 9 79 9 64 38 52 66 43 95"],
  ["M70 18C62-2 26 4 29 26 32 46 74 52 73 76 72 101 24 100 26 75 28 52 68 44 70 18"],
  ["M72 17C58-3 22 8 25 34 28 58 66 52 73 16 70 44 66 70 61 96"],
];

/** A ready-made digit in the middle of the pad, for those who cannot or would rather not draw. */
export function sampleDigit(digit: number): Stroke[] {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  return (SAMPLES[digit] ?? []).map((outline) => {
    path.setAttribute("d", outline);
    const length = path.getTotalLength();
    const steps = Math.ceil(length / 4);
    return Array.from({ length: steps + 1 }, (_, step): Point => {
      const { x, y } = path.getPointAtLength((length * step) / steps);
      return [PAD.width / 2 + (x - 50) * 2.1, PAD.height / 2 + (y - 50) * 2.1];
    });
  });
}
