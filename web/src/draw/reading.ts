// What the model makes of the pad.

import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { ReadDigit, ReadNumber } from "../python/api";
import { at, type Tensor } from "../python/tensor";
import { useAnswer } from "../python/useAnswer";
import { reader, WorkerLost } from "../python/worker";
import { messageOf } from "../ui/Alert";
import { ink, PAD, type Stroke } from "../ui/ink";
import type { Held } from "./model";
import { opening, type Photo, photo, refusePhoto } from "./photo";
import { first } from "./turns";

/** The stages of preprocessing that are switched off. */
export const skipped = signal<string[]>([]);

export interface Reading extends ReadNumber {
  /** What was read, and how. */
  strokes: Stroke[];
  photo?: Photo;
  skip: string[];
  model: Held;
  /** A picture of each stage that a photo went through. */
  stages?: Record<string, Tensor>;
}

/** The photo that the reader holds, and how it was prepared. */
let examined: { photo: Photo; how: string; stages: Record<string, Tensor> } | undefined;

async function readPhoto(photo: Photo, skip: string[], { id, generation }: Held) {
  const how = `${generation} ${skip}`;
  try {
    if (examined?.photo !== photo || examined.how !== how) {
      const { width, height, data } = photo.image;
      const pixels = { shape: [height, width, 4], data: new Uint8Array(data.buffer) };
      const stages = await reader.call("draw.reading.examine", { pixels, skip });
      examined = { photo, how, stages };
    }
    return { stages: examined.stages, ...(await reader.call("draw.reading.photo", { model: id })) };
  } catch (error) {
    // With a stage switched off the fault may not be the photo's, so it stays.
    if (error instanceof WorkerLost || skip.length) throw error;
    refusePhoto(photo, messageOf(error));
  }
}

/** The latest reading, if the pad is not blank. `busy` lasts from new ink until it is read. */
export function useReading(model: Held | undefined) {
  const [strokes, image, skip] = [ink.value, photo.value, skipped.value];
  const read = async (model: Held): Promise<Reading | undefined> => {
    const number = await (image
      ? readPhoto(image, skip, model)
      : reader.call("draw.reading.ink", { model: model.id, strokes, pad: PAD, skip }));
    return number && { ...number, strokes, photo: image, skip, model };
  };
  const blank = !strokes.length && !image;
  const ask = model && !blank ? () => first(() => read(model)) : null;
  const answer = useAnswer(ask, [strokes, skip, model]);
  const error = answer.busy ? undefined : answer.error;
  const reading = error || answer.value?.photo !== image ? undefined : answer.value;
  const fresh =
    reading?.strokes === strokes && reading.skip === skip && reading.model.id === model?.id;
  return { reading, error, busy: opening.value !== null || !(blank || fresh || error) };
}

/** The one digit of a reading that the panels explain. */
export interface Subject extends ReadDigit {
  index: number;
  model: Held;
  pixels: Tensor;
  probabilities: number[];
  /** Its likeliest class, even if it is read as `?`. */
  best: number;
}

const picked = signal<{ index: number; among: Stroke[] } | null>(null);

export function pickDigit(index: number): void {
  picked.value = { index, among: ink.value };
}

/** The digit that was picked; until then the one under the pen, or a photo's first. */
export function useSubject(reading: Reading | undefined): Subject | undefined {
  const pick = picked.value;
  return useMemo(() => {
    if (!reading) return;
    const { digits, strokes, model } = reading;
    const [x = -1, y = -1] = strokes.at(-1)?.at(-1) ?? [];
    const underPen = digits.findLastIndex(
      ({ box }) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3],
    );
    const wanted = pick?.among === strokes ? pick.index : underPen;
    const index = digits[wanted] ? wanted : 0;
    const digit = digits[index];
    if (!digit) return;
    const probabilities = [...at(reading.probabilities, index).data];
    const best = probabilities.indexOf(Math.max(...probabilities));
    return { ...digit, index, model, pixels: at(reading.pixels, index), probabilities, best };
  }, [reading, pick]);
}
