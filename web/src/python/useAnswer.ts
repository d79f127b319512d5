import { useEffect, useReducer, useRef } from "preact/hooks";
import { messageOf } from "../ui/Alert";

export interface Answer<T> {
  /** The latest answer. It stays while a newer one is on its way, so that nothing flickers. */
  value?: T;
  /** Why the latest question failed. */
  error?: string;
  /** True from the very render in which the inputs changed until their answer is here. */
  busy: boolean;
}

/**
 * Asks again whenever one of `inputs` changes. One question is out at a time, and those that are
 * overtaken while they wait are never asked. List the worker's `generation.value` among the
 * inputs, so that a replaced worker is asked again. With `null` for `ask` there is no answer.
 */
export function useAnswer<T>(ask: (() => Promise<T>) | null, inputs: unknown[]): Answer<T> {
  const [, redraw] = useReducer((count: number, _: null) => count + 1, 0);
  const { current: self } = useRef({
    answer: {} as Omit<Answer<T>, "busy">,
    wanted: { ask, inputs },
    answered: undefined as object | undefined,
    asking: false,
  });
  const same = (a: unknown[], b: unknown[]) => a.every((item, i) => Object.is(item, b[i]));
  if (!same(inputs, self.wanted.inputs) || !ask !== !self.wanted.ask) self.wanted = { ask, inputs };

  async function catchUp() {
    self.asking = true;
    while (self.answered !== self.wanted) {
      const question = self.wanted;
      try {
        self.answer = { value: await question.ask?.() };
      } catch (error) {
        self.answer = { value: self.answer.value, error: messageOf(error) };
      }
      self.answered = question;
      redraw(null);
    }
    self.asking = false;
  }
  // Not an effect: those wait for the next frame, and the pen should not.
  if (!self.asking && self.answered !== self.wanted) catchUp();
  useEffect(
    () => () => {
      self.wanted = { ask: null, inputs: [] };
    },
    [self],
  );

  return ask ? { ...self.answer, busy: self.answered !== self.wanted } : { busy: false };
}
