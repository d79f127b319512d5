import { type Signal, useSignal } from "@preact/signals";
import type { LossView, Scored } from "../../python/api";
import { at } from "../../python/tensor";
import { fixed, number } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { useFigure, useFresh } from "../asking";
import { labelled, type Props } from "../digit";
import { prose, words } from "../maths/prose";
import { Formulas, factor, Numbers, num, tex } from "../maths/Tex";
import { Range, Slider } from "../parts/controls";
import { Figure, Finding, list, Readings, Table, Tile, Value } from "../parts/Figure";
import { Plot } from "../parts/Plot";
import { Grid } from "../parts/Sheet";
import { Source } from "../parts/Source";

type Edits = Signal<Record<string, number>>;

function drag(edits: Edits, place: number, value: number): void {
  edits.value = { ...edits.value, [place]: Math.round(value * 10) / 10 };
}

function Logits({ view, edits }: { view: LossView; edits: Edits }) {
  const { now, label, reach } = view;
  const chance = now.probabilities.data[label] ?? 0;
  return (
    <div class="explain-split explain-wide-left">
      <div class="explain-logits">
        <Table
          label="Logits and probabilities"
          head={["Class", words`Logit $\X_j$`, words`Power $e^{\X_j}$`, words`Probability $\p_j$`]}
          marked={label}
          rows={list(now.logits).map((logit, j) => [
            j === label ? words`${j} $= t$` : j,
            <div key="">
              <Range
                label={`Logit ${j}`}
                kind="output"
                value={edits.value[j] ?? logit}
                range={[-reach, reach, 0.1]}
                onInput={(value) => drag(edits, j, value)}
              />
              <span data-testid="logit" data-value={logit}>
                {fixed(logit)}
              </span>
            </div>,
            <Value key="" of={now.powers.data[j] ?? 0} digits={3} />,
            <div key="">
              <i style={{ scale: `${now.probabilities.data[j]} 1` }} />
              <span data-testid="probability" data-value={now.probabilities.data[j]}>
                {fixed(now.probabilities.data[j] ?? 0, 3)}
              </span>
            </div>,
          ])}
        />
      </div>
      <div class="stack">
        <Formulas of={[tex`\p_j = \frac{e^{\X_j}}{\sum_k e^{\X_k}}`, tex`\L = -\ln \p_t`]} />
        <Plot
          label={`Minus ln. At probability ${number(chance)} the loss is ${number(now.loss)}.`}
          axes={[tex`\p_t`, tex`\L`]}
          curves={[{ xs: view.chances.data, ys: view.surprises.data, kind: "loss" }]}
          marks={[{ x: chance, y: now.loss }]}
        />
        <Finding>
          The powers add up to <Value of={now.totals.data[0] ?? 0} />. The true class's share is{" "}
          <Value of={chance} kind="output" />, so the loss is{" "}
          <Value of={now.loss} id="loss" kind="loss" />.
        </Finding>
      </div>
    </div>
  );
}

function Fused({ view, lift }: { view: LossView; lift: Signal<number> }) {
  const { now, label, overflow } = view;
  // A small loss is the gap between two close numbers, so it takes more of their digits.
  const digits = Math.min(6 + Math.max(0, Math.floor(-Math.log10(now.loss))), 16);
  const total = num(now.totals.data[0] ?? 0, undefined, digits);
  const target = factor(now.logits.data[label] ?? 0, "output", digits);
  return (
    <div class="explain-split">
      <div class="stack">
        {prose`The logarithm undoes the exponential on top of the fraction, so softmax and loss fuse
        into one formula. It takes the logits, never the probabilities.`}
        <Formulas of={[tex`\L = \ln \bigl(\sum_k e^{\X_k}\bigr) - \X_t`]} />
        <Numbers>{tex`\L = \ln(${total}) - ${target} = ${num(now.loss, "loss")}`}</Numbers>
        <Source excerpts={view.source} />
      </div>
      <div class="stack explain-overflow">
        {prose`Adding the same number to every logit changes no probability. But a network's
        32-bit numbers *overflow* to ∞ past $e^{${number(overflow.limit)}}$, and ∞ ÷ ∞ is NaN, “not
        a number”. So pynn first takes each sample's largest logit away from all of its logits.`}
        <Slider
          label="Add to every logit"
          value={lift.value}
          range={[0, 120, 1]}
          onInput={(value) => {
            lift.value = value;
          }}
        />
        <Readings
          of={[
            ["The largest logit", <Value key="" of={overflow.logit} />],
            ["Its exponential", <Value key="" of={overflow.power} digits={3} />],
            [words`Its $\p$, as written`, <Value key="" of={overflow.naive} id="naive" />],
            [words`Its $\p$, by pynn`, <Value key="" of={overflow.safe} id="safe" />],
          ]}
        />
      </div>
    </div>
  );
}

function Rivals({ view, edits }: { view: LossView; edits: Edits }) {
  const x = view.now.logits.data[view.label] ?? 0;
  const rivals = [
    ["Cross-entropy", view.cross_entropy, tex`\L = -\ln \p_t`],
    ["Squared error", view.squared_error, tex`\E = \tfrac12 \sum_j (\T_j - \s_j)^2`],
  ] as const;
  return (
    <>
      <div class="explain-split">
        {rivals.map(([name, { losses, loss, slope }, formula]) => (
          <div key={name} class="stack">
            <Plot
              label={`${name} is ${number(loss)}, with slope ${number(slope)}.`}
              axes={[tex`\text{the true class's logit } \X_t`, formula]}
              curves={[{ xs: view.sweep.data, ys: losses, kind: "loss" }]}
              marks={[{ x, y: loss, slope }]}
              onPick={(value) => drag(edits, view.label, value)}
            />
            <Readings
              of={[
                [name, <Value key="" of={loss} kind="loss" />],
                ["Its slope", <Value key="" of={slope} kind="gradient" />],
              ]}
            />
          </div>
        ))}
      </div>
      <Slider
        label="The true class's logit"
        kind="output"
        value={edits.value[view.label] ?? x}
        range={[-view.reach, view.reach, 0.1]}
        onInput={(value) => drag(edits, view.label, value)}
      />
      {prose`Drag it far to the left, where the network is badly wrong. Cross-entropy keeps a slope
      near −1, which points the way back. Squared error goes flat, so it learns least just when it has
      most to learn.`}
    </>
  );
}

function Batch({ batch }: { batch: Scored }) {
  const tiles = [
    [tex`\X`, "logits", "output", batch.logits],
    [tex`\p`, "probabilities", "output", batch.probabilities],
    [tex`\T`, "targets", "input", batch.targets],
    [tex`\G`, "slopes", "gradient", batch.gradient],
  ] as const;
  const losses = batch.losses.map((loss) => num(loss, undefined, 6)).join(" + ");
  return (
    <>
      {prose`A batch has one row for each of its $B$ samples, and its loss is the mean of theirs.
      Differentiate the fused formula along one logit $\X_j$. The logarithm gives $e^{\X_j}$ over the
      sum, which is $\p_j$, and the last term gives $-\T_j$. So the slope $\G$ is the probability
      less the target, over $B$. The backward pass starts from it.`}
      <div class="explain-tiles">
        {tiles.map(([symbol, name, kind, tensor]) => (
          <Tile key={name} symbol={symbol} name={name} kind={kind} shape={tensor.shape}>
            <Grid
              tensor={tensor}
              label={name}
              columns={at(tensor, 0).data.length}
              format={(value) => fixed(value, Number.isInteger(value) ? 0 : 4)}
            />
          </Tile>
        ))}
      </div>
      <Formulas
        of={[
          tex`\L = \frac{${losses}}{${batch.losses.length}} = ${num(batch.loss, "loss", 6)}`,
          tex`\G = \frac{\p - \T}{B}`,
        ]}
      />
    </>
  );
}

export function Loss({ digit }: Props) {
  const edits: Edits = useFresh({}, [digit?.grey]);
  const lift = useSignal(0);
  const asked = labelled(digit, { edits: edits.value, lift: lift.value });
  const answer = useFigure("explain.figures.losses", asked);
  return (
    <>
      <Figure
        title="Softmax and cross-entropy"
        intro={prose`The last layer's outputs are the *logits* $\X$. *Softmax* $\p$ (sigma) makes
        them positive, and scales them to add up to 1; the largest stays the largest. The *loss* $\L$
        says how wrong that is. This one, *cross-entropy*, looks only at the true class $t$, and is 0
        when that is certain. Drag your digit's logits.`}
        controls={
          <button
            type="button"
            disabled={!Object.keys(edits.value).length}
            onClick={() => {
              edits.value = {};
            }}
          >
            <Icon name="reset" /> The network's own
          </button>
        }
        answer={answer}
      >
        {(view) => <Logits view={view} edits={edits} />}
      </Figure>
      <Figure title="Fused, and safe from overflow" answer={answer}>
        {(view) => <Fused view={view} lift={lift} />}
      </Figure>
      <Figure
        title="Squared error beside it"
        intro={prose`An older loss, the *squared error* $\E$, squashes each logit with a sigmoid, to
        $\s_j$, and adds up the squared misses. The *target* $\T_j$ is 1 for the true class, and 0 for the others.
        In those terms cross-entropy is $-\sum_j \T_j \ln \p_j$, where only the true class's term is left.`}
        answer={answer}
      >
        {(view) => <Rivals view={view} edits={edits} />}
      </Figure>
      <Figure title="A batch, to check by hand" answer={answer}>
        {({ example }) => <Batch batch={example} />}
      </Figure>
    </>
  );
}
