// A function's graph with points and tangents on it. Runs over time use the shared `Chart`.

import "./plot.css";
import { type Role, Tex } from "../maths/Tex";

export interface Curve {
  xs: ArrayLike<number>;
  ys: ArrayLike<number>;
  kind: Role;
  dashed?: boolean;
}

interface Mark {
  x: number;
  y: number;
  /** Draws the tangent here. */
  slope?: number;
  hollow?: boolean;
  /** Its name in the key under the graph. */
  name?: string;
}

interface Props {
  /** The graph in words, with the numbers that matter. */
  label: string;
  /** The axes' names, in TeX. */
  axes: [x: string, y: string];
  /** The first sets the horizontal range, and all of them the vertical one. */
  curves: Curve[];
  marks?: Mark[];
  /** Heights that the vertical range must take in. */
  including?: number[];
  /** Told the x of a click or a drag. Offer a slider as well, for the keyboard. */
  onPick?: (x: number) => void;
}

function span(values: number[], margin: number): [number, number] {
  const finite = values.filter(Number.isFinite);
  const [low, high] = finite.length ? [Math.min(...finite), Math.max(...finite)] : [0, 1];
  const room = high - low > Math.abs(high) * 1e-9 ? (high - low) * margin : Math.abs(high) || 1;
  return [low - room, high + room];
}

/** Three to five round numbers within a range. */
function ticks([low, high]: [number, number]): number[] {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1 || 0;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(10)));
}

const written = (tick: number) =>
  (tick && (Math.abs(tick) < 1e-3 || Math.abs(tick) >= 1e5)
    ? tick.toExponential()
    : String(tick)
  ).replaceAll("-", "−");

export function Plot({ label, axes, curves, marks = [], including = [], onPick }: Props) {
  const across = span(Array.from(curves[0]?.xs ?? []), 0);
  const up = span(
    [...curves.flatMap(({ ys }) => Array.from(ys)), ...marks.map(({ y }) => y), ...including],
    0.07,
  );
  const left = (x: number) => (100 * (x - across[0])) / (across[1] - across[0]);
  const top = (y: number) => (100 * (up[1] - y)) / (up[1] - up[0]);
  const line = (xs: ArrayLike<number>, ys: ArrayLike<number>) =>
    Array.from(xs, (x, i) => [left(x), top(ys[i] ?? Number.NaN)])
      .filter((point) => point.every((part) => Math.abs(part) < 1e9))
      .join(" ");
  const pick = (event: PointerEvent) => {
    if (!event.buttons) return;
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const share = Math.max(0, Math.min(1, (event.clientX - box.left) / box.width));
    onPick?.(across[0] + share * (across[1] - across[0]));
  };
  return (
    <div class="explain-plot">
      <Tex>{axes[1]}</Tex>
      <div role="img" aria-label={label} onPointerDown={pick} onPointerMove={pick}>
        {ticks(up).map((y) => (
          <small key={y} class="explain-plot-y" style={{ top: `${top(y)}%` }}>
            <span>{written(y)}</span>
          </small>
        ))}
        {ticks(across).map((x) => (
          <small key={x} class="explain-plot-x" style={{ left: `${left(x)}%` }}>
            {written(x)}
          </small>
        ))}
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          {marks.map(({ x, y, slope }, index) => {
            if (slope === undefined) return null;
            const ends = across.map((end) => y + slope * (end - x));
            const points = line(across, ends);
            return (
              <polyline key={index} class="explain-gradient explain-tangent" points={points} />
            );
          })}
          {curves.map(({ xs, ys, kind, dashed }, index) => (
            <polyline
              key={index}
              class={`explain-${kind}`}
              points={line(xs, ys)}
              stroke-dasharray={dashed ? "7 5" : undefined}
            />
          ))}
        </svg>
        {marks
          .filter(({ x, y }) => Number.isFinite(x + y))
          .map(({ x, y, hollow }, index) => (
            <i
              key={index}
              class={hollow ? "explain-hollow" : undefined}
              style={{ left: `${left(x)}%`, top: `${top(y)}%` }}
            />
          ))}
      </div>
      <p>
        {marks.map(
          ({ name, hollow }) =>
            name && (
              <span key={name}>
                <i class={hollow ? "explain-hollow" : undefined} /> {name}
              </span>
            ),
        )}
        <Tex>{axes[0]}</Tex>
      </p>
    </div>
  );
}
