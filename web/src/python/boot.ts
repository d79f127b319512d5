// The JavaScript side of a worker. PyScript imports this in place of `pyodide.mjs`.
//
// Left to itself Pyodide fetches its files one after another, says nothing of its progress, and
// waits for ever if one is missing. So they are fetched here, together, and handed to it.

import type * as Pyodide from "pyodide";
import { fetchAssets } from "./fetching";
import { isStorageRefusal } from "./refusal";
import type { Message, Report, Request } from "./wire";

type Handler = (name: string, text: string, buffers: Uint8Array[]) => Message;

const root = new URL("..", import.meta.url);
const { port1: page, port2 } = new MessageChannel();
const report = (news: Report, transfer: Transferable[] = []) => page.postMessage(news, transfer);
postMessage({ port: port2 }, { transfer: [port2] });

function giveUp(error: unknown): void {
  const text = error instanceof Error ? error.message : String(error);
  report({ kind: "broken", reason: text.trim().split("\n").at(-1) ?? text });
}
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (!isStorageRefusal(event)) giveUp(event.reason);
});

let answering = 0;
let heap = 0;
let heapLimit = Number.POSITIVE_INFINITY;

// Pyodide has no setting for the size of its heap. Refusing to grow gives Python a MemoryError.
const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (pages) {
  if (this.buffer.byteLength + pages * 65536 > heapLimit) throw new RangeError("The heap is full.");
  const before = grow.call(this, pages);
  heap = this.buffer.byteLength;
  return before;
};

function send(kind: "event" | "reply", message: Message): void {
  const buffers = message[1].map((bytes) => bytes.buffer as ArrayBuffer);
  report({ kind, id: answering, message, heap }, buffers);
}

/** What `worker.py` imports as `bridge`. */
const bridge = {
  emit: (message: Message) => send("event", message),
  serve(handle: Handler) {
    page.onmessage = ({ data: { id, name, message, memoryLimit } }: MessageEvent<Request>) => {
      answering = id;
      heapLimit = memoryLimit;
      try {
        send("reply", handle(name, ...message));
      } catch (error) {
        giveUp(error); // Python catches its own exceptions, so the interpreter itself has died
      }
    };
    // A worker that the browser kills says nothing, but its lock is freed, and the page waits on it.
    const lock = `pynn-worker-${Math.random()}`;
    const hold = () => new Promise(() => report({ kind: "ready", lock }));
    const withoutLock = () => report({ kind: "ready", lock: "" });
    if (navigator.locks) navigator.locks.request(lock, hold).catch(withoutLock);
    else withoutLock();
  },
};

async function gunzip(file: Promise<Blob>, type = ""): Promise<Response> {
  const stream = (await file).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(await new Response(stream).arrayBuffer(), {
    headers: { "content-type": type },
  });
}

async function start(): Promise<Pyodide.PyodideAPI> {
  const files = fetchAssets(ASSETS.archives, root, (share) => report({ kind: "loading", share }));
  const indexURL = new URL(ASSETS.pyodide, root).href;
  const handedOver = new Map([
    [`${indexURL}pyodide.asm.wasm`, gunzip(files.interpreter, "application/wasm")],
    [`${indexURL}python_stdlib.zip`, gunzip(files.library)],
  ]);
  const packages = [files.numpy, files.pynn].map(async (file) =>
    (await gunzip(file)).arrayBuffer(),
  );
  for (const download of handedOver.values()) download.catch(giveUp);

  // Nothing else is ever fetched from a worker, whatever code it is given to run.
  globalThis.fetch = (url) =>
    handedOver.get(String(url)) ?? Promise.reject(new TypeError("Python here has no network."));
  const script = (name: string) =>
    import(indexURL + name).catch(() => Promise.reject(new Error(`${name} could not be loaded.`)));
  const [{ loadPyodide }] = await Promise.all([
    script("pyodide.mjs") as Promise<typeof Pyodide>,
    script("pyodide.asm.mjs"),
  ]);
  const pyodide = await loadPyodide({
    indexURL,
    lockFileContents: JSON.stringify({ info: ASSETS.pyodideInfo, packages: {} }),
  });
  handedOver.clear();
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of packages) pyodide.unpackArchive(await archive, "zip", { extractDir });
  pyodide.registerJsModule("bridge", bridge);
  return pyodide;
}

export function loadPyodide(): Promise<Pyodide.PyodideAPI> {
  return start().catch((error) => {
    giveUp(error);
    return new Promise(() => {}); // the page ends this worker
  });
}
