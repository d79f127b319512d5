import { signal } from "@preact/signals";
import type { Syllabus } from "../python/api";
import { reader } from "../python/worker";

/** The exercises. They come from the reader's worker, which no student's code can hold up. */
export const syllabus = signal<Syllabus | null>(null);

export async function loadSyllabus(): Promise<void> {
  syllabus.value ??= await reader.call("lab.work.syllabus", {});
}

/** The pages that follow the exercises. */
export const TOOLS = { mnist: "Train with my code", scratch: "Scratch", worksheet: "Worksheets" };

/** What a cell, page or worksheet is called. */
export function titleOf(name: string): string {
  const exercise = syllabus.value?.exercises.find(({ id }) => id === name);
  return exercise?.title ?? new Map(Object.entries(TOOLS)).get(name) ?? name;
}
