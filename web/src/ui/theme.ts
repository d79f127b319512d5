import { computed, signal } from "@preact/signals";

const KEY = "pynn-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

/** True in the dark theme. Whatever paints on a canvas reads this, and so repaints. */
export const dark = signal(system.matches);

function choose(theme: string | null): void {
  if (theme === "dark" || theme === "light") document.documentElement.dataset.theme = theme;
  const chosen = document.documentElement.dataset.theme;
  dark.value = chosen ? chosen === "dark" : system.matches;
}

system.addEventListener("change", () => choose(null));
try {
  choose(localStorage.getItem(KEY));
} catch {
  // Storage is blocked, so the system's theme holds.
}

export function toggleTheme(): void {
  const theme = dark.value ? "light" : "dark";
  choose(theme);
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // The choice then lasts for this visit only.
  }
}

const resolved = computed(() => ({ dark: dark.value, colours: new Map<string, string>() }));

/** A colour of theme.css, such as `colour("accent")`, as `rgb(…)` for a canvas. */
export function colour(name: string): string {
  const { colours } = resolved.value;
  let value = colours.get(name);
  if (!value) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    value = getComputedStyle(probe).color;
    probe.remove();
    colours.set(name, value);
  }
  return value;
}
