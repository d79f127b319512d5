import { signal } from "@preact/signals";
import { fetchAssets } from "./fetching";
import type { Python } from "./worker";

/** The share of MNIST that has been fetched, or null when no download is under way. */
export const mnistProgress = signal<number | null>(null);

let download: Promise<Record<string, Blob>> | undefined;
const installed = new WeakMap<Python, { generation: number; done: Promise<unknown> }>();

async function fetchMnist(): Promise<Record<string, Blob>> {
  mnistProgress.value = 0;
  try {
    const files = fetchAssets(ASSETS.mnist, document.baseURI, (share) => {
      if (mnistProgress.peek() !== null) mnistProgress.value = share;
    });
    const entries = Object.entries(files).map(async ([name, file]) => [name, await file]);
    return Object.fromEntries(await Promise.all(entries));
  } catch (error) {
    download = undefined;
    throw error;
  } finally {
    mnistProgress.value = null;
  }
}

async function install(worker: Python): Promise<void> {
  download ??= fetchMnist();
  const files: Record<string, Uint8Array<ArrayBuffer>> = {};
  for (const [name, blob] of Object.entries(await download)) {
    files[name] = new Uint8Array(await blob.arrayBuffer());
  }
  await worker.call("system.install_mnist", { files });
}

/** Makes `pynn.load_mnist()` work in this worker. Cheap to repeat; after a failure it tries again. */
export async function provideMnist(worker: Python): Promise<void> {
  await worker.start();
  const generation = worker.generation.peek();
  if (installed.get(worker)?.generation !== generation) {
    const done = install(worker);
    installed.set(worker, { generation, done });
    done.catch(() => installed.delete(worker));
  }
  await installed.get(worker)?.done;
}
