// What the panels of kept drawings and kept models have in common.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Alert, messageOf } from "../../ui/Alert";
import { bytesOf } from "../../ui/files";
import { count } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import type { Shelf } from "./shelf";

export const several = (n: number, noun: string) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

export async function contentOf(file: File, limit: number) {
  if (file.size <= limit) return bytesOf(file);
  throw new Error(`${file.name} is too large: the limit here is ${count(limit / 1e6)} MB.`);
}

/** How the latest action went: `news` is what it said, `error` why it failed. */
export function useAction() {
  const [outcome, setOutcome] = useState<{ news?: string; error?: string }>({});
  async function act(action: () => Promise<unknown>): Promise<void> {
    setOutcome({});
    try {
      const news = await action();
      if (typeof news === "string") setOutcome({ news });
    } catch (error) {
      setOutcome({ error: messageOf(error) });
    }
  }
  return { ...outcome, act };
}

/** Offers to take back the latest deletion. It takes the focus that the deleted thing had. */
export function Undo<T extends { id: string }>({ shelf, noun }: { shelf: Shelf<T>; noun: string }) {
  const last = shelf.deleted.value.at(-1);
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (document.activeElement === document.body) button.current?.focus({ preventScroll: true });
  }, [last]);
  if (!last) return null;
  return (
    <p class="callout row spread">
      <span role="status">Deleted {several(last.length, noun)}.</span>
      <button ref={button} type="button" onClick={shelf.undo}>
        <Icon name="undo" /> Restore
      </button>
    </p>
  );
}

/** Whatever is wrong with a shelf's storage. */
export function Trouble<T extends { id: string }>({ shelf }: { shelf: Shelf<T> }) {
  const remove = { label: "Remove damaged", run: shelf.removeDamaged };
  return (
    <Alert action={shelf.damaged.value.length ? remove : undefined}>{shelf.trouble.value}</Alert>
  );
}
