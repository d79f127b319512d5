// The recipe in the address bar, and how a change made there reaches the bench.

import { effect, untracked } from "@preact/signals";
import { navigate, route } from "../shell/route";

/** The query that the address had when it was last looked at or set here. */
let known: string | undefined;
let lastHash = "";

/** Writes a recipe into the address, unless another view has it. */
export function showAddress(query: string, replace = true): void {
  // The browser tells of a new address a moment after it has changed: that one must not be lost.
  if (route.peek().view !== "train" || location.hash !== lastHash) return;
  known = query;
  if (route.peek().query !== query) navigate(`#/train?${query}`, { replace });
  known = route.peek().query;
}

interface Follower {
  /** The view has been opened for the first time. */
  onArrive(query: string): void;
  /** The user is back from another view, by a link with no recipe or with the one they left. */
  onReturn(bare: boolean): void;
  onChange(query: string): void;
}

export function followAddress({ onArrive, onReturn, onChange }: Follower): void {
  let elsewhere = false;
  effect(() => {
    const { view, query } = route.value;
    const [before, returning] = [known, elsewhere];
    lastHash = location.hash;
    elsewhere = view !== "train";
    if (elsewhere) return;
    known = query;
    untracked(() => {
      if (before === undefined) onArrive(query);
      else if (returning && (query === before || !query)) onReturn(!query);
      else if (query !== before) onChange(query);
    });
  });
}
