import { useSignal } from "@preact/signals";
import { Chart } from "../../chart/Chart";
import { at } from "../../python/tensor";
import { count, percent } from "../../ui/format";
import { Picture } from "../../ui/Picture";
import { useFigure, useSlices } from "../asking";
import { labelled, type Props } from "../digit";
import { prose } from "../maths/prose";
import { Slider } from "../parts/controls";
import { Figure, Finding, Table } from "../parts/Figure";

const nameOf = (model: string) => (model === "mlp" ? "MLP" : "Reader");

export function Shifts({ digit }: Props) {
  const shift = useSignal(4);
  const answer = useFigure("explain.figures.shifts", labelled(digit, {}));
  const { value: trial, error } = useSlices("explain.sliced.trial", {});
  return (
    <Figure
      title="Why the reader beats the MLP"
      intro={prose`To the MLP, a stroke moved a few pixels falls on quite different weights, so it must
      learn each stroke again at each place. A filter learns it once. Move your digit sideways.`}
      answer={{
        ...answer,
        error: answer.error ?? error,
        busy: answer.busy || !(error || trial?.done),
      }}
    >
      {({ shifts, images, models }) => {
        const place = shifts.indexOf(shift.value);
        const entries = Object.entries(models);
        return (
          <>
            <div class="explain-split">
              <div class="explain-shifted">
                <Picture tensor={at(images, place)} label="The digit, moved" plain />
                <div class="stack">
                  <Slider
                    label="Pixels right"
                    value={shift.value}
                    range={[shifts[0] ?? 0, shifts.at(-1) ?? 0, 1]}
                    onInput={(value) => {
                      shift.value = value;
                    }}
                  />
                  <Finding>
                    {entries
                      .map(([model, { readings }]) => `${nameOf(model)} reads ${readings[place]}.`)
                      .join(" ")}
                  </Finding>
                </div>
                {trial && (
                  <Table
                    label="Accuracy on moved digits"
                    head={[
                      `${trial.digits} test digits`,
                      "Parameters",
                      ...trial.shifts.map((by) => (by ? `Moved ${by}` : "In place")),
                    ]}
                    rows={entries.map(([model, { parameters }]) => [
                      nameOf(model),
                      count(parameters),
                      ...trial.shifts.map((_, k) => {
                        const accuracy = trial.accuracies[model]?.[k];
                        return accuracy === undefined ? "…" : percent(accuracy, 1);
                      }),
                    ])}
                  />
                )}
              </div>
              <Chart
                title="Probability of the label"
                xLabel="pixels right"
                within={[0, 1]}
                format={percent}
                formatTick={percent}
                lines={entries.map(([model, { chances }]) => ({
                  label: nameOf(model),
                  x: shifts,
                  y: chances.data,
                }))}
              />
            </div>
            {prose`Sharing weights is not the whole story: the reader is also deeper, and what each was
            trained on matters too. For a fair match, train both kinds on the same data in
            [Train](#/train).`}
          </>
        );
      }}
    </Figure>
  );
}
