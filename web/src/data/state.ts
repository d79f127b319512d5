// What the panel shows, and everything that it does. Python reads one upload at a time.

import { signal } from "@preact/signals";
import type { DataChoice, DataPredictions, DataPreview } from "../python/api";
import { trainer } from "../python/worker";
import { messageOf } from "../ui/Alert";
import { dataTitle } from "./names";
import { type Report, send } from "./sending";
import { findUpload, keep, type Upload } from "./uploads";

export type Answers = Record<string, string>;

export interface Attempt {
  upload: Upload;
  answers: Answers;
}

export const shown = signal<(Attempt & { preview: DataPreview }) | null>(null);
export const asked = signal<(Attempt & { question: DataChoice }) | null>(null);
export const predictions = signal<DataPredictions | null>(null);
export const working = signal<{ doing: string; share: number; cancel(): void } | null>(null);
/** How many of the user's uploads are on their way to becoming the run's data. */
export const arriving = signal(0);
export const failure = signal("");

let queue: Promise<unknown> = Promise.resolve();

/** Runs after whatever is under way, with a progress bar. */
function inTurn<T>(job: (report: Report) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  const cancel = () => stop.abort(new DOMException("Loading was cancelled.", "AbortError"));
  const report: Report = (doing, share) => {
    stop.signal.throwIfAborted();
    working.value = { doing, share, cancel };
  };
  const result = queue.then(() => job(report)).finally(() => (working.value = null));
  queue = result.catch(() => {});
  return result;
}

/** The same for the user's own actions, whose failure the panel shows. */
function act<T>(job: (report: Report) => Promise<T>): Promise<T | undefined> {
  failure.value = "";
  return inTurn(job).catch((error) => {
    if (error?.name !== "AbortError") failure.value = messageOf(error);
    return undefined;
  });
}

/** `given` is the answers, or a recipe's `data`, whose answers count if it names these files. */
async function read(upload: Upload, given: Answers | string, report: Report) {
  await send(upload, report);
  const answers =
    typeof given === "string"
      ? await trainer.call("data.loading.answers_in", { name: given })
      : given;
  report("Reading", 0);
  const outcome = await trainer.call("data.loading.read", { answers }, (share: number) => {
    if (working.value) working.value = { ...working.value, share };
  });
  report("Reading", 1);
  return { upload, answers, ...outcome };
}

function show(attempt: Attempt, preview: DataPreview): void {
  shown.value = { ...attempt, preview };
  predictions.value = null;
}

/** Resolves to the data if it is ready to train on. What was there before stays until then. */
export function load(upload: Upload | (() => Promise<Upload>), given: Answers | string) {
  asked.value = null;
  return act(async (report) => {
    const files = typeof upload === "function" ? await upload() : upload;
    const { question, preview, ...attempt } = await read(files, given, report);
    asked.value = question && { ...attempt, question };
    if (!preview) return undefined;
    show(attempt, preview);
    if (!preview.trainable) return undefined;
    keep(preview.name, attempt.upload).catch((error) => {
      const title = dataTitle(preview.name);
      failure.value = `${messageOf(error)} You can train on ${title}, but must load it again after a reload.`;
    });
    return preview;
  });
}

/** Makes the trainer hold the data that a recipe names, or says which file it needs. */
export async function ensureOwnData(name: string): Promise<void> {
  const held = () => trainer.call("data.holds", { name });
  if (await held()) return;
  await inTurn(async (report) => {
    if (await held()) return;
    const { preview, question, ...attempt } = await read(await findUpload(name), name, report);
    if (!preview?.trainable) {
      const why = question?.text ?? "It has no classes to learn.";
      throw new Error(`Load ${dataTitle(name)} again under “Your own data”. ${why}`);
    }
    if (!shown.peek()) show(attempt, preview);
  });
}

/** For the unlabelled samples on show. A shipped model has a name but no content. */
export function predict(model: string, content?: () => Promise<Uint8Array>) {
  predictions.value = null;
  return act(async (report) => {
    const current = shown.peek();
    if (!current) return;
    await read(current.upload, current.answers, report);
    const bytes = content ? new Uint8Array(await content()) : null;
    await trainer.call("data.predicting.start", { model, content: bytes });
    for (let share = 0; share < 1; share = await trainer.call("data.predicting.advance", {})) {
      report("Predicting", share);
    }
    predictions.value = await trainer.call("data.predicting.finish", {});
  });
}
