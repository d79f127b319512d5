// The digit that every chapter is about: the drawing, or a test image while the pad is blank.

import { signal } from "@preact/signals";
import type { Specimen } from "../python/api";
import { type Answer, useAnswer } from "../python/useAnswer";
import { reader } from "../python/worker";
import { ink, PAD, setInk } from "../ui/ink";

export const DIGITS = [..."0123456789"];

/** What a chapter is given. There is no digit until Python has started. */
export interface Props {
  digit?: Specimen;
}

export const example = signal(0);
const chosen = signal<{ label: number; of: unknown } | null>(null);

/** This stays the same while strokes are added, and changes when a new digit is begun. */
const identity = () => ink.value[0]?.[0] ?? example.value;

export function chooseLabel(label: number): void {
  chosen.value = { label, of: identity() };
}

export function chooseExample(number: number): void {
  if (ink.value.length) setInk([]);
  example.value = number;
}

export function useDigit(): Answer<Specimen> {
  const [strokes, number] = [ink.value, example.value];
  const answer = useAnswer(
    () =>
      strokes.length
        ? reader.call("explain.digit.drawn", { strokes, pad: PAD })
        : reader.call("explain.digit.example", { number }),
    [strokes, number, reader.generation.value],
  );
  const choice = chosen.value;
  if (!answer.value || choice?.of !== identity()) return answer;
  return { ...answer, value: { ...answer.value, label: choice.label } };
}

/** The arguments that most figures begin with, joined to `more`. */
export const pixelsOf = <T>(digit: Specimen | undefined, more: T) =>
  digit && { digit: digit.grey, ...more };

export const labelled = <T>(digit: Specimen | undefined, more: T) =>
  digit && { digit: digit.grey, label: digit.label, ...more };
