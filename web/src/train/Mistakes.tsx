import { useState } from "preact/hooks";
import type { Tensor, TestSample } from "../python/api";
import { extent } from "../python/tensor";
import { trainer } from "../python/worker";
import { ARROWS } from "../ui/focus";
import { chance, count, number } from "../ui/format";
import { type Cell, Picture } from "../ui/Picture";
import { useLook } from "./looking";
import { design } from "./state";

/** With more classes than this the matrix is a picture and not a table. */
const MAX_TABLE = 12;

interface MatrixProps {
  counts: Tensor;
  classes: string[];
  selected: Cell | null;
  onSelect: (cell: Cell) => void;
}

function Confusion({ counts, classes, selected, onSelect }: MatrixProps) {
  const n = classes.length;
  const describe = ({ row, column }: Cell, amount: number) =>
    `${classes[row]} read as ${classes[column]}: ${amount}`;
  const wrong = extent({ ...counts, data: counts.data.map((v, i) => (i % (n + 1) ? v : 0)) }) || 1;
  if (n > MAX_TABLE) {
    const props = { tensor: counts, limit: wrong, selected, onSelect, describe };
    return <Picture class="train-matrix" label="Confusion matrix" {...props} />;
  }
  // The whole matrix is one tab stop, and the arrow keys move within it.
  const onKeyDown = (event: KeyboardEvent, { row, column }: Cell) => {
    const [down, across] = ARROWS[event.key] ?? [];
    if (down === undefined || across === undefined) return;
    event.preventDefault();
    const buttons = (event.currentTarget as Element).closest("tbody")?.querySelectorAll("button");
    buttons?.[((row + down + n) % n) * n + ((column + across + n) % n)]?.focus();
  };
  const cell = (row: number, column: number) => {
    const amount = counts.data[row * n + column] ?? 0;
    const strength = row === column ? 0 : Math.sqrt(amount / wrong);
    return (
      <td key={column}>
        <button
          type="button"
          class={row === column ? "right" : amount ? "" : "none"}
          style={{ "--strength": `${Math.round(45 * strength)}%` }}
          tabIndex={row === (selected?.row ?? 0) && column === (selected?.column ?? 0) ? 0 : -1}
          aria-label={describe({ row, column }, amount)}
          aria-pressed={row === selected?.row && column === selected.column}
          onClick={() => onSelect({ row, column })}
          onKeyDown={(event) => onKeyDown(event, { row, column })}
        >
          {amount < 10_000 ? amount : `${Math.round(amount / 1000)}k`}
        </button>
      </td>
    );
  };
  return (
    <table class={`train-confusion ${classes.some((name) => name.length > 2) ? "named" : ""}`}>
      <caption class="note">True class down, prediction across</caption>
      <thead>
        <tr>
          <td />
          {classes.map((name, index) => (
            <th key={index} scope="col" title={name}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {classes.map((name, row) => (
          <tr key={row}>
            <th scope="row" title={name}>
              {name}
            </th>
            {classes.map((_, column) => cell(row, column))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Sample({ sample, classes }: { sample: TestSample; classes: string[] }) {
  const { values, row, confidence } = sample;
  const [label, prediction] = [classes[sample.label], classes[sample.prediction]];
  const story = `Test sample ${row + 1}: ${label} read as ${prediction}, ${chance(confidence)} sure`;
  const features = Array.from(values.data.subarray(0, 6), (value) => number(value));
  return (
    <li title={story} class={values.shape.length > 1 ? "" : "features"}>
      {values.shape.length > 1 ? (
        <Picture tensor={values} label={story} plain />
      ) : (
        <code>{`${features.join(", ")}${values.data.length > 6 ? ", …" : ""}`}</code>
      )}
      <span>
        {label}→<b>{prediction}</b>
      </span>
      <span>{chance(confidence)}</span>
    </li>
  );
}

/** The confusion matrix, and the samples behind any cell of it. */
export function Mistakes() {
  const [chosen, choose] = useState<Cell | null>(null);
  const classes = design.value?.classes ?? [];
  const selected = chosen && Math.max(chosen.row, chosen.column) < classes.length ? chosen : null;
  const cell: [number, number] | null = selected && [selected.row, selected.column];
  const { value } = useLook(
    (run) => trainer.call("train.watch.mistakes", { run, cell }),
    [selected],
  );
  if (value?.confusion.shape[0] !== classes.length) {
    return <p class="empty">The test samples that the network gets wrong appear here.</p>;
  }
  const toggle = (next: Cell) =>
    choose(next.row === selected?.row && next.column === selected.column ? null : next);
  return (
    <div class="train-mistakes">
      <Confusion counts={value.confusion} classes={classes} selected={selected} onSelect={toggle} />
      <div class="stack">
        <div class="row spread">
          <h3>{cell ? `${classes[cell[0]]} read as ${classes[cell[1]]}` : "Worst mistakes"}</h3>
          <span class="note">
            {count(value.matching)} of {count(value.tested)}
          </span>
        </div>
        <ul class="train-samples note">
          {value.samples.map((sample, index) => (
            <Sample key={index} sample={sample} classes={classes} />
          ))}
        </ul>
        <p class="note">
          {cell
            ? "Choose the cell again for the worst mistakes."
            : "Choose a cell to see its samples."}
        </p>
      </div>
    </div>
  );
}
