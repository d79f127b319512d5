// A list of things that the user keeps in this browser, the same in all of its tabs.

import { batch, signal } from "@preact/signals";
import { messageOf } from "../../ui/Alert";
import { openStore } from "../../ui/store";

const FORMAT = 1;

/** Each item is stored under its own id, so two tabs never overwrite each other's. */
export type Stored<T> = T & { format: number; time: number };

export function openShelf<T extends { id: string }>(name: string, isWhole: (item: T) => boolean) {
  const store = openStore<Stored<T>>(`draw-${name}`);
  const tabs = new BroadcastChannel(`pynn-draw-${name}`);
  /** The oldest comes first. */
  const items = signal<Stored<T>[]>([]);
  /** What each deletion in this tab took away, for `undo`. */
  const deleted = signal<Stored<T>[][]>([]);
  const trouble = signal("");
  /** The keys of records that cannot be read. */
  const damaged = signal<string[]>([]);
  /** What the store refused. It lasts as long as the tab. */
  const unsaved = new Map<string, Stored<T>>();

  async function refresh(failure?: unknown): Promise<void> {
    const good: Stored<T>[] = [];
    const bad: string[] = [];
    let newer = 0;
    for (const [key, item] of await store.entries().catch(() => [])) {
      if (item?.format > FORMAT) newer++;
      else if (item?.format === FORMAT && item.id === key && isWhole(item)) good.push(item);
      else bad.push(key);
    }
    const all = new Map([...good, ...unsaved.values()].map((item) => [item.id, item]));
    const problems = [
      failure && messageOf(failure),
      unsaved.size && `Some ${name} will be lost when this tab closes, unless you download them.`,
      newer &&
        `Saved by a newer pynn, and so not shown: ${newer} of your ${name}. Reload to update.`,
      bad.length && `Damaged, and so not shown: ${bad.length} of your ${name}.`,
    ];
    batch(() => {
      items.value = [...all.values()].sort((a, b) => a.time - b.time);
      damaged.value = bad;
      trouble.value = problems.filter(Boolean).join(" ");
    });
  }

  /** True if the store took the change. */
  async function change(write: Promise<void>): Promise<boolean> {
    const failure = await write.catch((error: Error) => error);
    tabs.postMessage(null);
    await refresh(failure);
    return !failure;
  }

  /** Whatever the store refused earlier is tried again along with these. */
  function put(stored: Stored<T>[]): Promise<boolean> {
    for (const item of stored) unsaved.set(item.id, item);
    const entries = [...unsaved];
    const saved = () => {
      for (const [id, item] of entries) if (unsaved.get(id) === item) unsaved.delete(id);
    };
    return change(store.setMany(entries).then(saved));
  }

  tabs.onmessage = () => refresh();
  refresh();
  return {
    items,
    deleted,
    trouble,
    damaged,
    removeDamaged: () => change(store.delete(...damaged.value)),
    add(added: T[]): Promise<boolean> {
      const now = Date.now();
      return put(
        added.map((item, i) => ({ ...item, format: FORMAT, time: now + i / added.length })),
      );
    },
    async remove(removed: Stored<T>[]): Promise<void> {
      for (const { id } of removed) unsaved.delete(id);
      await change(store.delete(...removed.map(({ id }) => id)));
      const gone = removed.filter(({ id }) => !items.value.some((item) => item.id === id));
      if (gone.length) deleted.value = [...deleted.value, gone];
    },
    async undo(): Promise<void> {
      const last = deleted.value.at(-1) ?? [];
      deleted.value = deleted.value.slice(0, -1);
      await put(last);
    },
  };
}

export type Shelf<T extends { id: string }> = ReturnType<typeof openShelf<T>>;
