import "./slips.css";
import type { Check, Slip } from "../../python/api";
import { Icon } from "../../ui/Icon";
import { useFigure } from "../asking";
import { labelled, type Props } from "../digit";
import { prose, words } from "../maths/prose";
import { num, Tex, tex } from "../maths/Tex";
import { Figure, Table, Value } from "../parts/Figure";

interface Story {
  title: string;
  wrong: string;
  right: string;
  why: (slip: Slip) => string;
}

const STORIES: Record<string, Story> = {
  bracket: {
    title: "A misplaced bracket",
    wrong: tex`\G_t = \p_t / B - 1`,
    right: tex`\G_t = (\p_t - 1) / B`,
    why: () => tex`The mean divides the whole slope by $B$. With a batch of one, this slip hides.`,
  },
  "softmax-twice": {
    title: "Softmax twice",
    wrong: tex`\L = \text{cross-entropy}(\p)`,
    right: tex`\L = \text{cross-entropy}(\X)`,
    why: ({ wrong, right }) =>
      tex`The fused loss has its own softmax. Given probabilities, it reports
      $${num(wrong.loss, "loss")}$ in place of $${num(right.loss, "loss")}$.`,
  },
  "log-of-logits": {
    title: "Adding up the logits",
    wrong: tex`\L = \ln (\sum_k \X_k) - \X_t`,
    right: tex`\L = \ln (\sum_k e^{\X_k}) - \X_t`,
    why: ({ wrong }) =>
      tex`It is the exponentials that are added. Otherwise the batch's first sample has a loss of
      $${num(wrong.loss, "loss")}$, and a true loss is never below 0.`,
  },
  overflow: {
    title: "Leaving the largest logit in",
    wrong: tex`e^{\X_k}`,
    right: tex`e^{\X_k - m}`,
    why: () => tex`Here every logit has been raised until it overflows. Take away $m$, each row's own
      largest, first.`,
  },
  rounding: {
    title: "Rounding along the way",
    wrong: tex`\p \text{ cut to two decimals}`,
    right: tex`\p \text{ in full}`,
    why: () => "A small probability, cut short, loses much of itself. Round only the final answer.",
  },
  "bias-zero": {
    title: "Treating the bias as a constant",
    wrong: tex`\partial \y / \partial \b = 0`,
    right: tex`\partial \y / \partial \b = 1`,
    why: () => "The bias is the very thing being varied. With a slope of 0 it would never learn.",
  },
  "bias-mean": {
    title: "Dividing by the batch twice",
    wrong: tex`\grad{b} = \frac1B \sum_r \G_r`,
    right: tex`\grad{b} = \sum_r \G_r`,
    why: () => tex`$\G$ already holds the $1/B$, so its rows $r$ are added up, and not averaged.`,
  },
  "wrong-axis": {
    title: "Adding along the wrong axis",
    wrong: tex`\grad{x} = \G\W`,
    right: tex`\grad{x} = \G\W^\mathsf{T}`,
    why: () =>
      tex`An input collects from the layer's outputs, not from its fellow inputs. If $\W$ is square nothing crashes, and the layer before gets nonsense.`,
  },
  "no-input-gradient": {
    title: "Forgetting the input's gradient",
    wrong: tex`\text{only } \partial\Gamma / \partial\W`,
    right: tex`\text{also } \partial\Gamma / \partial \role{input}{P}`,
    why: () => tex`Without the slope along its inputs, a layer hands nothing back. Only the last layer
      trains; this entry is from the first.`,
  },
  kink: {
    title: "Checking on ReLU's corner",
    wrong: tex`\text{slope 1, checked at } 0`,
    right: tex`\text{checked beside } 0`,
    why: () => tex`At the corner a nudge sees half of each side, so neither 1 nor pynn's 0 can pass.
      Either is a fair convention; a check must step round it.`,
  },
  multiplicative: {
    title: "Multiplying the step by the weight",
    wrong: tex`\w - \eta \, \w \, \grad{w}`,
    right: tex`\w - \eta \, \grad{w}`,
    why: () => tex`What multiplies $\eta$ must be the gradient, and this is not.
      [See it lose a race](#/explain/gamma).`,
  },
};

const row = (name: string, { claimed, measured, passed }: Check) => [
  name,
  <Value key="" of={claimed} id="claimed" />,
  <Value key="" of={measured} id="measured" />,
  <b key="" class={passed ? "explain-good" : "explain-bad"} data-testid="verdict">
    <Icon name={passed ? "check" : "close"} /> {passed ? "passes" : "fails"}
  </b>,
];

export function Slips({ digit }: Props) {
  return (
    <Figure
      title="Each one fails a gradient check"
      intro={prose`Wrong gradients seldom crash, and often half work. A *gradient check* catches them: nudge
      one number, measure how the loss moves, and compare that with the slope that the code claims. Each
      slip below is really made, and one entry of its gradient checked.`}
      answer={useFigure("explain.figures.checks", labelled(digit, {}))}
    >
      {({ found, batch, tolerance }) => (
        <>
          <div class="explain-slips">
            {Object.entries(STORIES).map(([id, { title, wrong, right, why }]) => {
              const slip = found[id];
              return (
                slip && (
                  <div key={id} class="stack" data-testid="slip">
                    <h3>{title}</h3>
                    <div class="explain-versions">
                      <span class="explain-bad">Slip</span> <Tex large>{wrong}</Tex>
                      <span class="explain-good">Right</span> <Tex large>{right}</Tex>
                    </div>
                    {prose`${why(slip)}`}
                    <Table
                      label={`Check: ${title}`}
                      head={[words`At $${slip.entry}$`, "Claimed", "Measured", "Check"]}
                      rows={[row("Slip", slip.wrong), row("Right", slip.right)]}
                    />
                  </div>
                )
              );
            })}
            <div class="stack">
              <h3>What a check cannot catch</h3>
              {prose`Weights that all [start at 0](#/explain/activation) have perfectly right gradients, and
              still learn next to nothing. A check tests the calculus, not the plan.

              To check a network of your own, call *pynn.check_gradients*. The [Lab](#/lab) checks
              your code in the same way.`}
            </div>
          </div>
          {prose`The slips in the loss use the small batch that ends the [loss chapter](#/explain/loss).
          Those in a layer use an untrained network, on a batch of your digit and ${batch - 1} others. A
          check passes when the two differ by less than ${tolerance.toFixed(5)} of their size.`}
        </>
      )}
    </Figure>
  );
}
