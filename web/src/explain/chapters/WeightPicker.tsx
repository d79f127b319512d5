import type { Signal } from "@preact/signals";
import type { Place, WeightStep } from "../../python/api";
import { Tile } from "../parts/Figure";
import { indexes } from "../parts/layout";
import { Sheet } from "../parts/Sheet";

const ARRAYS: Record<string, string> = {
  W: "weights",
  b: "biases",
  scale: "scales",
  shift: "shifts",
};

/** Any parameter of the network, chosen from a picture of its gradients or by its indexes. */
export function WeightPicker({ step, place }: { step: WeightStep; place: Signal<Place | null> }) {
  const { array, gradients } = step;
  return (
    <Tile
      symbol="\role{gradient}{\partial L / \partial w}"
      name="choose a weight"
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
      <select
        aria-label="Parameters"
        value={array}
        onChange={(event) => {
          place.value = { array: event.currentTarget.value, index: null };
        }}
      >
        {Object.entries(step.arrays).map(([name, layer]) => (
          <option key={name} value={name}>
            {name} · {ARRAYS[name.split(".")[1] ?? ""]} of {layer}
          </option>
        ))}
      </select>
      <div class="explain-indexes">
        {indexes(step.index, gradients.shape).map((position, axis, all) => {
          const sizes = gradients.shape.slice(-all.length);
          return (
            <input
              key={axis}
              type="number"
              aria-label={`Index ${axis + 1} of the weight`}
              min={0}
              max={(sizes[axis] ?? 1) - 1}
              value={position}
              onChange={({ currentTarget: input }) => {
                if (!input.value || !input.reportValidity()) return;
                const chosen = all.with(axis, input.valueAsNumber);
                place.value = {
                  array,
                  index: chosen.reduce((flat, i, k) => flat * (sizes[k] ?? 1) + i),
                };
              }}
            />
          );
        })}
      </div>
    </Tile>
  );
}
