import { signal } from "@preact/signals";
import { fetchAssets } from "./fetching";
import type { Python } from "./worker";

type Files = Record<string, Blob>;

/** The share of MNIST that has been fetched, or null when no download is under way. */
export const mnistProgress = signal<number | null>(null);

let download: Promise<Files> | undefined;
const installed = new WeakMap<Python, { generation: number; done: Promise<unknown> }>();

/** Where MNIST is kept between visits. Plain http and blocked storage have no such place. */
const shelf = async () => caches.open("pynn-mnist");

async function fromShelf(): Promise<Files> {
  const files: Files = {};
  for (const [name, { path, size }] of Object.entries(ASSETS.mnist)) {
    const file = await (await (await shelf()).match(path))?.blob();
    if (file?.size !== size) throw new Error(`${name} has not been kept.`);
    files[name] = file;
  }
  return files;
}

async function toShelf(files: Files): Promise<void> {
  for (const [name, { path }] of Object.entries(ASSETS.mnist)) {
    await (await shelf()).put(path, new Response(files[name]));
  }
}

async function fromHost(): Promise<Files> {
  mnistProgress.value = 0;
  try {
    const files = fetchAssets(ASSETS.mnist, document.baseURI, (share) => {
      if (mnistProgress.peek() !== null) mnistProgress.value = share;
    });
    const entries = Object.entries(files).map(async ([name, file]) => [name, await file]);
    const fetched: Files = Object.fromEntries(await Promise.all(entries));
    await toShelf(fetched).catch(() => {});
    return fetched;
  } catch (error) {
    download = undefined;
    throw error;
  } finally {
    mnistProgress.value = null;
  }
}

async function install(worker: Python): Promise<void> {
  download ??= fromShelf().catch(fromHost);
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
