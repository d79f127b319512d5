// The image on the pad, if there is one.

import { computed, signal } from "@preact/signals";
import { messageOf } from "../ui/Alert";
import { ink, type Stroke, setInk, undo } from "../ui/ink";
import { decode } from "./decode";

export interface Photo {
  name: string;
  image: ImageData;
  /** The blank drawing that stands for it in the pad's history, so Undo and Clear work on it. */
  blank: Stroke[];
}

/** Undo reaches back through this many images. */
const REMEMBERED = 4;
const recent = signal<Photo[]>([]);

export const photo = computed(() => recent.value.find(({ blank }) => blank === ink.value));
/** The file that is being decoded. */
export const opening = signal<File | null>(null);
/** Why the last file was refused, and the drawing that stayed. It is shown until that changes. */
const refusal = signal<{ reason: string; over: Stroke[] } | null>(null);
export const photoError = computed(() =>
  refusal.value?.over === ink.value ? refusal.value.reason : "",
);

export async function openPhoto([file]: File[]): Promise<void> {
  if (!file) return;
  opening.value = file;
  refusal.value = null;
  try {
    const image = await decode(file);
    if (opening.value !== file) return;
    const blank: Stroke[] = [];
    recent.value = [...recent.value.slice(1 - REMEMBERED), { name: file.name, image, blank }];
    setInk(blank);
  } catch (error) {
    if (opening.value === file) refusal.value = { reason: messageOf(error), over: ink.value };
  }
  if (opening.value === file) opening.value = null;
}

/** Takes back an image that Python could not read, which brings back what it covered. */
export function refusePhoto(refused: Photo, reason: string): void {
  if (photo.value !== refused) return;
  undo();
  refusal.value = { reason: `${refused.name}: ${reason}`, over: ink.value };
}

export function closePhoto(): void {
  opening.value = refusal.value = null;
  if (photo.value) setInk([]);
}
