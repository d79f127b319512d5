import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { rows, type Tensor } from "../python/tensor";
import { number } from "../ui/format";
import { Picture } from "../ui/Picture";

interface Props {
  /** (count, height, width). */
  pictures: Tensor;
  /** What they all show. */
  label: string;
  name: (index: number) => string;
}

/** Small pictures of signed numbers, each on its own scale. Together they are one tab stop. */
export function Tiles({ pictures, label, name }: Props) {
  const grid = useRef<HTMLFieldSetElement>(null);
  const [chosen, choose] = useState(0);
  const tiles = rows(pictures);
  const stop = Math.min(chosen, tiles.length - 1);
  const canvases = () => [...(grid.current?.querySelectorAll("canvas") ?? [])];
  useLayoutEffect(() => {
    for (const [index, canvas] of canvases().entries()) canvas.tabIndex = index === stop ? 0 : -1;
  }, [stop, tiles.length]);
  const onKeyDown = (event: KeyboardEvent) => {
    const move = { PageDown: 1, PageUp: tiles.length - 1 }[event.key];
    if (move === undefined) return;
    event.preventDefault();
    const next = (stop + move) % tiles.length;
    choose(next);
    canvases()[next]?.focus();
  };
  return (
    <fieldset
      ref={grid}
      class="train-tiles"
      style={{ "--columns": Math.max(4, Math.ceil(Math.sqrt(2 * tiles.length))) }}
      aria-label={`${label}. Page Down and Page Up move between them.`}
      onKeyDown={onKeyDown}
    >
      {tiles.map((tile, index) => (
        <Picture
          key={index}
          tensor={tile}
          scale="signed"
          label={name(index)}
          describe={(_, value) => `${name(index)}: ${number(value)}`}
        />
      ))}
    </fieldset>
  );
}
