// Handing files to Python's reader. Images are decoded here, since Python in a tab has no Pillow.

import type { Tensor } from "../python/tensor";
import { trainer } from "../python/worker";
import { bytesOf } from "../ui/files";
import type { Upload } from "./uploads";

const PIECE = 4_000_000;

/** Told of each advance. It throws to cancel. */
export type Report = (doing: string, share: number) => void;

let canvas: OffscreenCanvasRenderingContext2D | null = null;

async function decode(name: string, content: BlobPart, longest: number): Promise<Tensor> {
  const image = await createImageBitmap(new Blob([content]), {
    colorSpaceConversion: "none",
  }).catch(() => {
    throw new Error(`${name} is damaged, or is a kind of image that this browser cannot open.`);
  });
  const factor = Math.ceil(Math.max(image.width, image.height) / longest);
  const [width = 1, height = 1] = [image.width, image.height].map((side) =>
    Math.max(1, Math.floor(side / factor)),
  );
  canvas ??= new OffscreenCanvas(longest, longest).getContext("2d", { willReadFrequently: true });
  if (!canvas) throw new Error("This browser cannot decode images.");
  canvas.imageSmoothingQuality = "high";
  canvas.clearRect(0, 0, width, height);
  canvas.drawImage(image, 0, 0, width, height);
  image.close();
  const { data } = canvas.getImageData(0, 0, width, height);
  return { shape: [height, width, 4], data: new Uint8Array(data.buffer) };
}

/** Makes these the files that Python's `read` reads, unless they are already. */
export async function send(upload: Upload, report: Report): Promise<void> {
  const { files, content, checksum = "" } = upload;
  if (!files.length) throw new Error("That folder is empty.");
  report("Starting Python", 0);
  if (await trainer.call("data.loading.is_open", { checksum })) return;
  await trainer.call("data.loading.begin", { files });
  for (let at = 0; at <= content.size; at += PIECE) {
    report("Opening", at / (content.size || 1));
    const piece = await bytesOf(content.slice(at, at + PIECE)).catch(() => {
      throw new Error(`${files[0]?.[0]} could not be opened. It may have been moved or changed.`);
    });
    await trainer.call("data.loading.receive", { piece });
  }
  const arrival = await trainer.call("data.loading.unpack", {});
  for (let done = 0; done < arrival.pictures; ) {
    report("Decoding pictures", done / arrival.pictures);
    const batch = await trainer.call("data.loading.pictures", {});
    const decoding = batch.map(([name, bytes]) => decode(name, bytes, arrival.longest_side));
    await trainer.call("data.loading.decoded", { pixels: await Promise.all(decoding) });
    done += batch.length;
  }
  upload.checksum = arrival.checksum;
}
