import { Icon } from "./Icon";

interface Props {
  page: number;
  pages: number;
  /** What is on this page. */
  text: string;
  onTurn: (page: number) => void;
}

/** Leafs through a layer's neurons, and round from the last page to the first. */
export function Pager({ page, pages, text, onTurn }: Props) {
  if (pages < 2) return null;
  const turn = (step: number, label: string) => (
    <button
      type="button"
      class="quiet icon"
      aria-label={label}
      onClick={() => onTurn((page + step + pages) % pages)}
    >
      <Icon name={step < 0 ? "left" : "right"} />
    </button>
  );
  return (
    <p class="note pager">
      {turn(-1, "Earlier neurons")}
      <span aria-live="polite">{text}</span>
      {turn(1, "Later neurons")}
    </p>
  );
}
