import "./figure.css";
import type { ComponentChildren } from "preact";
import type { Answer } from "../../python/useAnswer";
import { reader } from "../../python/worker";
import { Alert } from "../../ui/Alert";
import { number } from "../../ui/format";
import { type Role, Tex } from "../maths/Tex";

interface FigureProps<T> {
  title: string;
  /** What to know before looking. It is there while Python is still starting. */
  intro?: ComponentChildren;
  /** Beside the title. */
  controls?: ComponentChildren;
  answer: Answer<T>;
  children: (value: T) => ComponentChildren;
}

/** One titled card of a chapter, drawn from Python's answer. */
export function Figure<T>({ title, intro, controls, answer, children }: FigureProps<T>) {
  const { value, error, busy } = answer;
  const failed = reader.state.value === "failed";
  return (
    <section class="card explain-figure" aria-busy={busy || (value === undefined && !error)}>
      <header class="row spread">
        <h2>{title}</h2>
        {controls && <div class="row explain-controls">{controls}</div>}
      </header>
      {intro}
      <Alert>{!failed && error}</Alert>
      {value !== undefined
        ? children(value)
        : !error && (
            <p class="empty explain-waiting">
              {failed ? "This figure needs Python." : "Waiting for Python…"}
            </p>
          )}
    </section>
  );
}

interface TileProps {
  symbol?: string;
  name: ComponentChildren;
  kind?: Role;
  shape?: number[];
  /** Draws a box round it. */
  boxed?: boolean;
  children: ComponentChildren;
}

/** A picture under its symbol, name and shape, ruled in its symbol's colour. */
export function Tile({ symbol, name, kind, shape, boxed, children }: TileProps) {
  return (
    <figure class={`explain-tile ${kind ? `explain-${kind}` : ""}`} data-boxed={boxed || undefined}>
      <figcaption>
        {symbol && <Tex>{symbol}</Tex>} <span>{name}</span>
        {shape && <small data-testid="shape">{shape.join("×")}</small>}
      </figcaption>
      <div>{children}</div>
    </figure>
  );
}

/** An operator between tiles. */
export const Sign = ({ children }: { children: string }) => (
  <span class="explain-sign">{children}</span>
);

interface ValueProps {
  of: number;
  id?: string;
  kind?: Role;
  digits?: number;
}

/** A number, rounded for the eye, with all its digits in `data-value` and on hover. */
export function Value({ of, id, kind, digits = 4 }: ValueProps) {
  return (
    <span
      class={`explain-value ${kind ? `explain-${kind}` : ""}`}
      data-testid={id}
      data-value={of}
      title={String(of)}
    >
      {number(of, digits)}
    </span>
  );
}

/** Named results, side by side. */
export function Readings({ of }: { of: [name: ComponentChildren, value: ComponentChildren][] }) {
  return (
    <dl class="explain-readings">
      {of.map(([name, value], index) => (
        <div key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** What the figure now shows, in a sentence that screen readers announce. */
export const Finding = ({ children }: { children: ComponentChildren }) => (
  <p class="explain-finding" role="status">
    {children}
  </p>
);

interface TableProps {
  label: string;
  head: ComponentChildren[];
  /** Each row starts with its own heading. */
  rows: ComponentChildren[][];
  /** A row to pick out. */
  marked?: number;
}

export function Table({ label, head, rows, marked }: TableProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, so the keyboard must reach it
    <section class="explain-table" tabIndex={0} aria-label={label}>
      <table>
        <thead>
          <tr>
            {head.map((name, index) => (name ? <th key={index}>{name}</th> : <td key={index} />))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row} class={row === marked ? "explain-marked" : undefined}>
              <th scope="row">{name}</th>
              {cells.map((cell, index) => (
                <td key={index}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** A tensor's numbers as a plain list. */
export const list = ({ data }: { data: ArrayLike<number> }) => Array.from(data);
