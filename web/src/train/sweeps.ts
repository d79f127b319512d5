// A sweep: the recipe on the bench, run once for each of several values of one setting.

import { messageOf } from "../ui/Alert";
import { runNextInQueue } from "./bench";
import { check } from "./loading";
import { changed, SETTING_NAMES } from "./settings";
import { compared, current, queue, settings } from "./state";

export const MAX_RUNS = 12;

/** The values as typed. A comma parts them only where it cannot be part of one. */
export function splitValues(setting: string, text: string): string[] {
  const listsHaveCommas = setting === "net" || setting === "augment";
  const spaced = /[;\s]/.test(text.trim());
  const between = listsHaveCommas ? /;|(?<![,\s])\s+(?![,\s])/ : spaced ? /,?[;\s]+/ : /,/;
  return [...new Set(text.split(between).map((value) => value.trim()))].filter(Boolean);
}

/** A long network is named by the layers that set it apart from the others. */
function nameFor(setting: string, value: string, all: string[]): string {
  if (setting !== "net") return `${setting} ${value}`;
  const own = value.split(",").filter((spec) => !all.every((net) => net.split(",").includes(spec)));
  return value.length > 40 && own.length ? `with ${[...new Set(own)].join(", ")}` : value;
}

/** Checks every run first, and then queues them: behind the present run, if one is under way. */
export async function startSweep(setting: string, values: string[]): Promise<void> {
  if (values.length > MAX_RUNS) throw new Error(`A sweep has at most ${MAX_RUNS} values.`);
  const runs = [];
  const base = settings.peek() ?? {};
  for (const value of values) {
    const query = changed(base, { [setting]: value });
    const { recipe, ...read } = await check(query).catch((error) => {
      throw new Error(`${SETTING_NAMES[setting]} ${value.slice(0, 60)}: ${messageOf(error)}`);
    });
    runs.push({ name: nameFor(setting, read.settings[setting] ?? "", values), recipe });
  }
  if (!queue.peek().length) compared.value = [];
  queue.value = [...queue.peek(), ...runs];
  if (current.peek()?.state.peek() !== "running") runNextInQueue();
}
