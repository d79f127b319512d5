import { useSignal } from "@preact/signals";
import type { ProductView, Tastes } from "../../python/api";
import { at, extent, rows } from "../../python/tensor";
import { fixed, percent } from "../../ui/format";
import { Legend, Picture } from "../../ui/Picture";
import { Probabilities } from "../../ui/Probabilities";
import { useFigure } from "../asking";
import { type Props, pixelsOf } from "../digit";
import { prose } from "../maths/prose";
import { Formulas, Tex, tex, Worked } from "../maths/Tex";
import { Figure, Finding, list, Sign, Tile } from "../parts/Figure";
import { Sheet, wash } from "../parts/Sheet";
import { LivelyNeurons } from "./LivelyNeurons";

function Product({ view }: { view: ProductView }) {
  const pointed = useSignal({ row: 0, column: 0 });
  const { row, column } = pointed.value;
  const lit = (isLit: boolean) => (isLit ? "explain-lit" : undefined);
  const limit = extent(view.y);
  const working = view.workings[row]?.[column];
  return (
    <>
      <div class="explain-split explain-wide-left">
        <table class="explain-product">
          <thead>
            <tr>
              <td>
                <Tex>{tex`\W \to`}</Tex>
                <Tex>{tex`\x \downarrow`}</Tex>
              </td>
              {rows(view.weights).map((weights, k) => (
                <th key={k} scope="col" class={`explain-weight ${lit(k === column) ?? ""}`}>
                  {view.neurons[k]}
                  <Picture tensor={weights} scale="signed" label="Its weights" plain />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows(view.y).map((outputs, r) => (
              <tr key={r}>
                <th scope="row" class={`explain-input ${lit(r === row) ?? ""}`}>
                  <Picture tensor={at(view.images, r)} label={`Sample ${r}`} plain />
                </th>
                {list(outputs).map((y, k) => {
                  const point = () => {
                    pointed.value = { row: r, column: k };
                  };
                  return (
                    <td key={k} class={lit(r === row || k === column)}>
                      <button
                        type="button"
                        aria-pressed={r === row && k === column}
                        style={{ background: wash(y, limit) }}
                        onPointerEnter={point}
                        onFocus={point}
                        onClick={point}
                      >
                        {fixed(y)}
                      </button>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
        <div class="stack">
          <Formulas of={[tex`\y = \x\W + \b`, tex`\y_{rj} = \sum_i \x_{ri} \W_{ij} + \b_j`]} />
          {prose`The entry in row $r$ and column $j$ is the last chapter's sum, for sample $r$ and
          neuron $j$. To *multiply matrices* is to do that for every pair at once.`}
          <Tile symbol="\x" name={`row ${row}, unfolded`} kind="input">
            <Picture class="explain-strip" tensor={flat(at(view.images, row))} label="The row" />
          </Tile>
          <Tile symbol="\W" name={`column ${view.neurons[column]}, unfolded`} kind="weight">
            <Picture
              class="explain-strip"
              tensor={flat(at(view.weights, column))}
              scale="signed"
              label="The column"
            />
          </Tile>
          <Legend />
        </div>
      </div>
      {working && <Worked working={working} />}
    </>
  );
}

const flat = ({ data }: ProductView["y"]) => ({ shape: [data.length], data });

function Stack({ view }: { view: ProductView }) {
  const sizes = [at(view.images, 0), view.hidden, view.logits].map(({ data }) => data.length);
  const [inputs = 0, hidden = 0, outputs = 0] = sizes;
  return (
    <div class="explain-split explain-wide-left">
      <div class="explain-flow">
        <Tile name="Input" kind="input" shape={[1, inputs]}>
          <Picture tensor={at(view.images, 0)} label="The input" />
        </Tile>
        <Sign>→</Sign>
        <Tile name="Hidden layer" kind="output" shape={[1, hidden]}>
          <Sheet tensor={view.hidden} label="The hidden layer" />
        </Tile>
        <Sign>→</Sign>
        <Tile name="Output" kind="output" shape={[1, outputs]}>
          <Sheet tensor={view.logits} label="The outputs" marked={[view.prediction]} />
        </Tile>
      </div>
      <div class="stack">
        {prose`One layer's outputs, with the negative ones set to 0 (the next chapter says why), are
        the next one's inputs. $\W$ has a row for each input and a
        column for each neuron, so here it is ${inputs}×${hidden}, and then ${hidden}×${outputs}.

        The data fixes the two ends: an input for each pixel, and an output for each *class*, or
        possible answer. The *hidden* layers between are ours to choose.`}
        <Finding>The largest output is the answer: {view.prediction}.</Finding>
      </div>
    </div>
  );
}

function Detector({ view }: { view: Tastes }) {
  const classes = list(view.by_class).filter((share) => share >= 0.2).length;
  return (
    <>
      <div class="explain-tiles">
        <Tile symbol="\w" name={`of neuron ${view.neuron}`} kind="weight">
          <Picture
            class="explain-portrait"
            tensor={view.weights}
            scale="signed"
            label="The neuron's weights"
          />
          <Legend limit={extent(view.weights)} />
        </Tile>
        <Tile name="How often each class excites it" kind="output">
          <Probabilities values={view.by_class.data} label="Share of each class that excites it" />
        </Tile>
        <Tile name="The test digits that excite it most" kind="input">
          <div class="explain-favourites">
            {rows(view.favourites).map((image, rank) => (
              <Picture key={rank} tensor={image} label={`Favourite ${rank + 1}`} plain />
            ))}
          </div>
        </Tile>
      </div>
      <Finding>
        Neuron {view.neuron} is above 0 for {percent(view.share)} of {view.digits} test digits, and
        for at least a fifth of the digits in {classes} of the classes.
      </Finding>
      {prose`So: partly. Many neurons like ink along some stroke and dislike it close by, but few
      are one clean part, and each is tied to one place in the frame. The answer is spread over all
      of them. Filters that find a stroke anywhere come with [convolution](#/explain/convolution).`}
    </>
  );
}

export function Layers({ digit }: Props) {
  const neuron = useSignal<number | null>(null);
  const product = useFigure("explain.figures.product", pixelsOf(digit, {}));
  const tastes = useFigure("explain.figures.tastes", pixelsOf(digit, { neuron: neuron.value }));
  return (
    <>
      <Figure
        title="Neurons are columns, samples are rows"
        intro={prose`A *dense layer* is many neurons that read the same inputs. Their weights are the
        columns of a table, the *matrix* $\W$. A *batch* of samples is the rows of $\x$; yours is the
        first. Point at an output to light its row and column.`}
        answer={product}
      >
        {(view) => <Product view={view} />}
      </Figure>
      <Figure title="A network is layers in a row" answer={product}>
        {(view) => <Stack view={view} />}
      </Figure>
      <Figure
        title="Do hidden neurons detect strokes and loops?"
        intro={prose`It is tempting to think that each finds one part of a digit, and that the next
        layer puts the parts together. Choose a neuron that your digit excites, and judge.`}
        answer={tastes}
      >
        {(view) => (
          <>
            <LivelyNeurons view={view} chosen={neuron} />
            <Detector view={view} />
          </>
        )}
      </Figure>
    </>
  );
}
