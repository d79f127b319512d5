import "./picture.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { extent, type Tensor } from "../python/tensor";
import { ARROWS } from "./focus";
import { number } from "./format";
import { painter, type Scale } from "./scale";
import { dark } from "./theme";

export interface Cell {
  row: number;
  column: number;
}

interface Props {
  /** A matrix; a vector is shown as one row. */
  tensor: Tensor;
  /** What it shows, for those who cannot see it. */
  label: string;
  scale?: Scale;
  /** The value at the end of the scale. Left out, it is the tensor's own largest. */
  limit?: number;
  /** A picture with no read-out and no tab stop: one of very many, or inside a button. */
  plain?: boolean;
  /** A cell to outline. */
  selected?: Cell | null;
  /** Told which cell the pointer or the arrow keys are on. */
  onPoint?: (cell: Cell | null) => void;
  /** Told of a click, a tap, or Enter. */
  onSelect?: (cell: Cell) => void;
  /** The read-out's text, where "row, column: value" will not do. */
  describe?: (cell: Cell, value: number) => string;
  class?: string;
}

const within = (value: number, length: number) => Math.max(0, Math.min(length - 1, value));

/** Numbers as pixels, as wide as its container. Hover, tap or arrow to a pixel for its number. */
export function Picture(props: Props) {
  const { tensor, label, scale = "ink", limit, selected, onPoint, onSelect, describe } = props;
  const [columns = 1, rows = 1] = tensor.shape.toReversed();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [pointed, setPointed] = useState<Cell | null>(null);

  useLayoutEffect(() => {
    if (!tensor.data.length) return;
    const image = new ImageData(columns, rows);
    const pixels = new Uint32Array(image.data.buffer);
    const paint = painter(scale, limit ?? extent(tensor));
    for (let i = 0; i < pixels.length; i++) pixels[i] = paint(tensor.data[i] ?? 0);
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [tensor, columns, rows, scale, limit, dark.value]);

  const cellAt = (event: MouseEvent): Cell => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    return {
      row: within(Math.floor(((event.clientY - box.top) / box.height) * rows), rows),
      column: within(Math.floor(((event.clientX - box.left) / box.width) * columns), columns),
    };
  };
  const point = (cell: Cell | null) => {
    if (cell?.row === pointed?.row && cell?.column === pointed?.column) return;
    setPointed(cell);
    onPoint?.(cell);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const from = pointed ?? selected ?? { row: rows >> 1, column: columns >> 1 };
    const move = ARROWS[event.key];
    if (move) {
      point({
        row: within(from.row + move[0], rows),
        column: within(from.column + move[1], columns),
      });
    } else if (onSelect && (event.key === "Enter" || event.key === " ")) onSelect(from);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  const handlers = !props.plain && {
    tabIndex: 0,
    onKeyDown,
    onPointerDown: (event: PointerEvent) => point(cellAt(event)),
    onPointerMove: (event: PointerEvent) => point(cellAt(event)),
    onPointerLeave: (event: PointerEvent) => event.pointerType === "touch" || point(null),
    onBlur: () => point(null),
    onClick: (event: MouseEvent) => onSelect?.(cellAt(event)),
  };
  const outline = ({ row, column }: Cell) => ({
    top: `${(100 * row) / rows}%`,
    left: `${(100 * column) / columns}%`,
    width: `${100 / columns}%`,
    height: `${100 / rows}%`,
  });
  const readOut = (cell: Cell) => {
    const value = tensor.data[cell.row * columns + cell.column] ?? Number.NaN;
    const place = rows > 1 ? `${cell.row}, ${cell.column}` : cell.column;
    return (
      describe?.(cell, value) ?? `[${place}] ${Number.isInteger(value) ? value : number(value)}`
    );
  };

  return (
    <span class={`picture ${props.class ?? ""}`}>
      <canvas
        ref={canvas}
        width={columns}
        height={rows}
        role="img"
        aria-label={label}
        {...handlers}
      />
      {selected && <i class="selected" style={outline(selected)} />}
      {pointed && <i style={outline(pointed)} />}
      {handlers && <output>{pointed && readOut(pointed)}</output>}
    </span>
  );
}

/** The key to the signed scale. Without a limit its ends are named in words. */
export function Legend({ limit, low = "negative", high = "positive" }: LegendProps) {
  return (
    <span class="legend">
      {limit === undefined ? low : number(-limit, 2)}
      <i />
      {limit === undefined ? high : `+${number(limit, 2)}`}
    </span>
  );
}

interface LegendProps {
  limit?: number;
  low?: string;
  high?: string;
}
