import { useSignal } from "@preact/signals";
import { at } from "../../python/tensor";
import { count, percent } from "../../ui/format";
import { Picture } from "../../ui/Picture";
import { useFigure, useSlices } from "../asking";
import { labelled, type Props } from "../digit";
import { prose } from "../maths/prose";
import { tex } from "../maths/Tex";
import { Slider } from "../parts/controls";
import { Figure, Finding, Table } from "../parts/Figure";
import { Plot } from "../parts/Plot";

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
              <Plot
                label={`The probability of the label against the shift. Here: ${entries.map(([model, { chances }]) => `${nameOf(model)} ${percent(chances.data[place] ?? 0)}`).join(", ")}.`}
                axes={[tex`\text{pixels right}`, tex`\p_t \text{, the probability of the label}`]}
                curves={entries.map(([model, { chances }]) => ({
                  xs: shifts,
                  ys: chances.data,
                  kind: "output",
                  dashed: model === "mlp",
                }))}
                marks={entries.map(([model, { chances }]) => ({
                  x: shift.value,
                  y: chances.data[place] ?? 0,
                  hollow: model === "mlp",
                  name: nameOf(model),
                }))}
                including={[0, 1]}
                onPick={(x) => {
                  shift.value = Math.round(x);
                }}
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
