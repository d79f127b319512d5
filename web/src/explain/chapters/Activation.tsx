import { type Signal, useSignal } from "@preact/signals";
import type { BendView, Collapse } from "../../python/api";
import { rows } from "../../python/tensor";
import { fixed, number, shape } from "../../ui/format";
import { Legend, Picture } from "../../ui/Picture";
import { useFigure } from "../asking";
import { DIGITS, labelled, type Props, pixelsOf } from "../digit";
import { prose, words } from "../maths/prose";
import { Formulas, tex } from "../maths/Tex";
import { Choice, Slider } from "../parts/controls";
import { Figure, Finding, list, Readings, Table, Tile, Value } from "../parts/Figure";
import { Plot } from "../parts/Plot";
import { Sheet } from "../parts/Sheet";
import { Source } from "../parts/Source";

export const BENDS = [
  ["relu", "ReLU"],
  ["sigmoid", "Sigmoid"],
  ["tanh", "Tanh"],
] as const;
export type Bend = (typeof BENDS)[number][0];

const NOTES = {
  relu: tex`*ReLU* keeps positive numbers, and turns the rest into 0. Its slope, written $\lbrack
    \y > 0 \rbrack$, is 1 where that is true, and 0 elsewhere. At the corner there is no true slope; pynn uses 0.`,
  sigmoid: tex`The *sigmoid* squashes any number to between 0 and 1. Far from the middle it is almost
    flat, and a flat neuron hardly learns.`,
  tanh: tex`*Tanh* is the same S-shape between −1 and 1. It is steeper in the middle, and just as
    flat at the ends.`,
};

const STARTS = [
  ["zeros", "All 0"],
  ["tiny", "Too small"],
  ["glorot", "Glorot"],
  ["he", "He"],
  ["huge", "Too large"],
] as const;

function Bends({ view, name, x }: { view: BendView; name: Bend; x: Signal<number> }) {
  const pick = (value: number) => {
    x.value = Math.round(value * 20) / 20;
  };
  const xs = view.xs.data;
  return (
    <>
      <div class="explain-thirds">
        <Plot
          label={`The function. At ${view.x} it is ${number(view.y)}.`}
          axes={[tex`\x`, tex`\y = ${view.function}`]}
          curves={[{ xs, ys: view.ys.data, kind: "output" }]}
          marks={[{ x: view.x, y: view.y, slope: view.slope_there }]}
          onPick={pick}
        />
        <Plot
          label={`Its slope. At ${view.x} it is ${number(view.slope_there)}.`}
          axes={[tex`\x`, tex`\role{gradient}{\text{slope}} = ${view.slope}`]}
          curves={[{ xs, ys: view.slopes.data, kind: "gradient" }]}
          marks={[{ x: view.x, y: view.slope_there }]}
          onPick={pick}
        />
        <div class="stack">
          <Slider label="Input" kind="input" value={x.value} range={[-5, 5, 0.05]} onInput={pick}>
            {words`Input $\x$`}
          </Slider>
          <Readings
            of={[
              [words`Output $\y$`, <Value key="" of={view.y} id="output" kind="output" />],
              ["Slope", <Value key="" of={view.slope_there} id="slope" kind="gradient" />],
            ]}
          />
          {prose`${NOTES[name]}`}
        </div>
      </div>
      <div class="explain-split">
        <div class="explain-flow">
          <Tile symbol="\x" name="your hidden layer" kind="input">
            <Sheet tensor={view.before} label="The hidden layer before the function" />
          </Tile>
          <Tile symbol="\y" name="after the function" kind="output">
            <Sheet tensor={view.after} label="The hidden layer after the function" />
          </Tile>
          <Tile name="The slopes" kind="gradient">
            <Sheet tensor={view.passing} label="The slope at each neuron" />
          </Tile>
        </div>
        <Source excerpts={view.source} />
      </div>
    </>
  );
}

function Collapsed({ view, bent }: { view: Collapse; bent: boolean }) {
  const [first, second, merged] = view.shapes.map(shape);
  const row = (name: string, logits: Collapse["merged"]) => [
    name,
    ...list(logits).map((y) => fixed(y)),
  ];
  return (
    <>
      <Tile
        symbol="\W_1 \W_2"
        name={`${first} times ${second} is ${merged}: one picture for each class`}
        kind="weight"
      >
        <div class="explain-templates">
          {rows(view.templates).map((template, digit) => (
            <div key={digit}>
              <Picture tensor={template} scale="signed" label={`Weights of class ${digit}`} plain />
              {digit}
            </div>
          ))}
        </div>
        <Legend />
      </Tile>
      <Table
        label="Outputs for your digit"
        head={["Output", ...DIGITS]}
        rows={[row("Two layers", view.stacked), row("One matrix", view.merged)]}
      />
      <Finding>
        The two rows differ by at most{" "}
        <span data-testid="gap" data-value={view.gap}>
          {fixed(view.gap, bent ? 2 : 6)}
        </span>
        {bent ? ": no one matrix can stand in for the network." : ", which is only rounding."}
      </Finding>
    </>
  );
}

export function Activation({ digit }: Props) {
  const name = useSignal<Bend>("relu");
  const x = useSignal(1);
  const bent = useSignal(false);
  const start = useSignal<string>("zeros");
  const bend = useFigure("explain.figures.bend", pixelsOf(digit, { name: name.value, x: x.value }));
  const collapse = useFigure("explain.figures.collapse", pixelsOf(digit, { bent: bent.value }));
  const first = useFigure(
    "explain.figures.first_pass",
    labelled(digit, { name: name.value, start: start.value }),
  );
  const bends = <Choice label="Activation function" options={BENDS} chosen={name} />;
  const switches = [
    [false, "Without ReLU"],
    [true, "With ReLU"],
  ] as const;
  return (
    <>
      <Figure
        title="Three functions and their slopes"
        intro={prose`Between two layers, every number $\x$ goes through an *activation function*. It
        has nothing to learn; it only has to be bent. Its *slope*, or derivative, will matter on the
        way back.`}
        controls={bends}
        answer={bend}
      >
        {(view) => <Bends view={view} name={name.value} x={x} />}
      </Figure>
      <Figure
        title="Without it, a stack is one matrix"
        intro={
          <>
            {prose`Take the MLP's ReLU away, and multiply out the brackets. Layers 1 and 2 collapse
            into a single layer, and so would a hundred.`}
            <Formulas of={[tex`(\x\W_1 + \b_1)\W_2 + \b_2 = \x(\W_1\W_2) + (\b_1\W_2 + \b_2)`]} />
          </>
        }
        controls={<Choice label="The MLP's activation" options={switches} chosen={bent} />}
        answer={collapse}
      >
        {(view) => <Collapsed view={view} bent={bent.value} />}
      </Figure>
      <Figure
        title="Where the weights start"
        intro={prose`Here your digit passes through a deep, untrained network. A layer's *gradient*
        is how strongly it is told to change; [later chapters](#/explain/chain-rule) derive it. Very small numbers are written with a power of ten: 3e−5 is $3 \cdot 10^{-5}$.`}
        controls={
          <>
            <Choice label="First weights" options={STARTS} chosen={start} />
            {bends}
          </>
        }
        answer={first}
      >
        {({ signal, gradient, distinct }) => (
          <div class="explain-split">
            <Table
              label="Sizes, layer by layer"
              head={["Layer", "Typical output", "Typical gradient", "Different neurons"]}
              rows={signal.map((size, layer) => [
                layer + 1,
                <Value key="" of={size} kind="output" digits={2} />,
                <Value key="" of={gradient[layer] ?? 0} kind="gradient" digits={2} />,
                distinct[layer],
              ])}
            />
            <div class="stack">
              {prose`*All 0* fails. Neurons that start alike give the same output and get the same
              gradient, so they stay alike for ever: the layer is one neuron.

              So weights start random. Too small, and the signal fades with each layer; too large,
              and it explodes, or pins a sigmoid to its flat ends. These spreads (standard deviations) keep it about steady: He's before ReLU,
              and Glorot's before the others.`}
              <Formulas
                of={[
                  tex`\text{He: } \sqrt{\frac{2}{\text{inputs}}}`,
                  tex`\text{Glorot: } \sqrt{\frac{2}{\text{inputs} + \text{neurons}}}`,
                ]}
              />
            </div>
          </div>
        )}
      </Figure>
    </>
  );
}
