// The part of a chart that uPlot draws: axes, grid and lines.

import uPlot from "uplot";
import { count, number } from "../ui/format";
import { colour } from "../ui/theme";
import { type Line, look, nearest } from "./lines";

export interface Axes {
  /** Where the x axis ends, so that it stands still while the lines grow. */
  xMax?: number;
  /** Bounds that the y axis never passes, such as [0, 1] for a share. */
  within?: [number, number];
  log?: boolean;
  /** Lets a steep start run off the chart, so that the y axis has room for what comes after. */
  zoom?: boolean;
  /** How a mark on the y axis is written. */
  formatTick?: (value: number) => string;
}

/** Short, and without trailing zeros. */
export const tick = (value: number) =>
  Math.abs(value) >= 1000 && Math.abs(value) < 1e6
    ? count(value)
    : number(value, 4)
        .replace(/(\.\d*?)0+(?=e|$)/, "$1")
        .replace(/\.(?=e|$)/, "");

/** The lines on one shared x axis, as uPlot wants them. What cannot be drawn is left out. */
export function aligned(lines: Line[], log = false): uPlot.AlignedData {
  const drawable = (y: number) => (Number.isFinite(y) && (!log || y > 0) ? y : null);
  const tables = lines.map(({ x, y }) => [Array.from(x), Array.from(y, drawable)]);
  return tables.length ? uPlot.join(tables as uPlot.AlignedData[]) : [[]];
}

/** The share of the x axis that `zoom` leaves out of account. */
const START = 0.04;

function yRange(
  { log, within, zoom }: Axes,
  [xs, ...lines]: uPlot.AlignedData,
): uPlot.Range.MinMax {
  const first = zoom && xs.length > 1 / START ? nearest(xs, START * (xs[xs.length - 1] ?? 0)) : 0;
  const values = lines.flatMap((ys) => Array.from(ys).slice(first)).filter((y) => y != null);
  if (!values.length) return log ? [0.01, 1] : (within ?? [0, 1]);
  const [min, max] = [
    values.reduce((a, b) => Math.min(a, b)),
    values.reduce((a, b) => Math.max(a, b)),
  ];
  if (log) return [min / 1.25, max * 1.25];
  const margin = Math.max(max - min, Math.abs(max) / 20) * 0.06 || 1;
  const [low, high] = within ?? [min < 0 ? -Infinity : 0, Infinity];
  return [Math.max(min - margin, low), Math.min(max + margin, high)];
}

/** Round marks for a log axis: the finest set of them that stays within six or so. */
function logSplits(min: number, max: number): number[] {
  const [first, last] = [Math.floor(Math.log10(min)), Math.ceil(Math.log10(max))];
  const powers = Array.from({ length: last - first + 1 }, (_, i) => 10 ** (first + i));
  const choices = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((multiples) =>
    powers.flatMap((p) => multiples.map((m) => m * p)).filter((v) => v >= min && v <= max),
  );
  const marks = choices.find((choice) => choice.length <= 6) ?? choices.at(-1) ?? [];
  return marks.filter((_, i) => i % Math.ceil(marks.length / 6) === 0);
}

/** `axes` is asked afresh at each redraw; the lines' number and looks, and `log`, are fixed. */
export function createPlot(
  host: HTMLElement,
  lines: Line[],
  axes: () => Axes,
  onPoint: (x: number | null) => void,
): uPlot {
  const { fontFamily, fontSize } = getComputedStyle(host);
  const em = Number.parseFloat(fontSize) || 12;
  const font = `${Math.round(em)}px ${fontFamily}`;
  const axis = { font, stroke: colour("muted"), ticks: { show: false }, gap: 4 };
  const grid = { stroke: colour("line"), width: 1 };
  const { log } = axes();
  const options: uPlot.Options = {
    width: host.clientWidth,
    height: host.clientHeight,
    padding: [em * 0.7, em * 1.4, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    hooks: { setCursor: [(plot) => onPoint(plot.data[0][plot.cursor.idx ?? -1] ?? null)] },
    scales: {
      x: {
        time: false,
        range: ({ data: [xs] }) => {
          const start = Math.min(xs[0] ?? 0, 0);
          return [start, Math.max(xs[xs.length - 1] ?? 0, axes().xMax ?? 0) || start + 1];
        },
      },
      y: { distr: log ? 3 : 1, range: ({ data }) => yRange(axes(), data) },
    },
    axes: [
      {
        ...axis,
        grid: { show: false },
        border: { show: true, stroke: colour("line-strong"), width: 1 },
        size: em * 1.7,
        space: em * 5,
        values: ({ data: [xs] }, marks) => {
          const counted = Array.from(xs).every(Number.isInteger);
          return marks.map((mark) => (counted && !Number.isInteger(mark) ? "" : tick(mark)));
        },
      },
      {
        ...axis,
        grid,
        size: em * 4,
        space: em * 2,
        values: (_, marks) => marks.map((mark) => (axes().formatTick ?? tick)(mark)),
        filter: (_, marks) => marks,
        ...(log && { splits: (_, __, min, max) => logSplits(min, max) }),
      },
    ],
    series: [
      {},
      ...lines.map((line, index): uPlot.Series => {
        const { token, dash } = look(line.style ?? index);
        const stroke = colour(token);
        const isShort = (plot: uPlot) =>
          Array.from(plot.data[index + 1] ?? []).filter((y) => y != null).length <= 12;
        return {
          stroke,
          width: em / 6.5,
          dash: dash.map((length) => (length * devicePixelRatio * em) / 12),
          spanGaps: true,
          points: { show: isShort, size: em / 2.2, fill: stroke },
        };
      }),
    ],
  };
  return new uPlot(options, aligned(lines, log), host);
}
