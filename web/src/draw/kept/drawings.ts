// The drawings that the user has labelled.

import type { KeptDrawing } from "../../python/api";
import { reader } from "../../python/worker";
import { contentOf, download } from "../../ui/files";
import { count, several } from "../../ui/format";
import { PAD } from "../../ui/ink";
import type { Subject } from "../reading";
import { openShelf } from "./shelf";

/** `MAX_DRAWINGS` in pynn/why/drawings.py. */
const MAX_DRAWINGS = 5000;
const MAX_BYTES = 10_000_000;

export const drawings = openShelf<KeptDrawing>(
  "drawing",
  ({ pixels, label }) =>
    pixels instanceof Uint8Array &&
    pixels.length === 28 * 28 &&
    Number.isInteger(label) &&
    label >= 0 &&
    label <= 9,
);

function unknownAmong(candidates: KeptDrawing[]): KeptDrawing[] {
  const known = new Set(drawings.items.value.map(({ id }) => id));
  const fresh = candidates.filter(({ id }) => !known.has(id) && known.add(id));
  if (fresh.length && known.size > MAX_DRAWINGS) {
    throw new Error(`Up to ${count(MAX_DRAWINGS)} drawings can be kept. Export and delete some.`);
  }
  return fresh;
}

/** Keeping the same drawing again changes its label. Says what was done. */
export async function keep({ pixels, strokes }: Subject, label: number): Promise<string> {
  const drawing = await reader.call("draw.kept.keep", { pixels, strokes, pad: PAD, label });
  const verb = unknownAmong([drawing]).length ? "Kept" : "Relabelled";
  if (!(await drawings.add([drawing]))) throw new Error(drawings.trouble.value);
  return `${verb} as ${label}.`;
}

export async function exportDrawings(): Promise<void> {
  const content = await reader.call("draw.kept.export", { drawings: drawings.items.value });
  download("pynn-drawings.npz", content);
}

/** Drawings that are here already keep their labels. Says what was done. */
export async function importDrawings(file: File): Promise<string> {
  const content = await contentOf(file, MAX_BYTES);
  const found = await reader.call("draw.kept.restore", { content, file: file.name });
  const fresh = unknownAmong(found);
  await drawings.add(fresh);
  const known = found.length - fresh.length;
  return `Imported ${several(fresh.length, "drawing")}${known ? `; ${count(known)} already here` : ""}.`;
}
