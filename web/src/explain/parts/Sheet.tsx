// Any tensor: as its numbers if they are few, and otherwise as a picture.

import "./sheet.css";
import { useMemo, useState } from "preact/hooks";
import { extent, type Tensor } from "../../python/tensor";
import { number } from "../../ui/format";
import { type Cell, Legend, Picture } from "../../ui/Picture";
import { signedColour } from "../../ui/scale";
import { indexes, layOut, tiling } from "./layout";

interface Props {
  tensor: Tensor;
  label: string;
  /** Flat positions to outline. */
  marked?: number[];
  selected?: number;
  onSelect?: (flat: number) => void;
}

/** A wash of the signed scale, pale enough to read a number on. */
export const wash = (value: number, limit: number) => signedColour(value, (limit || 1) / 0.35);

interface GridProps extends Props {
  columns: number;
  format?: (value: number) => string;
  /** Writes each number's position beside it, and runs down the columns. */
  numbered?: boolean;
  /** Shades like ink, and not by the signed scale. */
  inky?: boolean;
}

export function Grid(props: GridProps) {
  const { tensor, label, marked, selected, onSelect, columns, numbered, format = number } = props;
  const limit = extent(tensor);
  const shade = (value: number) =>
    props.inky
      ? `color-mix(in srgb, var(--text) ${(28 * value) / (limit || 1)}%, var(--zero))`
      : wash(value, limit);
  const Entry = onSelect ? "button" : "span";
  return (
    <fieldset class="explain-grid" aria-label={label} style={{ "--columns": columns }}>
      {Array.from(tensor.data, (value, flat) => (
        <Entry
          key={flat}
          type={onSelect && "button"}
          aria-pressed={onSelect && flat === selected}
          class={marked?.includes(flat) ? "explain-quoted" : undefined}
          style={{ background: shade(value) }}
          data-value={value}
          onClick={onSelect && (() => onSelect(flat))}
        >
          {numbered && <small>{flat}</small>} {format(value)}
        </Entry>
      ))}
    </fieldset>
  );
}

function Mosaic({ tensor, label, marked = [], selected, onSelect }: Props) {
  const [zoomed, setZoomed] = useState(false);
  const tiles = tiling(tensor.shape)[2];
  const only = zoomed ? (selected ?? marked[0] ?? 0) % tiles : null;
  const { rows, columns, places } = useMemo(
    () => layOut(tensor.shape, only),
    [tensor.shape.join(), only],
  );
  const [picture, limit] = useMemo(() => {
    const data = new Float32Array(places.length);
    for (let i = 0; i < data.length; i++) data[i] = tensor.data[places[i] ?? -1] ?? Number.NaN;
    return [{ shape: [rows, columns], data }, extent(tensor)];
  }, [tensor, places]);
  const cellOf = (flat: number): Cell => {
    const pixel = places.indexOf(flat);
    return { row: Math.floor(pixel / columns), column: pixel % columns };
  };
  const flatOf = ({ row, column }: Cell) => places[row * columns + column] ?? -1;
  return (
    <div class="explain-mosaic">
      <div>
        <Picture
          class={columns > 300 ? "explain-fine" : undefined}
          tensor={picture}
          label={label}
          scale="signed"
          limit={limit}
          selected={selected === undefined ? null : cellOf(selected)}
          onSelect={onSelect && ((cell) => flatOf(cell) >= 0 && onSelect(flatOf(cell)))}
          describe={(cell, value) =>
            flatOf(cell) < 0
              ? "A gap"
              : `[${indexes(flatOf(cell), tensor.shape).join(", ")}] ${number(value, 4)}`
          }
        />
        {marked
          .filter((flat) => only === null || flat % tiles === only)
          .map(cellOf)
          .map(({ row, column }, index) => (
            <Outline key={index} of={[rows, columns]} row={row} column={column} />
          ))}
      </div>
      <Legend limit={limit} />
      {tiles > 1 && (
        <button type="button" onClick={() => setZoomed(!zoomed)}>
          {zoomed ? `Show all ${tiles} tiles` : "Zoom to one tile"}
        </button>
      )}
    </div>
  );
}

/** A box laid over a picture `of` so many rows and columns. */
export function Outline(props: Cell & { of: number[]; size?: number }) {
  const {
    of: [rows = 1, columns = 1],
    row,
    column,
    size = 1,
  } = props;
  const style = {
    top: `${(100 * row) / rows}%`,
    left: `${(100 * column) / columns}%`,
    width: `${(100 * size) / columns}%`,
    height: `${(100 * size) / rows}%`,
  };
  return <i class="explain-outline" style={style} />;
}

export function Sheet(props: Props) {
  const { shape, data } = props.tensor;
  const last = shape.at(-1) ?? 1;
  if (data.length === last && last <= 12) {
    return <Grid {...props} columns={last} numbered={last > 3} />;
  }
  if (shape.length === 2 && last <= 3 && data.length <= 24)
    return <Grid {...props} columns={last} />;
  return <Mosaic {...props} />;
}
