import { useEffect, useRef } from "preact/hooks";
import type { ChosenNeuron, LitLayer, LitNeuron } from "../../python/api";
import type { Tensor } from "../../python/tensor";
import { number, shape } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Picture } from "../../ui/Picture";
import { unitName } from "./Layer";

interface Props {
  neuron: LitNeuron;
  layers: LitLayer[];
  classes: string[];
  /** The class whose output is traced, if there is a digit. */
  answer?: string;
  onChoose: (chosen: ChosenNeuron | null) => void;
}

const COMBINED: Record<string, string> = { dot: "Σ inputs × weights", max: "Largest input" };

/** The lines of its sum, each with a name. */
function arithmetic({ unit, gamma, combined, bias, values }: LitNeuron, layer: LitLayer) {
  const { specs, kind, units, levels } = layer;
  const lines: Array<[string, number | undefined]> = [[COMBINED[gamma] ?? `Γ: ${gamma}`, combined]];
  if (bias !== null) lines.push(["+ bias", bias], ["= sum", values[0]]);
  for (const [step, spec] of specs.entries()) {
    const name = step < specs.length - 1 ? `After ${spec}` : `Activation (${spec})`;
    if (step) lines.push([name, values[step]]);
  }
  if (kind === "classes") lines.push(["Probability", levels.data[units.indexOf(unit)]]);
  return lines;
}

function Sheet({
  tensor,
  title,
  sizes,
}: {
  tensor: Tensor | null;
  title: string;
  sizes: number[];
}) {
  if (!tensor) return null;
  return (
    <figure>
      <Picture
        tensor={tensor}
        scale="signed"
        label={title}
        describe={(_, value) => (Number.isNaN(value) ? "–" : number(value))}
      />
      <figcaption>
        {title} <small>{shape(sizes)}</small>
      </figcaption>
    </figure>
  );
}

/** From one neuron's inputs to its activation. */
export function Neuron({ neuron, layers, classes, answer, onChoose }: Props) {
  const { layer, unit, place, map } = neuron;
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => panel.current?.scrollIntoView({ block: "nearest" }), []);
  const [own, before] = [layers[layer] as LitLayer, layers[layer - 1]];

  const isOutput = own.kind === "classes";

  const close = () => {
    const diagram = panel.current?.parentElement;
    diagram?.querySelector<HTMLElement>(".why-units :checked")?.focus({ preventScroll: true });
    onChoose(null);
  };
  return (
    <div ref={panel} class="stack why-neuron">
      <div class="row spread">
        <h3>
          {unitName(own, unit, classes)}
          {!isOutput && ` of layer ${layer + 1}`}
          {place && `, at row ${place[0]}, column ${place[1]}`}
        </h3>
        <button type="button" class="quiet icon" aria-label="Close this neuron" onClick={close}>
          <Icon name="close" />
        </button>
      </div>
      <div class="why-arithmetic">
        <div class="why-sheets">
          {map && place && (
            <figure>
              <Picture
                tensor={map}
                scale="signed"
                label="The feature map. Choose a place in it with the arrow keys and Enter."
                selected={{ row: place[0], column: place[1] }}
                onSelect={({ row, column }) => onChoose({ layer, unit, place: [row, column] })}
              />
              <figcaption>
                Pick a place <small>{shape(map.shape)}</small>
              </figcaption>
            </figure>
          )}
          <Sheet tensor={neuron.inputs} title="Inputs" sizes={neuron.shape} />
          <Sheet tensor={neuron.weights} title="Weights" sizes={neuron.shape} />
          <Sheet tensor={neuron.products} title="Products" sizes={neuron.shape} />
        </div>
        <dl>
          {arithmetic(neuron, own).map(([name, value = Number.NaN], key) => (
            <div key={key}>
              <dt>{name}</dt>
              <dd data-value={value}>{number(value, 4)}</dd>
            </div>
          ))}
        </dl>
      </div>
      {answer && (
        <p class="row note why-sources">
          <span>
            {!isOutput &&
              `${map ? "This map" : "It"} adds about ${number(neuron.importance, 2)} to output ${answer}. `}
            {before && neuron.sources.length > 0 && "Fed most by:"}
          </span>
          {before &&
            neuron.sources.map(([source, value], key) => (
              <button
                key={key}
                type="button"
                onClick={() => onChoose({ layer: layer - 1, unit: source, place: null })}
              >
                {unitName(before, source, classes)}: {number(value, 2)}
              </button>
            ))}
        </p>
      )}
    </div>
  );
}
