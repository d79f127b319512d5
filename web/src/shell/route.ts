import { computed, signal } from "@preact/signals";

const hash = signal(location.hash);
addEventListener("hashchange", () => {
  hash.value = location.hash;
});

/** The address, `#/VIEW/PAGE?QUERY`. `query` is the raw text after the question mark. */
export const route = computed(() => {
  const [, path = "", query = ""] = /^#?\/*([^?]*)\??(.*)$/s.exec(hash.value) ?? [];
  const [view, page = ""] = path.toLowerCase().split("/");
  return { view: view || "draw", page, query };
});

/** Goes to an address such as `#/train?lr=0.1`. With `replace`, Back skips the present one. */
export function navigate(address: string, { replace = false } = {}): void {
  if (replace) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  hash.value = location.hash;
}
