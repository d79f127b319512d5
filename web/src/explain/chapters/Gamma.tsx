import { useSignal } from "@preact/signals";
import { extent } from "../../python/tensor";
import { Boundary } from "../../train/Boundary";
import { percent } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Legend, Picture } from "../../ui/Picture";
import { useFigure, useSlices } from "../asking";
import { type Props, pixelsOf } from "../digit";
import { prose } from "../maths/prose";
import { Formulas, num, Tex, tex } from "../maths/Tex";
import { Choice } from "../parts/controls";
import { Figure, Finding, Tile } from "../parts/Figure";
import { Grid } from "../parts/Sheet";
import { Source } from "../parts/Source";
import { Race } from "./Race";

const named = (...names: string[]) => names.map((name) => [name.toLowerCase(), name] as const);
const GAMMAS = named("Dot", "Distance", "Pairwise");
const DATA = named("Circles", "XOR", "Moons");
const ACTIVATIONS = named("None", "ReLU", "Tanh");

const SHAPES: Record<string, string> = {
  dot: "With no activation, weighted sums can only ever draw a straight line.",
  distance: "A distance is round by nature, so it can enclose a patch with no activation. Try Dot.",
  pairwise: "Multiplying the two inputs tells whether their signs differ, which is what XOR asks.",
};
const BENT =
  "With an activation, any Γ can bend the boundary. Choose None to see what Γ does alone.";
const DEAD =
  "A distance is never positive, so ReLU turns it all to 0. Every gradient is 0: the layer is dead.";

const P = tex`\role{input}{P}`;
const over = (above: string, below: string) => tex`\dd{${above}}{${below}}`;
const STAR = tex`\Gamma^*`;
const UPSTREAM = tex`${over(tex`\E`, STAR)} \times ${over(STAR, tex`\Gamma`)}`;

export function Gamma({ digit }: Props) {
  const [gamma, data, activation] = [
    useSignal("distance"),
    useSignal("circles"),
    useSignal("none"),
  ];
  const round = useSignal(0);
  const settings = { gamma: gamma.value, data: data.value, activation: activation.value };
  const plane = useSlices("explain.sliced.plane", settings, round.value);
  const neuron = useFigure("explain.figures.gamma", pixelsOf(digit, { name: gamma.value }));
  const choice = <Choice label="Γ" options={GAMMAS} chosen={gamma} />;
  const dead = gamma.value === "distance" && activation.value === "relu";
  return (
    <>
      <Figure
        title="Swap Γ, and watch the boundary"
        intro={prose`So far a neuron has combined its inputs and weights by a weighted sum, or *dot
        product*. That is only one choice. Call the combining rule $\Gamma$ (gamma), and try others on
        points with two inputs and two classes.`}
        controls={choice}
        answer={{ ...plane, busy: plane.busy || plane.value?.done === false }}
      >
        {({ map, points, gradient, accuracy, steps, net, done }) => (
          <div class="explain-split explain-wide-right">
            <div class="explain-valley">
              <Boundary map={map} points={points} />
            </div>
            <div class="stack">
              {neuron.value && (
                <>
                  <Formulas of={[tex`\Gamma_j = ${neuron.value.forward}`]} />
                  {prose`${neuron.value.says}`}
                </>
              )}
              <div class="row note">
                Data <Choice label="Data" options={DATA} chosen={data} />
              </div>
              <div class="row note">
                Activation <Choice label="Activation" options={ACTIVATIONS} chosen={activation} />
              </div>
              <Tile
                symbol="\grad{W}"
                name="in the latest step"
                kind="gradient"
                shape={gradient.shape}
              >
                <Grid tensor={gradient} label="The gradient" columns={gradient.shape[1] ?? 1} />
              </Tile>
              <div class="row spread">
                <p
                  data-testid="plane-accuracy"
                  data-value={accuracy}
                  aria-live={done ? "polite" : "off"}
                >
                  <b>{percent(accuracy)}</b> right after {steps} steps of <code>{net}</code>
                </p>
                <button type="button" onClick={() => round.value++}>
                  <Icon name="reset" /> Again
                </button>
              </div>
              <Finding>
                {dead ? DEAD : activation.value === "none" ? SHAPES[gamma.value] : BENT}
              </Finding>
            </div>
          </div>
        )}
      </Figure>
      <Figure
        title="Γ and Γ*, forwards and back"
        controls={choice}
        intro={
          <>
            {prose`This notation writes a layer's inputs $\x$ as $${P}$, and numbers its neurons by $q$
            in place of $j$. $\W_q$ is one neuron's weights. Then $\Gamma(${P}, \W_q)$ is that neuron's value. $${STAR}$ is the
            whole layer: $\Gamma$ for each neuron, and then the activation $A$. For a loss, or error, $\E$, the
            chain rule keeps its three factors, and only the last depends on the choice of $\Gamma$.`}
            <Formulas
              of={[
                tex`${STAR}_q = A(\Gamma(${P}, \W_q))`,
                tex`\role{gradient}{\dd{E}{W}} = ${UPSTREAM} \times ${over(tex`\Gamma`, tex`\W`)}`,
                tex`\role{gradient}{\dd{E}{P}} = \sum_q ${UPSTREAM} \times ${over(tex`\Gamma`, P)}`,
              ]}
            />
            {prose`The last formula is easily forgotten, but it is what the layer before receives.
            Without it only the last layer trains. Here are both slopes of $\Gamma$, for your digit and
            one of the MLP's hidden neurons.`}
          </>
        }
        answer={neuron}
      >
        {(view) => (
          <div class="explain-split">
            <div class="stack">
              <div class="explain-flow">
                {(
                  [
                    [tex`\W_j`, "weight", view.weights, "weights"],
                    [
                      tex`\partial\Gamma / \partial\W`,
                      "gradient",
                      view.weight_slopes,
                      "slopes along the weights",
                    ],
                    [
                      tex`\partial\Gamma / \partial ${P}`,
                      "gradient",
                      view.input_slopes,
                      "slopes along the inputs",
                    ],
                  ] as const
                ).map(([symbol, kind, tensor, name]) => (
                  <Tile key={name} symbol={symbol} name="" kind={kind} shape={tensor.shape}>
                    <Picture tensor={tensor} scale="signed" label={`The neuron's ${name}`} />
                    <Legend limit={extent(tensor)} />
                  </Tile>
                ))}
              </div>
              <Tex large>{tex`\Gamma_{${view.neuron}} = ${num(view.value, "output")}`}</Tex>
              <Formulas
                of={[
                  `${over(tex`\Gamma_j`, tex`\W_{ij}`)} = ${view.by_weight}`,
                  `${over(tex`\Gamma_j`, tex`\x_i`)} = ${view.by_input}`,
                ]}
              />
            </div>
            <Source excerpts={view.source} />
          </div>
        )}
      </Figure>
      <Race digit={digit} />
    </>
  );
}
