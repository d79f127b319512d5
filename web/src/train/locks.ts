/**
 * Claims a run for this tab until the function that it returns is called, or the tab closes.
 * It gives null if another tab has the run, or if the browser cannot tell.
 */
export function claim(run: string): Promise<(() => void) | null> {
  return new Promise((answer) => {
    if (!navigator.locks) return answer(null);
    const hold = (lock: Lock | null) =>
      lock ? new Promise<void>((release) => answer(release)) : answer(null);
    navigator.locks
      .request(`pynn-run-${run}`, { ifAvailable: true }, hold)
      .catch(() => answer(null));
  });
}

/** Whether some tab has this run open. */
export async function isClaimed(run: string): Promise<boolean> {
  const locks = await navigator.locks?.query().catch(() => undefined);
  return locks?.held?.some(({ name }) => name === `pynn-run-${run}`) ?? false;
}
