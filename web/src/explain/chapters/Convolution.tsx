import "./convolution.css";
import { type Signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { FilterView, Specimen } from "../../python/api";
import { at, extent } from "../../python/tensor";
import { fixed } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { type Cell, Legend, Picture } from "../../ui/Picture";
import { useFigure } from "../asking";
import { type Props, pixelsOf } from "../digit";
import { prose } from "../maths/prose";
import { Numbers, num, tex, Worked } from "../maths/Tex";
import { Gallery } from "../parts/controls";
import { Figure, Sign, Tile } from "../parts/Figure";
import { Grid, Outline } from "../parts/Sheet";
import { Shifts } from "./Shifts";

const SLIDE_MS = 120;

type Place = Signal<number | null>;

const widthOf = ({ maps }: FilterView) => maps.shape[2] ?? 1;

function Sliding({ digit, view, place }: { digit: Specimen; view: FilterView; place: Place }) {
  const { row, column, stride, padding, patch } = view;
  const [size = 1] = patch.shape;
  const [weights, map] = [at(view.filters, view.filter), at(view.maps, view.filter)];
  const move = (cell: Cell | null) => {
    if (cell) place.value = cell.row * widthOf(view) + cell.column;
  };
  const stop = (pixel: number) =>
    Math.max(
      0,
      Math.min(widthOf(view) - 1, Math.round((pixel + padding - (size - 1) / 2) / stride)),
    );
  return (
    <div class="explain-tiles explain-sliding">
      <Tile symbol="\x" name="input" kind="input" shape={digit.inputs.shape}>
        <div class="explain-overlaid">
          <Picture
            tensor={digit.inputs}
            limit={1}
            label="The digit. The window follows the pointer."
            onPoint={(cell) => move(cell && { row: stop(cell.row), column: stop(cell.column) })}
          />
          <Outline
            of={digit.inputs.shape}
            row={row * stride - padding}
            column={column * stride - padding}
            size={size}
          />
        </div>
      </Tile>
      <Tile name="In the window" kind="input" shape={patch.shape}>
        <Grid tensor={patch} label="The inputs in the window" inky columns={size} format={fixed} />
      </Tile>
      <Tile symbol="\W" name={`filter ${view.filter}`} kind="weight" shape={weights.shape}>
        <Grid tensor={weights} label="The filter's weights" columns={size} format={fixed} />
      </Tile>
      <Tile symbol="\y" name="its map" kind="output" shape={map.shape}>
        <Picture
          tensor={map}
          scale="signed"
          label="The filter's map"
          selected={{ row, column }}
          onPoint={move}
        />
        <Legend limit={extent(map)} />
      </Tile>
    </div>
  );
}

function Pooling({ view, place }: { view: FilterView; place: Place }) {
  const { active, pooled } = view;
  const [side = 1] = pooled.shape;
  const [row, column] = [view.row, view.column].map((p) => Math.min(p >> 1, side - 1)) as [
    number,
    number,
  ];
  const corner = 2 * (row * widthOf(view) + column);
  const block = [0, 1, widthOf(view), widthOf(view) + 1].map((by) =>
    num(active.data[corner + by] ?? 0, "input", 3),
  );
  const limit = extent(active);
  return (
    <div class="explain-split">
      <div class="explain-flow">
        <Tile name="The map after ReLU" kind="input" shape={active.shape}>
          <div class="explain-overlaid">
            <Picture tensor={active} scale="signed" limit={limit} label="The map after ReLU" />
            <Outline of={active.shape} row={2 * row} column={2 * column} size={2} />
          </div>
        </Tile>
        <Sign>→</Sign>
        <Tile name="Pooled" kind="output" shape={pooled.shape}>
          <Picture
            tensor={pooled}
            scale="signed"
            limit={limit}
            label="The pooled map"
            selected={{ row, column }}
            onPoint={(cell) => {
              if (cell) place.value = 2 * (cell.row * widthOf(view) + cell.column);
            }}
          />
        </Tile>
      </div>
      <div class="stack">
        {prose`*Max pooling* cuts a map into blocks, here 2×2, and keeps the largest number of each. It
        remembers that the stroke was there, and forgets exactly where. Point at the pooled map.`}
        <Numbers>
          {tex`\max(${block.join(", ")}) = ${num(pooled.data[row * side + column] ?? 0, "output", 3)}`}
        </Numbers>
        {prose`The next layer's filters slide over these smaller maps, so each sees more of the digit:
        edges first, then corners and loops. A stride above 1 shrinks a map too, and the reader uses
        that in place of pooling. [Step through it](#/explain/backward?model=reader).`}
      </div>
    </div>
  );
}

export function Convolution({ digit }: Props) {
  const filter = useSignal<number | null>(null);
  const place: Place = useSignal(null);
  const playing = useSignal(false);
  const answer = useFigure(
    "explain.figures.filter_at",
    pixelsOf(digit, { filter: filter.value, place: place.value }),
  );
  const shown = answer.value;
  useEffect(() => {
    if (!playing.value || !shown) return;
    const timer = setTimeout(() => {
      place.value = shown.row * widthOf(shown) + shown.column + 1;
    }, SLIDE_MS);
    return () => clearTimeout(timer);
  }, [playing.value, shown]);
  return (
    <>
      <Figure
        title="One filter, every position"
        intro={prose`A *filter* is a neuron with a small window. It slides over the image, using the
        same weights everywhere, and its outputs make a *map* of where its pattern occurs. That is
        *convolution*. These filters are the first layer of the *reader*, the network behind Draw.`}
        controls={
          <button
            type="button"
            class="primary"
            onClick={() => {
              playing.value = !playing.value;
            }}
          >
            <Icon name={playing.value ? "pause" : "play"} /> {playing.value ? "Pause" : "Slide"}
          </button>
        }
        answer={answer}
      >
        {(view) => (
          <>
            {digit && <Sliding digit={digit} view={view} place={place} />}
            <Worked working={view.working} />
            {prose`Multiply the two squares entry by entry, add up, and add the bias. The numbers at the
            foot of $\y$ are its row, column and filter. The window's step, or *stride*, is ${view.stride}
            here. Each filter makes its own map; choose one.`}
            <div class="explain-filters">
              <Gallery
                noun="Filter"
                pictures={view.maps}
                scale="signed"
                chosen={view.filter}
                onChoose={(number) => {
                  filter.value = number;
                }}
              />
            </div>
          </>
        )}
      </Figure>
      <Figure title="Pooling" answer={answer}>
        {(view) => <Pooling view={view} place={place} />}
      </Figure>
      <Shifts digit={digit} />
    </>
  );
}
