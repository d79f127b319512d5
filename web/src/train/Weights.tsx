import { useState } from "preact/hooks";
import { extent } from "../python/tensor";
import { trainer } from "../python/worker";
import { number, shape } from "../ui/format";
import { Pager } from "../ui/Pager";
import { Legend, Picture } from "../ui/Picture";
import { useLook } from "./looking";
import { design } from "./state";
import { Tiles } from "./Tiles";

const PAGE = 50;

/** A layer's weights as pictures: what each neuron or filter looks for. */
export function Weights() {
  const layers = (design.value?.layers ?? [])
    .map(({ spec }, place) => ({ spec, place }))
    .filter(({ spec }) => /^(dense|conv)/.test(spec));
  const [choice, choose] = useState({ place: 0, first: 0 });
  const { place = 0, spec = "" } = layers.find((l) => l.place === choice.place) ?? layers[0] ?? {};
  const neurons = Number(spec.split(":")[1]);
  const first = choice.first < neurons ? choice.first : 0;
  const { value } = useLook(
    async (run) =>
      spec ? trainer.call("train.watch.weights", { run, place, first, count: PAGE }) : null,
    [place, first],
  );
  if (design.value && !spec) return <p class="empty">This network has no dense or conv layer.</p>;
  if (!value) return <p class="empty">The weights appear here, and change as they learn.</p>;

  const { tiles, matrix } = value;
  const unit = value.shape.length === 4 ? "Filter" : "Neuron";
  const last = value.first + (tiles?.shape[0] ?? 0) - 1;
  return (
    <>
      <div class="row spread">
        <select
          aria-label="Layer"
          value={place}
          onChange={({ currentTarget }) => choose({ place: Number(currentTarget.value), first: 0 })}
        >
          {layers.map((layer) => (
            <option key={layer.place} value={layer.place}>
              Layer {layer.place + 1}, {layer.spec}
            </option>
          ))}
        </select>
        {tiles && (
          <Pager
            page={first / PAGE}
            pages={Math.ceil(value.neurons / PAGE)}
            text={`${value.first} to ${last} of ${value.neurons}`}
            onTurn={(page) => choose({ place, first: page * PAGE })}
          />
        )}
      </div>
      {tiles && (
        <Tiles
          pictures={tiles}
          label="Weights"
          name={(index) => `${unit} ${value.first + index}`}
        />
      )}
      {matrix && (
        <Picture
          class="train-matrix"
          tensor={matrix}
          scale="signed"
          label="The layer's weights"
          describe={({ row, column }, w) => `input ${row} → neuron ${column}: ${number(w)}`}
        />
      )}
      <p class="row spread note train-foot">
        <span>
          W is {shape(value.shape)}. {matrix && "A row for each input, a column for each neuron"}
          {matrix && `${matrix.shape}` !== `${value.shape}` && `; the first ${shape(matrix.shape)}`}
          {tiles && `Each picture is one ${unit.toLowerCase()}, on its own scale`}
          {value.channels > 1 && ", with a patch for each channel"}.
        </span>
        <Legend limit={matrix ? extent(matrix) : undefined} />
      </p>
    </>
  );
}
