// Starting a PyScript worker from this site's own files, with no special headers.

import { fetchAssets } from "./fetching";
import { isStorageRefusal } from "./refusal";

interface PyScript {
  PyWorker(script: string, options: object): Promise<unknown>;
  hooks: {
    main: { onWorker: Set<(interpreter: unknown, worker: Worker) => void> };
    worker: { onBeforeRunAsync: Set<unknown> };
  };
}

const url = (path: string) => new URL(path, document.baseURI).href;
const waiting: Array<(worker: Worker) => void> = [];
let loading: Promise<PyScript> | undefined;

addEventListener(
  "unhandledrejection",
  (event) => isStorageRefusal(event) && event.preventDefault(),
);

async function load(): Promise<PyScript> {
  // A browser never retries an import that failed, so first make sure that these will not.
  await Promise.all(Object.values(fetchAssets(ASSETS.starters, document.baseURI, () => {})));
  const pyscript: PyScript = await import(url(ASSETS.starters["core.js"].path));
  pyscript.hooks.worker.onBeforeRunAsync.clear(); // the stock hook needs 'unsafe-eval'
  pyscript.hooks.main.onWorker.add((_, worker) => waiting.shift()?.(worker));
  await customElements.whenDefined("py-script");
  return pyscript;
}

/**
 * Starts a worker on `worker.py`. `onWorker` gets it at once, so that a start that hangs can still
 * be ended. The promise rejects if PyScript fails, but its resolving proves nothing.
 */
export async function spawn(onWorker: (worker: Worker) => void): Promise<void> {
  if (typeof WebAssembly !== "object") {
    throw new Error("this browser has WebAssembly switched off, and Python needs it.");
  }
  loading ??= load().catch((error) => {
    loading = undefined;
    throw error;
  });
  const { PyWorker } = await loading;
  waiting.push(onWorker);
  await PyWorker(url(ASSETS.starters.worker.path), {
    version: url(ASSETS.starters.boot.path),
    async: true,
    config: { packages_cache: "passthrough", sync_main_only: true },
  });
}
