import { useSignal } from "@preact/signals";
import type { NeuronView, Specimen } from "../../python/api";
import { extent } from "../../python/tensor";
import { type Cell, Legend, Picture } from "../../ui/Picture";
import { useFigure, useFresh } from "../asking";
import { type Props, pixelsOf } from "../digit";
import { prose, words } from "../maths/prose";
import { Formulas, factor, Numbers, num, tex, Worked } from "../maths/Tex";
import { Slider } from "../parts/controls";
import { Figure, Readings, Sign, Tile, Value } from "../parts/Figure";
import { LivelyNeurons } from "./LivelyNeurons";

function Products({ digit, view }: { digit: Specimen; view: NeuronView }) {
  const pointed = useSignal<Cell | null>(null);
  const tiles = [
    [tex`\x`, "input", "input", digit.inputs],
    [tex`\w`, "weights", "weight", view.weights],
    [tex`\x_i \w_i`, "products", "output", view.products],
  ] as const;
  const i = pointed.value && pointed.value.row * 28 + pointed.value.column;
  const [x, w, product] = tiles.map(([, , kind, { data }]) => factor(data[i ?? 0] ?? 0, kind));
  return (
    <div class="stack">
      <div class="explain-flow">
        {tiles.flatMap(([symbol, name, kind, tensor], index) => [
          index > 0 && <Sign key={index}>{index === 1 ? "×" : "="}</Sign>,
          <Tile key={name} symbol={symbol} name={name} kind={kind} shape={tensor.shape}>
            <Picture
              tensor={tensor}
              scale={index ? "signed" : "ink"}
              label={`The neuron's ${name}`}
              selected={pointed.value}
              onPoint={(cell) => {
                pointed.value = cell;
              }}
            />
            {index > 0 && <Legend limit={extent(tensor)} />}
          </Tile>,
        ])}
      </div>
      <p class="note explain-pointed">
        {i === null
          ? "Point at a pixel to see its product."
          : words`$\x_{${i}} \w_{${i}} = ${x ?? ""} \times ${w ?? ""} = ${product ?? ""}$`}
      </p>
    </div>
  );
}

export function Neuron({ digit }: Props) {
  const neuron = useSignal<number | null>(null);
  const bias = useFresh<number | null>(null, [neuron.value]);
  const asked = pixelsOf(digit, { neuron: neuron.value, bias: bias.value });
  const answer = useFigure("explain.figures.neuron", asked);
  return (
    <>
      <Figure
        title="Multiply, add up, add the bias"
        intro={prose`A *neuron* has one *weight* $\w_i$ for each input $\x_i$, so its weights make a
        picture too. Ink on a positive weight raises its output $\y$, and ink on a negative one
        lowers it. The sign $\sum_i$ means “add up, for every $i$”. Last comes the *bias* $\b$.`}
        answer={answer}
      >
        {(view) => (
          <div class="explain-split explain-wide-left">
            <div class="stack">
              {digit && <Products digit={digit} view={view} />}
              <Worked working={view.working} />
            </div>
            <div class="stack">
              <Formulas of={[tex`\y = \sum_i \x_i \w_i + \b`]} />
              <Readings
                of={[
                  ["Sum of the products", <Value key="" of={view.total} id="sum" />],
                  [words`Output $\y$`, <Value key="" of={view.y} id="output" kind="output" />],
                ]}
              />
              <Slider
                label="Bias"
                kind="bias"
                value={bias.value ?? view.bias}
                range={[-5, 5, 0.05]}
                onInput={(value) => {
                  bias.value = value;
                }}
              >
                {words`Bias $\b$`}
              </Slider>
              <Slider
                label="Neuron"
                value={neuron.value ?? view.neuron}
                range={[0, view.neurons - 1, 1]}
                onInput={(value) => {
                  neuron.value = value;
                }}
              />
              <p class="note">Those that this digit excites most:</p>
              <LivelyNeurons view={view} chosen={neuron} />
            </div>
          </div>
        )}
      </Figure>
      <Figure title="The bias is a weight on a constant 1" answer={answer}>
        {({ total, bias, y_with_constant, weights, neurons }) => {
          const n = weights.data.length;
          return (
            <>
              {prose`With no bias, a blank image would always give $\y = 0$. The bias sets how
              much evidence the neuron needs. It takes no new rule: add one more input that is always
              1, and let $\b$ be its weight. Here is that longer neuron, run on the same digit.`}
              <Formulas
                of={[
                  tex`\y = \sum_{i=0}^{${n}} \x_i \w_i`,
                  tex`\x_{${n}} = 1`,
                  tex`\w_{${n}} = \b`,
                ]}
              />
              <div data-testid="with-constant" data-value={y_with_constant} data-bias={bias}>
                <Numbers>
                  {tex`\y = ${num(total)} + \role{input}{1} \times ${factor(bias, "bias")}
                  = ${num(y_with_constant, "output")}`}
                </Numbers>
              </div>
              {prose`This is one of ${neurons} trained neurons in pynn's *MLP* (multilayer
              perceptron), the network that the next chapters take apart. Weights and biases are
              its parameters; nobody chose them by hand. The idea of a neuron as arithmetic goes back
              to McCulloch and Pitts, in 1943.`}
            </>
          );
        }}
      </Figure>
    </>
  );
}
