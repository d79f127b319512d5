// The user's files: gathered from a picker or a drop, and kept in this browser.

import { signal } from "@preact/signals";
import { openStore } from "../ui/store";
import { checksumOf, dataTitle, filesOf } from "./names";

const FORMAT = 1;

export interface Upload {
  /** Each file's path and size, in the order in which they lie in `content`. */
  files: [string, number][];
  content: Blob;
  /** Known once Python has had the files. */
  checksum?: string;
}

export interface Kept {
  /** As a recipe names it, with the answers that were given last. */
  name: string;
  bytes: number;
}

export function uploadOf(named: [string, File][]): Upload {
  const sorted = named.toSorted(([a], [b]) => (a < b ? -1 : 1));
  return {
    files: sorted.map(([path, file]) => [path, file.size]),
    content: new Blob(sorted.map(([, file]) => file)),
  };
}

export const picked = (files: File[]) =>
  uploadOf(files.map((file) => [file.webkitRelativePath || file.name, file]));

async function filesIn(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [[entry.fullPath.slice(1), file]];
  }
  const folder = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][][] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => folder.readEntries(...ends));
    if (!some.length) return found.flat();
    found.push(...(await Promise.all(some.map(filesIn))));
  }
}

/** A drop has to be taken hold of during its event, but can be gone through later. */
export function dropped({ items, files }: DataTransfer): Upload | (() => Promise<Upload>) {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return picked([...files]);
  return async () => uploadOf((await Promise.all(entries.map(filesIn))).flat());
}

// Both are by checksum. They are apart so that a changed answer does not write the files again.
const contents = openStore<Upload & { format: number }>("data-files");
const index = openStore<Kept & { format: number }>("data");
/** This visit's uploads, which a restarted worker can be given even if storage is blocked. */
const recent = new Map<string, Kept & { upload: Upload }>();

export const kept = signal<Kept[]>([]);

export async function refreshKept(): Promise<void> {
  const stored = await index.entries().catch(() => []);
  const sound = stored.filter(([, entry]) => typeof entry?.name === "string");
  kept.value = [...new Map<string, Kept>([...sound, ...recent]).values()];
}

export async function keep(name: string, upload: Upload): Promise<void> {
  const [key, bytes] = [checksumOf(name), upload.content.size];
  recent.set(key, { name, bytes, upload });
  try {
    if ((await contents.get(key))?.content?.size !== bytes) {
      await contents.set(key, { ...upload, format: FORMAT });
    }
    await index.set(key, { name, bytes, format: FORMAT });
  } finally {
    await refreshKept();
  }
}

export async function forget(name: string): Promise<void> {
  const key = checksumOf(name);
  recent.delete(key);
  try {
    await Promise.all([contents.delete(key), index.delete(key)]);
  } finally {
    await refreshKept();
  }
}

/** The files that a recipe names: by their checksum, or by their names if it has none. */
export async function findUpload(name: string): Promise<Upload> {
  await refreshKept();
  const names = (text: string) => filesOf(text).toSorted().join(", ");
  const namesake = kept.peek().find((entry) => names(entry.name) === names(name));
  const key = checksumOf(name) || checksumOf(namesake?.name ?? "");
  const stored = await contents.get(key).catch(() => undefined);
  const whole = stored?.content instanceof Blob && Array.isArray(stored.files);
  // The stored copy comes first: the file that was picked may have been changed or moved since.
  const found = whole && stored.format === FORMAT ? stored : recent.get(key)?.upload;
  if (found) return found;
  const title = dataTitle(name);
  if (!stored) {
    const lack = namesake ? "has only another version of" : "does not have";
    const wanted = names(name).slice(0, 200);
    throw new Error(
      `This run needs ${wanted}, which this browser ${lack}. Load it under “Your own data”.`,
    );
  }
  if (stored.format > FORMAT)
    throw new Error(`${title} was kept by a newer pynn. Reload the page.`);
  throw new Error(`This browser's copy of ${title} is damaged. Load the file again.`);
}
