import type { Signal } from "@preact/signals";
import type { Place, WeightStep } from "../../python/api";
import { Select } from "../parts/controls";
import { Tile } from "../parts/Figure";
import { indexes } from "../parts/layout";
import { Sheet } from "../parts/Sheet";

const ARRAYS: Record<string, string> = {
  W: "weights",
  b: "biases",
  scale: "scales",
  shift: "shifts",
};
const NEURON_AXES = ["From input", "To neuron"];
const FILTER_AXES = ["Row", "Column", "Map", "Filter"];

/** Any parameter of the network, chosen from a picture of its gradients or by its indexes. */
export function WeightPicker({ step, place }: { step: WeightStep; place: Signal<Place | null> }) {
  const { array, gradients } = step;
  const position = indexes(step.index, gradients.shape);
  const sizes = gradients.shape.slice(-position.length);
  const layers = [...new Set(Object.keys(step.arrays).map((name) => name.split(".")[0]))];
  const names = step.arrays[array]?.startsWith("conv") ? FILTER_AXES : NEURON_AXES;
  return (
    <Tile
      symbol="\role{gradient}{\partial L / \partial w}"
      name="choose one"
      kind="gradient"
      shape={gradients.shape}
    >
      <Sheet
        tensor={gradients}
        label="The gradient of each weight. Choose one."
        selected={step.index}
        onSelect={(index) => {
          place.value = { array, index };
        }}
      />
      <Select
        label="Parameters"
        options={Object.entries(step.arrays).map(([name, layer]) => {
          const [before, letter = ""] = name.split(".");
          return [name, `Layer ${layers.indexOf(before) + 1} ${ARRAYS[letter]} (${layer})`];
        })}
        value={array}
        onChange={(array) => {
          place.value = { array, index: null };
        }}
      />
      <div class="explain-indexes">
        {position.map((index, axis) => (
          <label key={axis} class="field">
            {names.at(axis - position.length)}
            <input
              type="number"
              min={0}
              max={(sizes[axis] ?? 1) - 1}
              value={index}
              onChange={({ currentTarget: input }) => {
                if (!input.value || !input.reportValidity()) return;
                const chosen = position.with(axis, input.valueAsNumber);
                place.value = {
                  array,
                  index: chosen.reduce((flat, i, k) => flat * (sizes[k] ?? 1) + i),
                };
              }}
            />
          </label>
        ))}
      </div>
    </Tile>
  );
}
