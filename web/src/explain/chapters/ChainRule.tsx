import { type Signal, useSignal } from "@preact/signals";
import type { ChainView, Specimen } from "../../python/api";
import { fixed, number } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Picture } from "../../ui/Picture";
import { useFigure } from "../asking";
import { type Props, pixelsOf } from "../digit";
import { prose, words } from "../maths/prose";
import { Formulas, factor, Numbers, num, Tex, tex } from "../maths/Tex";
import { Choice, Range } from "../parts/controls";
import { Figure, Finding, list, Table, Value } from "../parts/Figure";
import { Plot } from "../parts/Plot";

const FIRST_WEIGHTS = [1.5, -2, 1, -0.5];
const INPUTS = ["top", "middle", "bottom", "bias"];
const RATE = 2;

const d = (above: string, below: string) => tex`\frac{d${above}}{d${below}}`;
const GRADIENT = tex`\role{gradient}{\frac{dE}{dw}}`;

/** The three functions in a row: each one's input, output, and slope in symbols. */
const LINKS = [
  { from: tex`\w`, to: tex`\y`, is: tex`\sum_i \x_i \w_i`, slope: tex`\x`, id: "dy-dw" },
  { from: tex`\y`, to: tex`\s`, is: tex`1 / (1 + e^{-\y})`, slope: tex`\s(1 - \s)`, id: "ds-dy" },
  { from: tex`\s`, to: tex`\E`, is: tex`\tfrac12 (\T - \s)^2`, slope: tex`\s - \T`, id: "de-ds" },
];

interface InputsProps {
  digit: Specimen;
  view: ChainView;
  weights: Signal<number[]>;
  which: Signal<number>;
}

function Inputs({ digit, view, weights, which }: InputsProps) {
  const height = digit.inputs.shape[0] ?? 1;
  return (
    <div class="explain-bands">
      <div class="explain-overlaid">
        <Picture tensor={digit.inputs} limit={1} label="The digit, in three bands" plain />
        {view.bands.slice(1, -1).map((row) => (
          <hr key={row} style={{ top: `${(100 * row) / height}%` }} />
        ))}
      </div>
      {INPUTS.map((name, i) => (
        <div key={name} class="explain-band">
          <button
            type="button"
            aria-pressed={i === which.value}
            onClick={() => {
              which.value = i;
            }}
          >
            {name} <Tex>{tex`\x_${i} = ${num(view.inputs.data[i] ?? 0, "input")}`}</Tex>
          </button>
          <Range
            label={`Weight of the ${name} input`}
            kind="weight"
            value={weights.value[i] ?? 0}
            range={[-4, 4, 0.05]}
            onInput={(value) => {
              weights.value = weights.value.with(i, value);
              which.value = i;
            }}
          />
          <Tex>{tex`\w_${i} = ${num(view.weights.data[i] ?? 0, "weight")}`}</Tex>
        </div>
      ))}
    </div>
  );
}

function Links({ view }: { view: ChainView }) {
  return (
    <div class="explain-thirds explain-links">
      {view.links.map(({ xs, ys, x, y, slope }, k) => {
        const link = LINKS[k];
        if (!link) return null;
        const own = (symbol: string) => (k ? symbol : `${symbol}_${view.which}`);
        return (
          <div key={k} data-testid={link.id} data-value={slope} data-input={x} data-output={y}>
            <Plot
              label={`Function ${k + 1}: at ${number(x)} it is ${number(y)}, with slope ${number(slope)}.`}
              axes={[own(link.from), `${link.to} = ${link.is} = ${num(y)}`]}
              curves={[{ xs: xs.data, ys: ys.data, kind: k === 2 ? "loss" : "output" }]}
              marks={[{ x, y, slope }]}
            />
            <Tex large>
              {`${d(link.to, own(link.from))} = ${own(link.slope)} = ${num(slope, "gradient")}`}
            </Tex>
          </div>
        );
      })}
    </div>
  );
}

export function ChainRule({ digit }: Props) {
  const weights = useSignal(FIRST_WEIGHTS);
  const which = useSignal(0);
  const target = useSignal(1);
  const answer = useFigure(
    "explain.figures.chain_rule",
    pixelsOf(digit, {
      weights: weights.value,
      which: which.value,
      target: target.value,
      rate: RATE,
    }),
  );
  const targets = [0, 1].map((t) => [t, `Target T = ${t}`] as const);
  const chain = [d(tex`\E`, tex`\s`), d(tex`\s`, tex`\y`), d(tex`\y`, tex`\w`)].join(tex` \times `);
  return (
    <>
      <Figure
        title="Three slopes, multiplied"
        intro={prose`This neuron's inputs are the shares of your ink in three bands, and a 1 for the
        bias. A weight $\w$ moves the sum $\y$, which moves the sigmoid $\s$, which moves the loss:
        the squared error $\E$ from the target $\T$, the output we want. Choose an input, and drag its weight.`}
        controls={
          <>
            <Choice label="Target" options={targets} chosen={target} />
            <button
              type="button"
              disabled={!answer.value}
              onClick={() => {
                if (answer.value) weights.value = list(answer.value.after);
              }}
            >
              <Icon name="step" /> Step downhill
            </button>
          </>
        }
        answer={answer}
      >
        {(view) => (
          <>
            {digit && <Inputs digit={digit} view={view} weights={weights} which={which} />}
            <Links view={view} />
            <div data-testid="de-dw" data-value={view.gradient}>
              <Numbers>
                {[
                  GRADIENT,
                  chain,
                  view.links
                    .map(({ slope }) => factor(slope, "gradient"))
                    .toReversed()
                    .join(tex` \times `),
                  num(view.gradient, "gradient"),
                ].join(" = ")}
              </Numbers>
            </div>
          </>
        )}
      </Figure>
      <Figure title="Why they multiply" answer={answer}>
        {({ links, nudge, numeric, gradient }) => (
          <>
            <div class="explain-split">
              {prose`A slope says how much a small change is magnified. Nudge the weight by ${nudge},
              and each function hands the change on, times its own slope. So the slope from end to
              end is the product of the three. That is the *chain rule*.

              The slope of the error along a weight is that weight's *gradient*. *Step
              downhill* takes ${RATE} times its gradient from each weight.`}
              <Table
                label="A nudge, passed along"
                head={["", "Change in", "× slope", "Real change out"]}
                rows={links.map(({ slope, change }, k) => [
                  words`$${LINKS[k]?.from ?? ""}$ to $${LINKS[k]?.to ?? ""}$`,
                  fixed(links[k - 1]?.change ?? nudge, 6),
                  <Value key="" of={slope} kind="gradient" />,
                  fixed(change, 6),
                ])}
              />
            </div>
            <Finding>
              A far smaller nudge measures a slope of{" "}
              <Value of={numeric} id="measured" digits={6} />; the chain rule gives{" "}
              <Value of={gradient} kind="gradient" digits={6} />.{" "}
              {gradient !== 0 &&
                `To lower the error, ${gradient < 0 ? "raise" : "lower"} this weight.`}
            </Finding>
            {prose`The first two factors are the same for every weight of the neuron, so they need
            working out only once. Doing that from the error backwards, through a whole network, is
            *backpropagation*. From here on a curly $\partial$ stands in for $d$: it is the same
            slope, with all the other numbers held still.`}
            <Formulas
              of={[tex`\role{gradient}{\dd{E}{w_i}} = (\s - \T) \times \s(1 - \s) \times \x_i`]}
            />
          </>
        )}
      </Figure>
    </>
  );
}
