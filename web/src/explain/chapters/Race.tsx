import { useSignal } from "@preact/signals";
import { Chart } from "../../chart/Chart";
import { percent } from "../../ui/format";
import { useFigure, useSlices } from "../asking";
import { labelled, type Props } from "../digit";
import { prose, words } from "../maths/prose";
import { Formulas, tex } from "../maths/Tex";
import { Ladder } from "../parts/controls";
import { Figure, Table, Value } from "../parts/Figure";

const RULES: Record<string, { name: string; step: string }> = {
  sgd: { name: "SGD", step: tex`\eta \, \role{gradient}{g}` },
  multiplicative: { name: "Times\u00a0w", step: tex`\eta \, \w \, \role{gradient}{g}` },
  "multiplicative-abs": { name: "Times\u00a0|w|", step: tex`\eta \, |\w| \, \role{gradient}{g}` },
};
const nameOf = (rule: string) => RULES[rule]?.name ?? rule;

export function Race({ digit }: Props) {
  const rate = useSignal(0.1);
  const race = useSlices("explain.sliced.race", { rate: rate.value });
  const moved = useFigure("explain.figures.rule_moves", labelled(digit, { rate: rate.value }));
  return (
    <>
      <Figure
        title="A race of three update rules"
        intro={
          <>
            {prose`Write $\role{gradient}{g}$ for a weight's gradient, and $\leftarrow$ for “becomes”.
            One version of the update multiplies the step by the weight itself. Its repair uses $|\w|$,
            the weight without its sign. Both are experiments, and neither is gradient descent.`}
            <Formulas
              of={Object.values(RULES).map(
                ({ name, step }) => tex`\text{${name}: } \w \leftarrow \w - ${step}`,
              )}
            />
          </>
        }
        controls={
          <Ladder
            label="Learning rate"
            rungs={[0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]}
            chosen={rate}
          />
        }
        answer={{ ...race, busy: race.busy || race.value?.done === false }}
      >
        {({ runners, net, trained_on, tested_on, total_steps }) => (
          <div class="explain-split">
            <Chart
              title="Test accuracy"
              xLabel="step"
              xMax={total_steps}
              within={[0, 1]}
              format={percent}
              formatTick={percent}
              lines={runners.map(({ rule, steps, accuracies }) => ({
                label: nameOf(rule),
                x: steps,
                y: accuracies,
              }))}
            />
            <div class="stack">
              <Table
                label="How each rule did"
                head={["Rule", "Accuracy", "Signs changed", "Biases still 0"]}
                rows={runners.map(({ rule, accuracies, flipped, stuck, diverged }) => [
                  nameOf(rule),
                  <span key="" data-testid={`race-${rule}`} data-value={accuracies.at(-1)}>
                    {percent(accuracies.at(-1) ?? 0)} {diverged && "(blew up)"}
                  </span>,
                  percent(flipped),
                  percent(stuck),
                ])}
              />
              <p class="note">
                Each trains <code>{net}</code> from the same first weights, on the same {trained_on}{" "}
                digits, and is tested on {tested_on} others. The last two columns count the last
                layer.
              </p>
            </div>
          </div>
        )}
      </Figure>
      <Figure
        title="Why it fails"
        intro={prose`Here is how each rule would move two of the MLP's weights, for your digit, and the
        first of them again if it were 0. Downhill means against the gradient.`}
        answer={moved}
      >
        {(rows) => (
          <>
            <Table
              label="What each rule does to a weight"
              head={["", ...rows.map(({ kind }) => kind)]}
              rows={[
                [
                  words`Weight $\w$`,
                  ...rows.map(({ weight }, k) => (
                    <Value key={k} of={weight} kind="weight" digits={3} />
                  )),
                ],
                [
                  words`Gradient $\role{gradient}{g}$`,
                  ...rows.map(({ gradient }, k) => (
                    <Value key={k} of={gradient} kind="gradient" digits={3} />
                  )),
                ],
                ...Object.keys(RULES).map((rule) => [
                  nameOf(rule),
                  ...rows.map(({ moves, downhill }, k) => (
                    <span key={k}>
                      <Value of={moves[rule] ?? 0} digits={3} />{" "}
                      <b class={downhill[rule] ? "explain-good" : "explain-bad"}>
                        {downhill[rule] ? "downhill" : moves[rule] ? "uphill" : "stuck"}
                      </b>
                    </span>
                  )),
                ]),
              ]}
            />
            {prose`A negative weight turns the step round, so about half the network climbs. A weight of 0
            never moves, and every bias starts there. With $|\w|$ each step does go downhill, but it
            shrinks as the weight nears 0, so a weight that began with the wrong sign keeps it.`}
          </>
        )}
      </Figure>
    </>
  );
}
