import { useState } from "preact/hooks";
import type { SheetTable, Worksheet } from "../python/api";
import { useAnswer } from "../python/useAnswer";
import { type Reply, reader } from "../python/worker";
import { Alert } from "../ui/Alert";
import { Icon } from "../ui/Icon";
import { Diagram } from "./Diagram";
import { keep, kept } from "./work";

/** What is in the cells: the student's answers, nothing, or the worked key. */
export type Face = "answers" | "blank" | "key";
type Mark = Reply<"lab.sheets.mark">[string];

const REMARKS: Record<Mark, string> = {
  right: "right",
  rough: "close: round to two decimals",
  sign: "the sign is wrong",
  wrong: "not right",
  unreadable: "not a number",
};

/** Answers are kept as a query string: `z:0:1=0.25&…`. */
const answersTo = (name: string) => Object.fromEntries(new URLSearchParams(kept.value[name]?.text));

interface CellsProps {
  table: SheetTable;
  answers: Record<string, string>;
  marks: Record<string, Mark>;
  onAnswer(cell: string, text: string): void;
}

function Cells({ table, answers, marks, onAnswer }: CellsProps) {
  // A half-typed answer is not called wrong.
  const [typing, setTyping] = useState("");
  const cells = table.values.flatMap((row, i) =>
    row.map((_, j) => {
      const id = `${table.name}:${i}:${j}`;
      const mark = id === typing && marks[id] !== "right" ? undefined : marks[id];
      return { id, mark, place: `row ${i + 1}, column ${j + 1}` };
    }),
  );
  return (
    <>
      <div class="sheet-grid" style={{ "--columns": table.values[0]?.length }}>
        {cells.map(({ id, mark, place }) => (
          <label key={id} data-mark={mark}>
            <input
              aria-label={`${table.name}, ${place}${mark ? `: ${REMARKS[mark]}` : ""}`}
              aria-invalid={mark && mark !== "right"}
              data-cell={id}
              autocomplete="off"
              maxLength={30}
              value={answers[id] ?? ""}
              onInput={({ currentTarget }) => {
                setTyping(id);
                onAnswer(id, currentTarget.value);
              }}
              onBlur={() => setTyping("")}
              onKeyDown={({ key }) => key === "Enter" && setTyping("")}
            />
            {mark && <Icon name={mark === "right" ? "check" : "close"} />}
          </label>
        ))}
      </div>
      <div class="sheet-remarks" aria-live="polite">
        {cells.map(
          ({ id, mark, place }) =>
            mark &&
            mark !== "right" && (
              <p key={id} class={mark === "wrong" ? "visually-hidden" : undefined}>
                {cells.length > 1 ? place : table.name}: {REMARKS[mark]}
              </p>
            ),
        )}
      </div>
    </>
  );
}

function Values({ table, blank }: { table: SheetTable; blank?: boolean }) {
  return (
    <table class="sheet-values" aria-label={table.name}>
      <tbody>
        {table.values.map((row, i) => (
          <tr key={i}>
            {row.map((value, j) => (
              <td key={j}>{!blank && value}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Working({ table }: { table: SheetTable }) {
  return (
    <ul class="sheet-working">
      {table.working.flatMap((row, i) =>
        row.map((sum, j) => (
          <li key={`${i}:${j}`}>
            {sum} = <b>{table.values[i]?.[j]}</b>
          </li>
        )),
      )}
    </ul>
  );
}

export function Sheet({ sheet, query, face }: { sheet: Worksheet; query: string; face: Face }) {
  const { choice, layers, samples, rate, given, parts } = sheet;
  const name = `worksheet ${choice.seed} ${choice.size} ${choice.loss}`;
  const answers = answersTo(name);
  const { value, error } = useAnswer(
    async () => ({
      query,
      answers,
      marks: await reader.call("lab.sheets.mark", { query, filled: answers }),
    }),
    [query, kept.value[name]?.text, reader.generation.value],
  );
  const current = Object.entries(value?.query === query ? value.marks : {}).filter(
    ([cell]) => value?.answers[cell] === answers[cell],
  );
  const right = current.filter(([, mark]) => mark === "right").length;
  const total = parts.flatMap(({ tables }) => tables.flatMap(({ values }) => values.flat())).length;
  const onAnswer = (cell: string, text: string) =>
    keep(name, String(new URLSearchParams({ ...answersTo(name), [cell]: text })));

  return (
    <article class="card sheet" data-testid="worksheet" data-face={face}>
      <header>
        <div class="stack">
          <h2>One training step by hand{face === "key" && ": answer key"}</h2>
          <p class="note">
            Seed {choice.seed} · {choice.size} · {choice.loss.replace("squared-", "squared ")}
          </p>
          <p>
            The network is dense, ReLU, dense, and gets {samples > 1 ? "two samples" : "one sample"}
            . A sample is a row, a neuron's weights are a column, · is the matrix product, and ᵀ
            swaps rows and columns. T has a 1 at the true class. G is <span>∂L/∂y</span>, dW1 is{" "}
            <span>∂L/∂W1</span>, and so on. The learning rate is <b>η = {rate}</b>. Give fractions,
            or at least two decimals.
          </p>
          {face !== "key" && <p class="sheet-name">Name</p>}
        </div>
        <Diagram layers={layers} />
      </header>
      <section class="sheet-facts">
        <h3>Given</h3>
        {face === "answers" && (
          <p class="sheet-score" role="status" data-testid="score">
            {right} of {total} right
            <progress value={right} max={total} aria-hidden="true" />
          </p>
        )}
        <div class="sheet-tables sheet-given">
          {given.map((table) => (
            <div key={table.name}>
              <h4>
                {table.name} <span>{table.formula}</span>
              </h4>
              <Values table={table} />
            </div>
          ))}
        </div>
      </section>
      {parts.map(({ title, tables }, index) => (
        <section key={title}>
          <h3>
            {index + 1}. {title}
          </h3>
          <div class="sheet-tables">
            {tables.map((table) => (
              <div key={table.name}>
                <h4>
                  {table.name} <span>= {table.formula}</span>
                </h4>
                {face === "answers" ? (
                  <Cells {...{ table, answers, onAnswer }} marks={Object.fromEntries(current)} />
                ) : (
                  <Values table={table} blank={face === "blank"} />
                )}
                {face === "key" && <Working table={table} />}
              </div>
            ))}
          </div>
        </section>
      ))}
      <Alert>{error}</Alert>
      <p role="status">
        {face === "answers" && right === total && <b>Every cell is right. </b>}
        {(face === "key" || (face === "answers" && right === total)) &&
          `With the new weights the loss is down to ${sheet.loss_after}.`}
      </p>
    </article>
  );
}
