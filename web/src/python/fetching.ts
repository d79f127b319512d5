// Downloads that end, either with the whole file or with an error that names it.

/** How long nothing may happen before a download or a start is given up. */
export const PATIENCE_MS = 20_000;

export const fileName = (path: string) => path.replace(/^.*\/|-[0-9a-zA-Z]{8,12}(?=\.)/g, "");

async function fetchOne(url: URL, size: number, onBytes: (count: number) => void): Promise<Blob> {
  const abort = new AbortController();
  let timer = setTimeout(() => abort.abort(), PATIENCE_MS);
  const watch = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      clearTimeout(timer);
      timer = setTimeout(() => abort.abort(), PATIENCE_MS);
      onBytes(chunk.length);
      controller.enqueue(chunk);
    },
  });
  let problem: string;
  try {
    const response = await fetch(url, { signal: abort.signal });
    const blob = await new Response(response.body?.pipeThrough(watch)).blob();
    if (response.ok && blob.size === size) return blob;
    problem = response.ok ? "it arrived damaged" : `the server answered ${response.status}`;
    // A bad copy must not stay in the browser's cache, or trying again could never help.
    await fetch(url, { cache: "reload", signal: abort.signal }).then((again) => again.blob());
  } catch {
    problem ??= abort.signal.aborted ? "the download stalled" : "the connection failed";
  } finally {
    clearTimeout(timer);
  }
  throw new Error(`${fileName(url.pathname)} could not be loaded: ${problem}.`);
}

/** Starts fetching all these files at once, and reports the share of their bytes that has come. */
export function fetchAssets<Name extends string>(
  assets: Record<Name, Asset>,
  root: string | URL,
  onProgress: (share: number) => void,
): Record<Name, Promise<Blob>> {
  const entries = Object.entries<Asset>(assets);
  const total = entries.reduce((sum, [, asset]) => sum + asset.size, 0);
  let received = 0;
  const onBytes = (count: number) => {
    received += count;
    onProgress(Math.min(received / total, 1));
  };
  return Object.fromEntries(
    entries.map(([name, { path, size }]) => [name, fetchOne(new URL(path, root), size, onBytes)]),
  ) as Record<Name, Promise<Blob>>;
}
