// Files to and from the user's own computer.

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { count } from "./format";
import { Icon, type IconName } from "./Icon";

export function download(name: string, content: BlobPart, type = "application/octet-stream"): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const bytesOf = async (file: Blob) => new Uint8Array(await file.arrayBuffer());

/** A file's bytes, unless there are more than `limit` of them. */
export async function contentOf(file: File, limit: number) {
  if (file.size <= limit) return bytesOf(file);
  throw new Error(`${file.name} is too large: the limit here is ${count(limit / 1e6)} MB.`);
}

/**
 * Takes files dropped anywhere on the page, which the browser would otherwise open in its place.
 * True while some are held over it.
 */
export function useDrop(onDrop: (data: DataTransfer) => void): boolean {
  const [hovering, setHovering] = useState(false);
  const latest = useRef(onDrop);
  latest.current = onDrop;
  useEffect(() => {
    const controller = new AbortController();
    const listener = (event: DragEvent) => {
      const { type, dataTransfer, relatedTarget } = event;
      if (!dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setHovering(type === "dragover" || (type === "dragleave" && relatedTarget !== null));
      if (type === "drop" && dataTransfer.files.length) latest.current(dataTransfer);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, listener, { signal: controller.signal });
    }
    return () => controller.abort();
  }, []);
  return hovering;
}

interface Props {
  children: ComponentChildren;
  onFiles: (files: File[]) => void;
  icon?: IconName;
  /** Attributes of the `<input>`: `accept`, `multiple`, `capture`, `data-testid` and so on. */
  input?: Record<string, string | boolean>;
}

/** A button that opens the file picker. Picking the same file twice works twice. */
export function FileButton({ children, onFiles, icon = "upload", input }: Props) {
  return (
    <label class="button">
      <Icon name={icon} />
      {children}
      <input
        type="file"
        class="visually-hidden"
        {...input}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          currentTarget.value = "";
          if (files.length) onFiles(files);
        }}
      />
    </label>
  );
}
