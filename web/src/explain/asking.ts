// How a figure gets its numbers.

import { type Signal, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { type Answer, useAnswer } from "../python/useAnswer";
import { type Args, type Name, type Reply, reader } from "../python/worker";

/** Asks again whenever an argument changes. Arrays and objects count by identity. */
export function useFigure<N extends Name>(name: N, args?: Args<N>): Answer<Reply<N>> {
  const inputs = [reader.generation.value, ...Object.values(args ?? {})];
  return useAnswer(args ? () => reader.call(name, args) : null, inputs);
}

/** State that returns to its first value whenever one of `inputs` changes. */
export function useFresh<T>(first: T, inputs: unknown[]): Signal<T> {
  return useMemo(() => signal(first), inputs);
}

type Sliced = Extract<Name, `explain.sliced.${string}`>;

/**
 * Asks for one slice after another, a frame apart, until the job is done. It starts afresh when an
 * argument or `round` changes.
 */
export function useSlices<N extends Sliced>(name: N, args?: Omit<Args<N>, "first">, round = 0) {
  const slice = useFresh(0, [reader.generation.value, round, ...Object.values(args ?? {})]);
  const number = slice.value;
  const ask = async () => {
    const reply = await reader.call(name, { ...args, first: number === 0 } as Args<N>);
    if (!reply.done) requestAnimationFrame(() => slice.value++);
    return reply;
  };
  return useAnswer(args ? ask : null, [slice, number]);
}
