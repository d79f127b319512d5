import "./update.css";
import type { ComponentChildren } from "preact";
import type { Move, Place, Setting, WeightStep } from "../../python/api";
import { useAnswer } from "../../python/useAnswer";
import { reader } from "../../python/worker";
import { number, percent } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { useFresh } from "../asking";
import type { Props } from "../digit";
import { prose, words } from "../maths/prose";
import { Formulas, Tex, tex, Worked } from "../maths/Tex";
import { Ladder, RATES } from "../parts/controls";
import { Figure, Finding, list, Readings, Value } from "../parts/Figure";
import { Plot } from "../parts/Plot";
import { rate, useSubject } from "../subject";
import { Ball } from "./Ball";
import { WeightPicker } from "./WeightPicker";

/** Below this loss, a step is too small to see. */
const SURE = 1e-3;
/** Below this loss, σ − 1 has few true digits left. */
const ROUNDING = 1e-12;

function Term({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <div>
      <Tex>{name}</Tex>
      {children}
    </div>
  );
}

function Arithmetic({ step }: { step: WeightStep }) {
  return (
    <div class="stack">
      <h3>Its gradient, by the chain rule</h3>
      {step.factors.length ? (
        <div class="explain-equation">
          {step.factors.flatMap(({ symbol, value }, k) => [
            k > 0 && "×",
            <Term key={symbol} name={symbol}>
              <Value of={value} id="factor" />
            </Term>,
          ])}
          =
          <Term name="\grad{w}">
            <Value of={step.gradient} kind="gradient" />
          </Term>
        </div>
      ) : (
        <Worked working={step.working} />
      )}
      <Readings
        of={[
          [
            "Backpropagation",
            <Value key="" of={step.gradient} id="gradient" kind="gradient" digits={7} />,
          ],
          [
            "Measured by nudging",
            <Value key="" of={step.numeric} id="gradient-numeric" digits={7} />,
          ],
        ]}
      />
      <h3>The step</h3>
      <div class="explain-equation">
        <Term name="\w">
          <Value of={step.before} id="weight-before" kind="weight" digits={5} />
        </Term>
        −
        <Term name="\eta">
          <Value of={step.rate} id="learning-rate" digits={1} />
        </Term>
        ×
        <Term name="\grad{w}">
          <Value of={step.gradient} kind="gradient" digits={5} />
        </Term>
        =
        <Term name="\w^\text{new}">
          <Value of={step.after} id="weight-after" kind="weight" digits={5} />
        </Term>
      </div>
    </div>
  );
}

interface OutcomeProps {
  step: WeightStep;
  setting: Setting;
  steps: number;
  onRelabel: (index: number) => void;
}

function Outcome({ step, setting: { classes, label }, steps, onRelabel }: OutcomeProps) {
  const { loss_before: before, loss_after: after } = step;
  if (!Number.isFinite(before)) return <Finding>The numbers have overflowed. Reset them.</Finding>;
  const chances = list(step.probabilities);
  const others = chances.with(label, -1);
  const rival = others.indexOf(Math.max(...others));
  return (
    <Finding>
      {steps ? `After ${steps} ${steps > 1 ? "steps" : "step"}, the` : "The"} network gives “
      {classes[label]}” {percent(chances[label] ?? 0, 1)}. This step moves the weight by{" "}
      <Value of={step.after - step.before} kind="weight" digits={3} />, and the loss from{" "}
      <Value of={before} id="loss-before" kind="loss" /> to{" "}
      <Value of={after} id="loss-after" kind="loss" />. If every weight took its own, the loss would
      be <Value of={step.loss_after_all} id="loss-after-all" kind="loss" />.
      {after > before * (1 + ROUNDING) && " The step overshoots: lower the rate."}
      {before < SURE && (
        <>
          {" "}
          {before < ROUNDING && "Slopes this small are blurred by the computer's rounding. "}A
          sample that is read this surely has little to teach.{" "}
          <button type="button" onClick={() => onRelabel(rival)}>
            Pretend it is “{classes[rival]}”
          </button>
        </>
      )}
    </Finding>
  );
}

export function Update({ digit }: Props) {
  const { id, asking, identity, inputs, controls, relabel, notice } = useSubject(digit);
  const moves = useFresh<Move[]>([], identity);
  const chosen = useFresh<Place | null>(null, [id]);
  const place = chosen.value ?? moves.value.at(-1)?.place ?? null;
  const answer = useAnswer(
    asking((subject) =>
      reader.call("explain.passes.weight", {
        subject,
        moves: moves.value,
        place,
        rate: rate.value,
      }),
    ),
    [...inputs, moves.value, place, rate.value],
  );
  return (
    <>
      <Figure
        title="Gradient descent"
        controls={controls(answer.value?.[0])}
        intro={
          <>
            {prose`A weight's gradient points uphill, so the weight $\w$ steps the other way. The
            *learning rate* $\eta$ (eta) sets how far. This is the weight with the largest gradient,
            until you choose another. Steps change a copy, never the model.`}
            {notice}
          </>
        }
        answer={answer}
      >
        {([setting, step]) => {
          const take = (place: Place | null) => {
            moves.value = [...moves.value, { place, label: setting.label, rate: rate.value }];
          };
          return (
            <>
              <div class="explain-update">
                <Arithmetic step={step} />
                <Plot
                  label={`The loss along this weight. It is ${number(step.loss_before)} now, with slope ${number(step.gradient)}.`}
                  axes={[tex`\w`, tex`\L \text{ along this weight, and its tangent}`]}
                  curves={[{ xs: step.weights.data, ys: step.losses.data, kind: "loss" }]}
                  marks={[
                    { x: step.before, y: step.loss_before, slope: step.gradient, name: "now" },
                    { x: step.after, y: step.loss_after, hollow: true, name: "after the step" },
                  ]}
                />
                <WeightPicker step={step} place={chosen} />
                <div class="row explain-stepping">
                  <Ladder label="Learning rate" rungs={RATES} chosen={rate} />
                  <button
                    type="button"
                    class="primary"
                    onClick={() => take({ array: step.array, index: step.index })}
                  >
                    <Icon name="step" /> Step this weight
                  </button>
                  <button type="button" onClick={() => take(null)}>
                    Step all
                  </button>
                  <button
                    type="button"
                    onClick={() => {
                      moves.value = [];
                      chosen.value = null;
                    }}
                  >
                    <Icon name="reset" /> Reset
                  </button>
                </div>
              </div>
              <Outcome
                step={step}
                setting={setting}
                steps={moves.value.length}
                onRelabel={(index) => relabel(setting, index)}
              />
              <div class="explain-split">
                {step.factors.length ? (
                  <ul class="explain-key">
                    {step.factors.map(({ symbol, meaning }) => (
                      <li key={symbol}>{words`$${symbol}$ is ${meaning}.`}</li>
                    ))}
                  </ul>
                ) : (
                  prose`This parameter is used at many places, so its gradient adds up one chain of
                  factors for each.`
                )}
                <div class="stack">
                  {prose`The check needs no calculus. Nudge the weight up and down by
                  $h = ${step.nudge}$, run the network twice, and divide the rise by the
                  run: a *finite difference*. Two passes for every weight is far too slow to train by.`}
                  <Formulas of={[tex`\grad{w} \approx \frac{\L(\w + h) - \L(\w - h)}{2h}`]} />
                </div>
              </div>
            </>
          );
        }}
      </Figure>
      <Ball digit={digit} />
    </>
  );
}
