// The reader answers in order, so whatever is sent ahead of a reading delays it. Readings go at
// once; the panels that explain them go one at a time, in the gaps.

import { penDown } from "../ui/ink";

/** While the pen is down, panels take their turns this far apart: drawing them takes time too. */
const REST_MS = 45;
/** A pen that leaves no gaps still lets one panel through this often. */
const LONGEST_WAIT_MS = 150;

const waiting: Array<() => Promise<void>> = [];
let readings = 0;
let explaining = false;
let lastTurn = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

function soon(): void {
  const rest = penDown.peek() ? lastTurn + REST_MS - performance.now() : 0;
  clearTimeout(timer);
  timer = setTimeout(next, rest); // even at 0, a reading that is due gets away first
}

async function next(): Promise<void> {
  const overdue = performance.now() - lastTurn > LONGEST_WAIT_MS;
  const job = explaining || (readings && !overdue) ? undefined : waiting.shift();
  if (!job) return;
  explaining = true;
  await job();
  explaining = false;
  lastTurn = performance.now();
  soon();
}

/** Asks now, ahead of everything that is waiting. */
export function first<T>(ask: () => Promise<T>): Promise<T> {
  readings++;
  return ask().finally(() => {
    readings--;
    soon();
  });
}

/** Asks when no reading is under way. */
export function later<T>(ask: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    waiting.push(() => ask().then(resolve, reject));
    soon();
  });
}
