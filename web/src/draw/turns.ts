// The reader answers in order, so whatever is sent ahead of a reading delays it. Readings go at
// once; the panels that explain them go one at a time, in the gaps.

/** A pen that never pauses still lets one panel through this often. */
const LONGEST_WAIT_MS = 100;

const waiting: Array<() => Promise<void>> = [];
let readings = 0;
let explaining = false;
let lastTurn = 0;

async function next(): Promise<void> {
  const overdue = performance.now() - lastTurn > LONGEST_WAIT_MS;
  const job = explaining || (readings && !overdue) ? undefined : waiting.shift();
  if (!job) return;
  explaining = true;
  await job();
  explaining = false;
  lastTurn = performance.now();
  setTimeout(next);
}

/** Asks now, ahead of everything that is waiting. */
export async function first<T>(ask: () => Promise<T>): Promise<T> {
  readings++;
  try {
    return await ask();
  } finally {
    readings--;
    setTimeout(next); // by then the next reading, if the pen has moved, is on its way
  }
}

/** Asks when no reading is under way. */
export function later<T>(ask: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    waiting.push(() => ask().then(resolve, reject));
    setTimeout(next);
  });
}
