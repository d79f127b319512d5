import "./tiny.css";
import { useState } from "preact/hooks";
import type { Ledger, Walk } from "../../python/api";
import { extent, type Tensor } from "../../python/tensor";
import { Icon } from "../../ui/Icon";
import { BENDS } from "../chapters/Activation";
import { type Role, Tex, tex } from "../maths/Tex";
import { Ladder, RATES, Select } from "../parts/controls";
import { list, Tile, Value } from "../parts/Figure";
import { indexes } from "../parts/layout";
import { Grid } from "../parts/Sheet";
import { rate } from "../subject";
import { changeNet, edit, FIRST, tiny, zeroAll } from "./numbers";

/** A number to type over. What is not yet a number stays in the box, and changes nothing. */
function Entry({
  label,
  value,
  onEdit,
}: {
  label: string;
  value: number;
  onEdit: (to: number) => void;
}) {
  const [draft, setDraft] = useState<string | null>(null);
  const read = (text: string) =>
    Number(text.replace("−", "-").replace(",", ".").trim() || Number.NaN);
  return (
    <input
      aria-label={label}
      aria-invalid={draft !== null && !Number.isFinite(read(draft))}
      value={draft ?? String(Number(value.toPrecision(4)))}
      onInput={({ currentTarget: { value: text } }) => {
        setDraft(text);
        if (Number.isFinite(read(text))) onEdit(read(text));
      }}
      onBlur={() => setDraft(null)}
    />
  );
}

/** The classic picture: dots for neurons, and lines as thick as their weights are large. */
function Wiring({ layers }: { layers: Tensor[] }) {
  const limit = Math.max(...layers.map(extent)) || 1;
  const height = (neuron: number, of: number) => 50 + (neuron - (of - 1) / 2) * 38;
  const sizes = [layers[0]?.shape[0] ?? 0, ...layers.map(({ shape }) => shape[1] ?? 0)];
  return (
    <svg
      class="explain-wiring"
      viewBox="0 0 140 100"
      role="img"
      aria-label={`Layers of ${sizes.join(", ")}`}
    >
      {layers.flatMap((W, n) => {
        const [from = 1, to = 1] = W.shape;
        return list(W).map((w, flat) => (
          <line
            key={`${n} ${flat}`}
            x1={10 + 60 * n}
            y1={height(Math.floor(flat / to), from)}
            x2={70 + 60 * n}
            y2={height(flat % to, to)}
            stroke={`var(--${w < 0 ? "negative" : "positive"})`}
            stroke-width={0.4 + (3.5 * Math.abs(w)) / limit}
            stroke-dasharray={w < 0 ? "5 2" : undefined}
          />
        ));
      })}
      {sizes.flatMap((size, n) =>
        Array.from({ length: size }, (_, neuron) => (
          <circle
            key={`${n} ${neuron}`}
            class={n ? "explain-output" : "explain-input"}
            cx={10 + 60 * n}
            cy={height(neuron, size)}
            r={7}
          />
        )),
      )}
    </svg>
  );
}

/** The name of what the walk has just worked out, as the board knows it. */
function current({ stops, at, result, layers }: Walk): string {
  const { phase, layer = 0 } = stops[at] ?? {};
  if (layer === layers.length) return phase === "backward" ? `d${layer - 1}` : result.name;
  if (phase === "forward") return String(layer);
  const letter = /^\\grad\{(.)\}$/.exec(result.symbol)?.[1];
  return letter === "x" ? `d${layer - 1}` : `d${layer}.${letter}`;
}

/** Every number of the tiny network, each above its gradient. */
export function Board({ ledger, walk }: { ledger: Ledger; walk: Walk }) {
  const { sample, net } = tiny.value;
  const now = current(walk);
  const shown = (id: string, name: string, tensor: Tensor) => (
    <div class={id === now ? "explain-now" : undefined} data-testid={`tiny-${id}`}>
      <Grid tensor={tensor} label={name} columns={id.includes("W") ? (tensor.shape[1] ?? 1) : 1} />
    </div>
  );
  const column = (
    id: string,
    symbol: string,
    name: string,
    kind: Role,
    values?: Tensor,
    gradient?: Tensor,
  ) => {
    if (!values || !gradient) return null;
    const columns = id.includes("W") ? (values.shape[1] ?? 1) : 1;
    return (
      <div key={id} class="explain-pair" style={{ "--columns": columns }}>
        <Tile symbol={symbol} name={name} kind={kind}>
          {kind === "output" ? (
            shown(id, name, values)
          ) : (
            <div class="explain-grid">
              {list(values).map((value, flat) => (
                <Entry
                  key={flat}
                  label={`${name} ${kind === "input" ? "" : `${kind} `}${indexes(flat, values.shape).join(", ")}`}
                  value={value}
                  onEdit={(to) => edit(id, flat, to)}
                />
              ))}
            </div>
          )}
        </Tile>
        <Tile name="gradient" kind="gradient">
          {shown(`d${id}`, `Gradient of ${name}`, gradient)}
        </Tile>
      </div>
    );
  };
  const columns = ledger.outputs.flatMap((y, n) => [
    ...(["W", "b"] as const).map((letter) => {
      const id = `${n}.${letter}`;
      const kind = letter === "W" ? "weight" : "bias";
      return column(
        id,
        `\\${letter}`,
        `layer ${n / 2 + 1}`,
        kind,
        net.arrays[id],
        ledger.gradients[id],
      );
    }),
    column(
      String(n),
      "",
      walk.layers[n]?.replace(/dense.*/, "sums") ?? "",
      "output",
      y,
      ledger.arriving[n],
    ),
  ]);
  return (
    <div class="explain-board">
      <div class="explain-columns">
        {column("-1", tex`\x`, "input", "input", sample, ledger.input_gradient)}
        {columns}
        {walk.layers.length === 3 && (
          <div class="explain-pair" style={{ "--columns": 1 }}>
            <Tile symbol="\p" name="" kind="output">
              {shown("probabilities", "Probabilities", ledger.probabilities)}
            </Tile>
            <Tile symbol="\T" name="target" kind="input">
              {shown("targets", "Targets", ledger.targets)}
            </Tile>
          </div>
        )}
      </div>
      <div class="row explain-controls">
        <Wiring layers={Object.values(net.arrays).filter(({ shape }) => shape.length > 1)} />
        <b class={now === "loss" ? "explain-now" : undefined}>
          <Tex>{tex`\L =`}</Tex> <Value of={ledger.loss} id="loss" kind="loss" />
        </b>
        <Select
          label="Activation"
          options={BENDS}
          value={net.activation}
          onChange={(activation) => changeNet({ activation })}
        />
        <Ladder label="Rate" rungs={RATES} chosen={rate} />
        <button type="button" onClick={() => changeNet({ arrays: ledger.after })}>
          <Icon name="step" /> Apply the update
        </button>
        <button type="button" onClick={zeroAll}>
          Set all to 0
        </button>
        <button
          type="button"
          onClick={() => {
            tiny.value = FIRST;
          }}
        >
          <Icon name="reset" /> Reset
        </button>
      </div>
    </div>
  );
}
