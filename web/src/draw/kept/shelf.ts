// A list of things that the user keeps in this browser, the same in all of its tabs.

import { batch, signal } from "@preact/signals";
import { messageOf } from "../../ui/Alert";
import { several } from "../../ui/format";
import { openBin } from "../../ui/Kept";
import { followTabs, guardUnsaved, openStore, sift, type Unread } from "../../ui/store";

const FORMAT = 1;

/** Each item is stored under its own id, so two tabs never overwrite each other's. */
export type Stored<T> = T & { format: number; time: number };

export function openShelf<T extends { id: string }>(noun: string, isWhole: (item: T) => boolean) {
  const store = openStore<Stored<T>>(`draw-${noun}s`);
  const tellTabs = followTabs(`draw-${noun}s`, refresh);
  /** The oldest comes first. */
  const items = signal<Stored<T>[]>([]);
  const unread = signal<Unread>({ newer: 0, damaged: [] });
  const trouble = signal("");
  const bin = openBin();
  /** What the store has not taken. It lasts as long as the tab. */
  const unsaved = new Map<string, Stored<T>>();
  guardUnsaved(unsaved);
  /** What the store held when it could last be read. */
  let entries: [string, Stored<T>][] = [];

  async function refresh(): Promise<void> {
    entries = await store.entries().catch(() => entries);
    const sifted = sift(entries, FORMAT, isWhole);
    const all = new Map([...sifted.sound, ...unsaved.values()].map((item) => [item.id, item]));
    batch(() => {
      items.value = [...all.values()].sort((a, b) => a.time - b.time);
      unread.value = sifted.unread;
    });
  }

  /** True if the store took the change. */
  async function change(write: Promise<void>): Promise<boolean> {
    const failure = await write.then(() => "", messageOf);
    const risk = `Some ${noun}s will be lost when this tab closes, unless you download them.`;
    trouble.value = [failure, unsaved.size ? risk : ""].join(" ").trim();
    tellTabs();
    await refresh();
    return !failure;
  }

  /** Whatever the store refused earlier is tried again along with these. */
  function put(stored: Stored<T>[]): Promise<boolean> {
    for (const item of stored) unsaved.set(item.id, item);
    const writing = [...unsaved];
    const saved = () => {
      for (const [id, item] of writing) if (unsaved.get(id) === item) unsaved.delete(id);
    };
    return change(store.setMany(writing).then(saved));
  }

  async function erase(ids: string[]): Promise<void> {
    for (const id of ids) unsaved.delete(id);
    // There may now be room for what was refused.
    if ((await change(store.delete(...ids))) && unsaved.size) await put([]);
  }

  refresh();
  return {
    ...{ noun, items, unread, trouble, bin, erase },
    add(added: T[]): Promise<boolean> {
      const now = Date.now();
      return put(
        added.map((item, i) => ({ ...item, format: FORMAT, time: now + i / added.length })),
      );
    },
    /** Deletes in a way that can be taken back. */
    async remove(removed: Stored<T>[]): Promise<void> {
      await erase(removed.map(({ id }) => id));
      const left = new Set(items.value.map(({ id }) => id));
      const gone = removed.filter(({ id }) => !left.has(id));
      const deletion = { what: several(gone.length, noun), restore: () => put(gone) };
      if (gone.length) bin.value = [...bin.value, deletion];
    },
  };
}

export type Shelf<T extends { id: string }> = ReturnType<typeof openShelf<T>>;
