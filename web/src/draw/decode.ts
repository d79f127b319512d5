// From an image file to pixels, by the browser's own decoders and off the main thread.

import { count } from "../ui/format";

/** These two are `MAX_PIXELS` in pynn/ink/pictures.py and `LONGEST_SIDE` in pynn/ink/photo. */
const MAX_PIXELS = 250_000_000;
const LONGEST_SIDE = 1600;
const MAX_BYTES = 100_000_000;

/** The whole of a worker, which gets it as text: it can use nothing else from this file. */
async function shrink({ data: { file, side } }: MessageEvent<{ file: Blob; side: number }>) {
  try {
    const bitmap = await createImageBitmap(file, { imageOrientation: "from-image" });
    const scale = Math.min(1, side / Math.max(bitmap.width, bitmap.height));
    const [width, height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
    const canvas = new OffscreenCanvas(width, height);
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    if (!pen) return postMessage(null);
    if (pen.getImageData(0, 0, 2, 2).data.some((byte) => byte > 8)) return postMessage("scrambled");
    pen.imageSmoothingQuality = "high";
    pen.drawImage(bitmap, 0, 0, width, height);
    const image = pen.getImageData(0, 0, width, height);
    postMessage(image, { transfer: [image.data.buffer] });
  } catch {
    postMessage(null);
  }
}

/** Calls `use` with an address for the blob, which lasts until it is done. */
async function withAddress<T>(blob: Blob, use: (address: string) => Promise<T>): Promise<T> {
  const address = URL.createObjectURL(blob);
  return use(address).finally(() => URL.revokeObjectURL(address));
}

/** How many pixels it has, by its header alone; 0 if it is no image. */
const pixelCount = (file: Blob) =>
  withAddress(file, (address) => {
    const { promise, resolve } = Promise.withResolvers<number>();
    const image = new Image();
    image.onload = image.onerror = () => resolve(image.naturalWidth * image.naturalHeight);
    image.src = address;
    return promise;
  });

const pixelsOf = (file: Blob) =>
  withAddress(new Blob([`onmessage = ${shrink}`], { type: "text/javascript" }), (address) => {
    const { promise, resolve } = Promise.withResolvers<ImageData | "scrambled" | null>();
    const worker = new Worker(address);
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve(null);
    worker.postMessage({ file, side: LONGEST_SIDE });
    return promise.finally(() => worker.terminate());
  });

/** The image upright, with its transparency, and no larger than is worth reading. */
export async function decode(file: File): Promise<ImageData> {
  const tooLarge = (size: number, limit: number, unit: string) =>
    new Error(
      `${file.name} is too large: ${count(Math.ceil(size / 1e6))} ${unit}, ` +
        `where the limit is ${count(limit / 1e6)}.`,
    );
  if (file.size > MAX_BYTES) throw tooLarge(file.size, MAX_BYTES, "MB");
  const size = await pixelCount(file);
  if (size > MAX_PIXELS) throw tooLarge(size, MAX_PIXELS, "megapixels");
  const image = size ? await pixelsOf(file) : null;
  if (image === "scrambled") {
    throw new Error("This browser hides an image's pixels from the page. Allow it canvas data.");
  }
  if (image) return image;
  throw new Error(
    `${file.name} could not be read as an image. It may be damaged, far too large, or of a kind ` +
      "that this browser cannot open. JPEG, PNG and WebP work everywhere.",
  );
}
