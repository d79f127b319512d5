import { useLayoutEffect, useRef } from "preact/hooks";
import { count, shape } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";
import { change } from "./bench";
import { Entry } from "./Entry";
import { titleOf } from "./settings";
import { catalogue, design } from "./state";

/** Each kind's arguments: a name, the value that a new layer has, and whether it may be left out. */
const KINDS = new Map<string, [name: string, usual: string, optional?: true][]>([
  [
    "dense",
    [
      ["Neurons", "64"],
      ["Γ", "dot", true],
    ],
  ],
  [
    "conv",
    [
      ["Filters", "8"],
      ["Kernel", "3"],
      ["Stride", "1", true],
      ["Padding", "0", true],
    ],
  ],
  ["maxpool", [["Size", "2"]]],
  ["relu", []],
  ["sigmoid", []],
  ["tanh", []],
  ["dropout", [["Share", "0.2"]]],
  ["batchnorm", []],
]);

/** A layer as a recipe writes it. */
function write(kind: string, given: string[] = []): string {
  const known = KINDS.get(kind) ?? [];
  const values = known.map(([, usual], index) => given[index] || usual);
  const last = known.findLastIndex(([, usual, optional], i) => !optional || values[i] !== usual);
  return [kind, ...values.slice(0, last + 1)].join(":");
}

function Arguments({ spec, onChange }: { spec: string; onChange: (spec: string) => void }) {
  const [kind = "", ...given] = spec.split(":");
  return (
    <div class="train-arguments">
      {KINDS.get(kind)?.map(([name, usual], index) => {
        const set = (value: string) =>
          onChange(write(kind, Object.assign([...given], { [index]: value })));
        const value = given[index] ?? usual;
        const step = kind === "dropout" ? 0.05 : 1;
        return (
          // biome-ignore lint/a11y/noLabelWithoutControl: Entry is an input
          <label key={name} class="field">
            <span class="note">{name}</span>
            {name === "Γ" ? (
              <select value={value} onChange={({ currentTarget }) => set(currentTarget.value)}>
                {catalogue.value?.choices.gamma?.map((gamma) => (
                  <option key={gamma}>{gamma}</option>
                ))}
              </select>
            ) : (
              <Entry value={value} onCommit={set} input={{ type: "number", min: 0, step }} />
            )}
          </label>
        );
      })}
    </div>
  );
}

/** The network as a row of cards, from its input to its output. */
export function Layers({ net }: { net: string }) {
  const specs = net.split(",").filter(Boolean);
  const list = useRef<HTMLOListElement>(null);
  const focus = useRef("");
  useLayoutEffect(() => {
    if (focus.current) list.current?.querySelector<HTMLElement>(focus.current)?.focus();
    focus.current = "";
  });
  /** The keyboard's focus follows the layer that was added or moved. */
  const set = (next: string[], place?: number, control = "") => {
    if (place !== undefined) focus.current = `[data-place="${place}"] ${control}`;
    change({ net: next.join(",") });
  };
  const add = (kind: string) => {
    const flat = specs.findIndex((spec) => spec.startsWith("dense"));
    const output = specs.findLastIndex((spec) => spec.startsWith("dense"));
    const wanted = kind === "conv" || kind === "maxpool" ? flat : output;
    const place = wanted < 0 ? specs.length : wanted;
    set(specs.toSpliced(place, 0, write(kind)), place, ":is(input, [name=close])");
  };

  const card = (spec: string, place: number) => {
    const planned = design.value?.layers[place];
    const known = planned?.spec === spec ? planned : undefined;
    const broken = known && !known.shape && (!place || design.value?.layers[place - 1]?.shape);
    const doubtful = design.value?.cautions.some(({ layer }) => layer === place);
    const title = titleOf(spec.split(":")[0] ?? "");
    const others = specs.toSpliced(place, 1);
    const tool = (icon: IconName, label: string, to: number, next: string[]) => (
      <button
        type="button"
        class="quiet icon"
        name={icon}
        aria-label={`${label}: layer ${place + 1}, ${title}`}
        title={label}
        disabled={to < 0 || to >= next.length}
        onClick={() =>
          set(next, to, to > 0 && to < next.length - 1 ? `[name=${icon}]` : "button:enabled")
        }
      >
        <Icon name={icon} />
      </button>
    );
    return (
      <li key={place} data-place={place} class={broken ? "broken" : doubtful ? "doubtful" : ""}>
        <strong>
          <span class="note">{place + 1}</span> {title}
          {(broken || doubtful) && <Icon name="warning" />}
        </strong>
        <Arguments spec={spec} onChange={(changed) => set(specs.with(place, changed))} />
        <p class="note">
          {known?.shape ? `→ ${shape(known.shape)}` : broken ? "impossible" : "→ ?"}
          {known?.parameters ? ` · ${count(known.parameters)} parameters` : ""}
        </p>
        <div class="train-layer-tools">
          {tool("left", "Move earlier", place - 1, others.toSpliced(place - 1, 0, spec))}
          {tool("right", "Move later", place + 1, others.toSpliced(place + 1, 0, spec))}
          {tool("close", "Remove", Math.min(place, others.length - 1), others)}
        </div>
      </li>
    );
  };

  return (
    <div class="stack">
      <ol ref={list} class="train-layers" aria-label="Layers">
        <li class="train-input">
          <strong>Input</strong>
          <p class="note">{design.value ? shape(design.value.input) : "?"}</p>
        </li>
        {specs.map(card)}
      </ol>
      <div class="row train-add">
        {[...KINDS.keys()].map((kind) => (
          <button
            key={kind}
            type="button"
            aria-label={`Add ${titleOf(kind)}`}
            onClick={() => add(kind)}
          >
            <Icon name="plus" />
            {titleOf(kind)}
          </button>
        ))}
      </div>
    </div>
  );
}
