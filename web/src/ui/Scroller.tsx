import type { ComponentChildren } from "preact";

interface Props {
  label: string;
  class?: string;
  children: ComponentChildren;
}

/** A box that scrolls by itself, and by keyboard. */
export function Scroller({ label, children, ...props }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling box must take the focus
    <section class={`scroller ${props.class ?? ""}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
