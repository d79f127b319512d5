// Files to and from the user's own computer.

import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./Icon";

export function download(name: string, content: BlobPart, type = "application/octet-stream"): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const bytesOf = async (file: Blob) => new Uint8Array(await file.arrayBuffer());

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
