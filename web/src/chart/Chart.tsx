import "uplot/dist/uPlot.min.css";
import "./chart.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Scroller } from "../ui/Scroller";
import { dark } from "../ui/theme";
import { allX, type Line, look, nearest, valueAt } from "./lines";
import { type Axes, aligned, createPlot, tick } from "./plot";
import { downloadPng } from "./png";

export type { Line };

interface Props extends Axes {
  title: string;
  lines: Line[];
  xLabel: string;
  /** How a value is written, in the key and the table. */
  format?: (value: number) => string;
  /** Shown over the plot while there is nothing to draw. */
  empty?: string;
  /** More controls, beside the chart's own. */
  children?: ComponentChildren;
}

const TABLE_ROWS = 25;

const pageTextSize = () => Math.round(Number.parseFloat(getComputedStyle(document.body).fontSize));

/** A short piece of line in this style, to stand beside its name. */
export function Swatch({ style }: { style: number }) {
  const { token, dash } = look(style);
  return (
    <svg class="chart-swatch" viewBox="0 0 24 4" aria-hidden="true">
      <path d="M0 2h24" stroke={`var(--${token})`} stroke-dasharray={dash.join(" ")} />
    </svg>
  );
}

/** The chart in words: its lines at evenly spread places. */
function Table({ title, lines, xLabel, format = number }: Props) {
  const xs = allX(lines);
  const every = Math.ceil(xs.length / TABLE_ROWS);
  return (
    <Scroller class="chart-table" label={`${title}, as a table`}>
      <table>
        <thead>
          <tr>
            {[xLabel, ...lines.map(({ label }) => label)].map((heading, index) => (
              <th key={index}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {xs
            .filter((_, i) => (xs.length - 1 - i) % every === 0)
            .map((x) => (
              <tr key={x}>
                <th scope="row">{tick(x)}</th>
                {lines.map((line, index) => {
                  const value = valueAt(line, x);
                  return <td key={index}>{value === undefined ? "" : format(value)}</td>;
                })}
              </tr>
            ))}
        </tbody>
      </table>
    </Scroller>
  );
}

/**
 * Lines against a shared x axis. The key shows each line's latest value, or its value wherever the
 * pointer or the arrow keys are. `--chart-height` in CSS sets its least height.
 */
export function Chart(props: Props) {
  const { title, lines, xLabel, xMax, log, empty, format = number } = props;
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const latest = useRef(props);
  latest.current = props;
  const [pointed, setPointed] = useState<number | null>(null);
  const [asTable, setAsTable] = useState(false);
  /** The plot's own text is sized when it is made, so it is made again if the page's grows. */
  const [textSize, setTextSize] = useState(pageTextSize);
  const styles = lines.map((line, index) => line.style ?? index);
  const blank = lines.every(({ x }) => !x.length);

  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    const made = createPlot(element, lines, () => latest.current, setPointed);
    plot.current = made;
    const sizes = new ResizeObserver(() => {
      setTextSize(pageTextSize());
      const { clientWidth: width, clientHeight: height } = element;
      if (width && (width !== made.width || height !== made.height))
        made.setSize({ width, height });
    });
    sizes.observe(element);
    return () => {
      sizes.disconnect();
      made.destroy();
    };
  }, [styles.join(), log, dark.value, textSize]);

  useLayoutEffect(() => plot.current?.setData(aligned(lines, log)), [lines, xMax]);

  const pointAt = (x: number | undefined) =>
    plot.current?.setCursor({
      left: x === undefined ? -10 : plot.current.valToPos(x, "x"),
      top: 1,
    });
  const onKeyDown = (event: KeyboardEvent) => {
    const xs = allX(lines);
    const from = pointed === null ? xs.length : nearest(xs, pointed);
    const stride = Math.ceil(xs.length / 50);
    const moves = { ArrowLeft: from - stride, ArrowRight: from + stride, Home: 0, End: xs.length };
    const to = moves[event.key as keyof typeof moves];
    if (to === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    pointAt(xs[Math.max(0, Math.min(xs.length - 1, to))]);
  };
  const values = lines.map((line) => {
    const value = valueAt(line, pointed);
    return value === undefined ? "–" : format(value);
  });
  const place = pointed === null ? "" : `${xLabel} ${tick(pointed)}`;
  const reading = lines.map(({ label }, index) => `${label} ${values[index]}`).join(", ");

  return (
    <figure class="chart">
      <figcaption>
        <strong>{title}</strong>
        <span class="note">{place ? `at ${place}` : `by ${xLabel}`}</span>
        {props.children}
        <button
          type="button"
          class="quiet"
          aria-label={`Table of ${title}`}
          aria-pressed={asTable}
          disabled={blank && !asTable}
          onClick={() => setAsTable(!asTable)}
        >
          Table
        </button>
        <button
          type="button"
          class="quiet"
          aria-label={`PNG of ${title}`}
          disabled={blank}
          onClick={() =>
            plot.current && downloadPng(plot.current.ctx.canvas, `${title} by ${xLabel}`, lines)
          }
        >
          <Icon name="download" />
          PNG
        </button>
      </figcaption>
      <div class="chart-body">
        <div
          ref={host}
          class="chart-plot"
          role="slider"
          tabIndex={0}
          inert={asTable}
          aria-label={`${title} by ${xLabel}`}
          aria-valuenow={pointed ?? 0}
          aria-valuetext={blank ? "Nothing yet" : `${place || "Latest"}: ${reading}`}
          onKeyDown={onKeyDown}
          onBlur={() => pointAt(undefined)}
        />
        {blank && empty && <p class="chart-empty note">{empty}</p>}
        {asTable && <Table {...props} />}
      </div>
      <ul class="chart-key">
        {lines.map(({ label }, index) => (
          <li key={index}>
            <Swatch style={styles[index] ?? 0} />
            <span>{label}</span>
            <b>{values[index]}</b>
          </li>
        ))}
      </ul>
    </figure>
  );
}
