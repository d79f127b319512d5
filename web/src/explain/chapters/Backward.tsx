import "./backward.css";
import { useEffect } from "preact/hooks";
import type { Operand, Walk } from "../../python/api";
import { useAnswer } from "../../python/useAnswer";
import { reader } from "../../python/worker";
import { Icon } from "../../ui/Icon";
import { useFresh } from "../asking";
import type { Props } from "../digit";
import { prose } from "../maths/prose";
import { Formulas, Worked } from "../maths/Tex";
import { Figure, Tile } from "../parts/Figure";
import { Sheet } from "../parts/Sheet";
import { Source } from "../parts/Source";
import { inAddress, rate, setInAddress, useSubject } from "../subject";
import { Board } from "../tiny/Board";

const KEYS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const PHASES = { forward: "Forwards", backward: "Backwards", update: "Last" };

/** The left and right arrow keys step, except where they already mean something. */
function useArrows(move: (by: number) => void): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const by = KEYS[event.key];
      const taken = event.altKey || event.metaKey || event.ctrlKey;
      if (!by || taken || (event.target as Element).matches("input, select")) return;
      event.preventDefault();
      move(by);
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}

/** The layers from left to right, with the way out above them and the way back below. */
function Track({ walk, go }: { walk: Walk; go: (to: number) => void }) {
  const lane = (layer: number, outward: boolean) => (
    <div>
      {walk.stops.map(({ title, phase, layer: own }, index) => {
        if (own !== layer || (phase === "forward") !== outward || phase === "update") return null;
        return (
          <button
            key={index}
            type="button"
            tabIndex={-1}
            title={title}
            aria-label={`Step ${index + 1}: ${title}`}
            aria-pressed={index === walk.at}
            class={index < walk.at ? "explain-passed" : undefined}
            onClick={() => go(index)}
          >
            <Icon name={outward ? "right" : "left"} />
          </button>
        );
      })}
    </div>
  );
  return (
    <ol class="explain-track" aria-label="The network's layers">
      {[...walk.layers, "loss"].map((name, layer) => (
        <li key={layer} aria-current={walk.stops[walk.at]?.layer === layer && "step"}>
          {lane(layer, true)}
          <span>{name}</span>
          {lane(layer, false)}
        </li>
      ))}
    </ol>
  );
}

function Operation({ walk, onSelect }: { walk: Walk; onSelect: (flat: number) => void }) {
  const tile = ({ symbol, name, role, values, quoted }: Operand, isResult = false) => (
    <Tile key={name} symbol={symbol} name={name} kind={role} shape={values.shape} boxed={isResult}>
      {isResult ? (
        <Sheet tensor={values} label={name} selected={walk.index} onSelect={onSelect} />
      ) : (
        <Sheet tensor={values} label={name} marked={quoted} />
      )}
    </Tile>
  );
  return (
    <div class="explain-split explain-operation">
      <div class="stack">
        <Formulas of={walk.formulas} />
        {prose`${walk.says}`}
        <Worked working={walk.working} />
      </div>
      <div class="explain-tiles explain-operands">
        {walk.operands.map((operand) => tile(operand))}
        {tile(walk.result, true)}
      </div>
    </div>
  );
}

export function Backward({ digit }: Props) {
  const { id, asking, inputs, controls, notice } = useSubject(digit);
  const wanted = () => Math.max(0, Math.min(9999, Math.trunc(Number(inAddress("step"))) - 1 || 0));
  const at = wanted();
  const index = useFresh<number | null>(null, [id, at]);
  const answer = useAnswer(
    asking((subject) =>
      reader.call("explain.passes.operation", {
        subject,
        at,
        index: index.value,
        rate: rate.value,
      }),
    ),
    [...inputs, at, index.value, rate.value],
  );
  const last = (answer.value?.[1].stops.length ?? 1) - 1;
  const go = (to: number) => {
    if (to >= 0 && to <= last) setInAddress({ model: id, step: String(to + 1) });
  };
  const move = (by: number) => go(Math.min(wanted(), last) + by);
  useArrows(move);
  return (
    <>
      <Figure
        title="One operation at a time"
        controls={controls(answer.value?.[0])}
        intro={notice}
        answer={answer}
      >
        {([, walk, ledger]) => {
          const stop = walk.stops[walk.at];
          return (
            <>
              <Track walk={walk} go={go} />
              <div class="explain-transport">
                <button type="button" aria-disabled={at === 0} onClick={() => move(-1)}>
                  <Icon name="left" /> Back
                </button>
                <button
                  type="button"
                  class="primary"
                  aria-disabled={at >= last}
                  onClick={() => move(1)}
                >
                  Next <Icon name="right" />
                </button>
                <h3
                  data-testid="operation"
                  data-step={walk.at + 1}
                  data-steps={last + 1}
                  aria-live="polite"
                >
                  <small>
                    {stop && PHASES[stop.phase]}, step {walk.at + 1} of {last + 1}
                  </small>{" "}
                  {stop?.title}
                </h3>
                <p class="note">Arrow keys step. Choose any entry of the boxed result.</p>
              </div>
              <Operation
                walk={walk}
                onSelect={(flat) => {
                  index.value = flat;
                }}
              />
              {ledger && <Board ledger={ledger} walk={walk} />}
              <Source excerpts={walk.source} />
            </>
          );
        }}
      </Figure>
      <section class="card">
        <h2>How to read it</h2>
        {prose`The strip lists the layers: “dense:10” is a dense layer of ten neurons. Steps run
        out along its top, and back along its foot.

        Each layer calls its input $\x$ and its output $\y$. On the way back it is handed
        $\G$, the slope of the loss $\L$ along each of its outputs. It multiplies by its own slopes,
        keeps the gradients of its parameters, and hands $\grad{x}$ on as the $\G$ of the layer
        before. That is the chain rule, one factor to a layer, and it is why the pass runs backwards.

        A block of numbers is a *tensor*; its shape stands beside its name, and a gradient always has
        the shape of the thing it belongs to. Large ones are drawn folded, with one tile for each neuron
        or filter. Outlines mark the entries that the arithmetic quotes. Last come the lines of pynn
        that did the work: there “matmul” is the matrix product, and “gamma” is the weighted sum, which
        a [later chapter](#/explain/gamma) swaps for others.

        The sample here is a batch of one. With more rows nothing changes: $\x^\mathsf{T}\G$ adds up
        the samples' shares by itself. Other texts write this layer $X = OW + b$, and its gradients
        $G_W$, $g_b$ and $G_O$.`}
      </section>
    </>
  );
}
