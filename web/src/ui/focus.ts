// Looking after the keyboard's place in the page.

/** For each arrow key, a step down and across. */
export const ARROWS: Record<string, [down: number, across: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Puts the focus on anything, such as a heading, without scrolling. */
export function focusOn(element?: HTMLElement | null): void {
  if (element && element.tabIndex < 0) element.tabIndex = -1;
  element?.focus({ preventScroll: true });
}

/** The same, but only if whatever had the focus has gone, or has been switched off. */
export function catchFocus(element: HTMLElement | null): void {
  if (document.activeElement?.matches("body, :disabled")) focusOn(element);
}

/** Brings the card with this heading into view, and the focus along with it. */
export function reveal(id: string): void {
  const heading = document.getElementById(id);
  focusOn(heading);
  heading?.closest(".card")?.scrollIntoView();
}
