// What the user keeps, in this browser's IndexedDB.

import * as idb from "idb-keyval";

let askedToPersist = false;

/** A store of its own for one kind of thing. Every failure is a sentence for the user. */
export function openStore<T>(name: string) {
  let store: idb.UseStore | undefined;

  async function attempt<R>(action: (store: idb.UseStore) => Promise<R>): Promise<R> {
    try {
      store ??= idb.createStore(`pynn-${name}`, name);
      return await action(store);
    } catch (error) {
      store = undefined;
      const full = error instanceof DOMException && error.name === "QuotaExceededError";
      throw new Error(`This browser's storage is ${full ? "full" : "blocked"}.`, { cause: error });
    }
  }

  function write(action: (store: idb.UseStore) => Promise<void>): Promise<void> {
    // Without this, a browser may evict everything after a week with no visit.
    if (!askedToPersist) navigator.storage?.persist?.().catch(() => {});
    askedToPersist = true;
    return attempt(action);
  }

  return {
    get: (key: string) => attempt((s) => idb.get<T>(key, s)),
    entries: () => attempt((s) => idb.entries<string, T>(s)),
    set: (key: string, value: T) => write((s) => idb.set(key, value, s)),
    setMany: (entries: Array<[string, T]>) => write((s) => idb.setMany(entries, s)),
    /** Reads and writes in one transaction, so that another tab cannot come in between. */
    update: (key: string, change: (old: T | undefined) => T) =>
      write((s) => idb.update(key, change, s)),
    delete: (...keys: string[]) => attempt((s) => idb.delMany(keys, s)),
  };
}

/** The records that could not be read: how many a later release wrote, and the keys of the rest. */
export interface Unread {
  newer: number;
  damaged: string[];
}

/** Sorts stored records by whether they are in this `format`, and whole. */
export function sift<T extends { format: number; id: string }>(
  entries: [key: string, record: T][],
  format: number,
  isWhole: (record: T) => boolean,
): { sound: T[]; unread: Unread } {
  const sound: T[] = [];
  const unread: Unread = { newer: 0, damaged: [] };
  for (const [key, record] of entries) {
    if (record?.format > format) unread.newer++;
    else if (record?.format === format && record.id === key && isWhole(record)) sound.push(record);
    else unread.damaged.push(key);
  }
  return { sound, unread };
}

/** Has the browser ask before the tab is closed, whenever `unsaved` holds work the store refused. */
export function guardUnsaved(unsaved: { size: number }): void {
  addEventListener("beforeunload", (event) => {
    if (unsaved.size) event.preventDefault();
  });
}

/** Calls `onChange` when another tab has changed this store. Returns what tells them of ours. */
export function followTabs(name: string, onChange: () => void): () => void {
  try {
    const channel = new BroadcastChannel(`pynn-${name}`);
    channel.onmessage = onChange;
    return () => channel.postMessage(null);
  } catch {
    return () => {}; // Firefox refuses where storage is blocked, and then tabs share nothing
  }
}
