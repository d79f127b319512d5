// What the student has typed: each cell's code, and the answers on each worksheet.
//
// It is kept in localStorage, not IndexedDB, because only a synchronous write is sure to survive
// a reload straight after a key is pressed. Each text has its own entry, and tabs follow each other.

import { signal } from "@preact/signals";
import type { Verdict } from "../python/api";

const PREFIX = "pynn-lab:";
const VERSION = 1;

export interface Kept {
  text: string;
  /** The verdict on this very text. */
  status?: Verdict["status"];
}

export const kept = signal<Record<string, Kept>>({});
/** Entries that this tab must not write over, and why. */
export const heldBack = signal<Record<string, "newer" | "damaged" | "changed elsewhere">>({});
export const storageTrouble = signal<"full" | "blocked" | null>(null);

/** Each entry as this tab last read or wrote it. */
const seen = new Map<string, string | null>();
const unsaved = new Set<string>();

function holdBack(name: string, reason?: (typeof heldBack.value)[string]): void {
  const { [name]: _, ...others } = heldBack.value;
  heldBack.value = reason ? { ...others, [name]: reason } : others;
}

function guarded(action: () => void): void {
  try {
    action();
    if (!unsaved.size) storageTrouble.value = null;
  } catch (error) {
    const full = error instanceof DOMException && error.name === "QuotaExceededError";
    storageTrouble.value = full ? "full" : "blocked";
  }
}

function parsed(entry: string): Kept | "newer" | "damaged" {
  try {
    const { version, text, status } = JSON.parse(entry);
    if (version > VERSION) return "newer";
    return version === VERSION && typeof text === "string" ? { text, status } : "damaged";
  } catch {
    return "damaged";
  }
}

/** Takes in whatever has changed in the store, short of dropping anything typed here. */
function readAll(): void {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
    const [name, entry] = [key.slice(PREFIX.length), localStorage.getItem(key)];
    if (entry === null || entry === seen.get(name) || unsaved.has(name)) continue;
    seen.set(name, entry);
    const found = parsed(entry);
    holdBack(name, typeof found === "string" ? found : undefined);
    if (typeof found !== "string") kept.value = { ...kept.value, [name]: found };
  }
}

function write(name: string): void {
  const stored = localStorage.getItem(PREFIX + name);
  if (stored !== null && stored !== seen.get(name)) holdBack(name, "changed elsewhere");
  if (heldBack.value[name]) return;
  const entry = JSON.stringify({ version: VERSION, ...kept.value[name] });
  localStorage.setItem(PREFIX + name, entry);
  seen.set(name, entry);
  unsaved.delete(name);
}

export function keep(name: string, text: string, status?: Kept["status"]): void {
  kept.value = { ...kept.value, [name]: { text, status } };
  unsaved.add(name);
  guarded(() => unsaved.forEach(write));
}

/** Saves this tab's text over an entry that was held back, once `rescue` has had the old one. */
export function saveOver(name: string, rescue: (old: string) => void): void {
  guarded(() => {
    const entry = localStorage.getItem(PREFIX + name) ?? "";
    const found = parsed(entry);
    rescue(typeof found === "string" ? entry : found.text);
    localStorage.removeItem(PREFIX + name);
    holdBack(name);
    if (kept.value[name]) write(name);
  });
}

/** The code of every cell that has been typed in. */
export function allCode(): Record<string, string> {
  const cells = Object.entries(kept.value).filter(([name]) => !name.startsWith("worksheet"));
  return Object.fromEntries(cells.map(([name, { text }]) => [name, text]));
}

guarded(readAll);
for (const event of ["storage", "focus", "pageshow"]) {
  addEventListener(event, () => guarded(readAll));
}
addEventListener("beforeunload", (event) => {
  if (unsaved.size) event.preventDefault();
});
