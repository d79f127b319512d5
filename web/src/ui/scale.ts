// From numbers to colours.

import { computed } from "@preact/signals";
import { colour } from "./theme";

/** "ink" runs from 0 (blank) to the limit; "signed" from −limit (blue) to +limit (orange). */
export type Scale = "ink" | "signed";

const STEPS = 255;

/** RGBA bytes for `STEPS` even steps through these theme colours. */
function ramp(...names: string[]): Uint8ClampedArray {
  const stops = names.map((name) => (colour(name).match(/[\d.]+/g) ?? []).map(Number));
  return Uint8ClampedArray.from({ length: STEPS * 4 }, (_, i) => {
    const place = ((i >> 2) / (STEPS - 1)) * (stops.length - 1);
    const from = Math.min(Math.floor(place), stops.length - 2);
    const [a = 255, b = 255] = [stops[from]?.[i & 3], stops[from + 1]?.[i & 3]];
    return a + (b - a) * (place - from);
  });
}

const ramps = computed(() => ({
  ink: new Uint32Array(ramp("zero", "text").buffer),
  signed: new Uint32Array(ramp("negative", "zero", "positive").buffer),
}));

/** A function from a number to its colour, packed as one pixel of an `ImageData`. */
export function painter(scale: Scale, limit: number): (value: number) => number {
  const colours = ramps.value[scale];
  const offset = scale === "signed" ? (STEPS - 1) / 2 : 0;
  const factor = (STEPS - 1 - offset) / (limit || 1);
  return (value) =>
    colours[Math.max(0, Math.min(STEPS - 1, Math.round(offset + value * factor)))] ?? 0;
}

/** The signed scale as a CSS colour, for SVG marks and table cells. */
export function signedColour(value: number, limit: number): string {
  const share = Math.min(Math.abs(value) / (limit || 1), 1) * 100;
  const end = value < 0 ? "negative" : "positive";
  return `color-mix(in srgb, var(--${end}) ${share.toFixed(0)}%, var(--zero))`;
}
