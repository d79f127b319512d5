import { type Signal, useSignal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import type { Roll } from "../../python/api";
import { extent, rows, type Tensor } from "../../python/tensor";
import { number } from "../../ui/format";
import { Picture } from "../../ui/Picture";
import { useFigure, useSlices } from "../asking";
import { labelled, type Props } from "../digit";
import { prose } from "../maths/prose";
import { type Role, Tex, tex } from "../maths/Tex";
import { Choice, Ladder } from "../parts/controls";
import { Figure, Finding, Value } from "../parts/Figure";
import { Plot } from "../parts/Plot";

const SIDE = 240;
const BANDS = 12;
const SCHEDULES = ["constant", "linear", "cosine", "step", "warmup"].map((s) => [s, s] as const);

type Start = Signal<[across: number, up: number]>;

/** Heights as contour bands. The bands crowd towards the bottom, where the slopes are gentle. */
function contours(heights: Tensor): Tensor {
  const [size = 1] = heights.shape;
  const [low, high] = [Math.min(...heights.data), extent(heights)];
  const at = (row: number, column: number) => heights.data[row * size + column] ?? 0;
  const data = Float32Array.from({ length: SIDE * SIDE }, (_, pixel) => {
    const [y, x] = [Math.floor(pixel / SIDE), pixel % SIDE].map((p) => (p * (size - 1)) / SIDE) as [
      number,
      number,
    ];
    const [row, column] = [Math.floor(y), Math.floor(x)];
    const along = (r: number) => at(r, column) + (x - column) * (at(r, column + 1) - at(r, column));
    const height = along(row) + (y - row) * (along(row + 1) - along(row));
    return Math.floor(BANDS * ((height - low) / (high - low)) ** 0.4) / BANDS;
  });
  return { shape: [SIDE, SIDE], data };
}

function Valley({ roll, heights, start }: { roll: Roll; heights?: Tensor; start: Start }) {
  const picture = useMemo(() => heights && contours(heights), [heights]);
  const share = (w: Tensor, axis: number) => {
    const [at = 0, low = 0, high = 1] = [w, roll.low, roll.high].map(({ data }) => data[axis]);
    return (100 * (at - low)) / (high - low);
  };
  const path = rows(roll.path).map((w) => [share(w, 0), 100 - share(w, 1)]);
  const name = (axis: number) => tex`\W_{${roll.neurons[axis]},${roll.label}}`;
  const ends = (axis: number) =>
    [roll.low, roll.high].map(({ data }) => number(data[axis] ?? 0, 2)).join(" to ");
  return (
    <div class="explain-valley">
      <p class="note">
        ↑ <Tex>{name(1)}</Tex> {ends(1)}
      </p>
      <div class="explain-overlaid">
        {picture && heights && (
          <Picture
            tensor={picture}
            limit={1.9}
            label="The loss over two weights. Choose where the ball starts."
            describe={({ row, column }) => {
              const [size = 1] = heights.shape;
              const near = (pixel: number) => Math.round((pixel * (size - 1)) / SIDE);
              return `loss ≈ ${number(heights.data[near(row) * size + near(column)] ?? 0, 2)}`;
            }}
            onSelect={({ row, column }) => {
              start.value = [column / SIDE, 1 - row / SIDE];
            }}
          />
        )}
        <svg viewBox="0 0 100 100" aria-hidden="true">
          <polyline points={path.join(" ")} />
          {path.map(([x, y], step) => (
            <circle
              key={step}
              cx={x}
              cy={y}
              r={step === path.length - 1 ? 2.4 : step ? 0.7 : 1.4}
            />
          ))}
        </svg>
      </div>
      <p class="note row spread">
        <span>Stronger grey: higher loss</span>
        <span>
          <Tex>{name(0)}</Tex> {ends(0)} →
        </span>
      </p>
    </div>
  );
}

interface CourseProps {
  name: string;
  symbol: string;
  kind: Role;
  values: number[];
}

/** One number, step by step. */
function Course({ name, symbol, kind, values }: CourseProps) {
  return (
    <Plot
      label={`The ${name} goes from ${number(values[0] ?? 0)} to ${number(values.at(-1) ?? 0)}.`}
      axes={[tex`\text{step}`, tex`\text{the ${name} } ${symbol}`]}
      curves={[{ xs: [...values.keys()], ys: values, kind }]}
      including={[0]}
    />
  );
}

export function Ball({ digit }: Props) {
  const start: Start = useSignal([0.08, 0.25]);
  const [rate, batch, schedule] = [useSignal(2), useSignal(200), useSignal("constant")];
  const settings = {
    start: start.value,
    rate: rate.value,
    batch: batch.value,
    schedule: schedule.value,
  };
  const roll = useFigure("explain.figures.roll", labelled(digit, settings));
  const surface = useSlices("explain.sliced.surface", labelled(digit, {}));
  const heights = useRef<Tensor>(undefined);
  if (surface.value?.done) heights.current = surface.value.losses;
  const busy = roll.busy || surface.busy || surface.value?.done === false;
  return (
    <Figure
      title="A ball on the loss surface"
      intro={prose`Now free two weights of the MLP: those from your digit's two most active hidden
      neurons to its label. The mean loss over many digits is a landscape, and gradient descent is a
      ball that rolls down it in steps. Choose a place to drop it.`}
      answer={{ ...roll, error: roll.error ?? surface.error, busy }}
    >
      {(view) => (
        <>
          <div class="explain-split explain-wide-right">
            <Valley roll={view} heights={heights.current} start={start} />
            <div class="stack">
              <Ladder
                label="Rate of the ball"
                rungs={[0.1, 0.2, 0.5, 1, 2, 5, 10, 20]}
                chosen={rate}
              />
              <Ladder
                label="Digits in a batch"
                rungs={[5, 10, 20, 50, 100, view.digits]}
                chosen={batch}
              />
              <div class="row note">
                Schedule <Choice label="Schedule" options={SCHEDULES} chosen={schedule} />
              </div>
              <div class="explain-charts">
                <Course name="loss" symbol="\L" kind="loss" values={view.losses} />
                <Course name="rate" symbol="\eta" kind="output" values={view.rates} />
              </div>
              <Finding>
                In {view.rates.length} steps the loss over {view.digits} digits goes from{" "}
                <Value of={view.losses[0] ?? 0} id="ball-start" kind="loss" digits={3} /> to{" "}
                <Value of={view.losses.at(-1) ?? 0} id="ball-end" kind="loss" digits={3} />.
                {view.strayed && " On the way, the ball leaps off the map."}
              </Finding>
            </div>
          </div>
          {prose`A low rate crawls; a high one leaps across the valley. Real training takes each
            gradient from a small random batch, which is cheap but noisy: *stochastic gradient descent*,
            or SGD. Shrink the batch and the ball staggers. A *schedule* lowers the rate as the run goes
            on, so that the ball travels fast at first and settles at the end.

            This slice has one valley. With every weight free there are many, and the ball finds a
            nearby low point, a *local minimum*, which need not be the lowest.`}
        </>
      )}
    </Figure>
  );
}
