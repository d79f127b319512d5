import { trainer } from "../python/worker";
import { Legend } from "../ui/Picture";
import { Boundary } from "./Boundary";
import { useLook } from "./looking";
import { design } from "./state";
import { Tiles } from "./Tiles";

/** For 2-D data: each hidden neuron's own map, and the decision that they add up to. */
export function Maps() {
  const { value } = useLook((run) => trainer.call("train.watch.maps", { run }));
  if (!value) return <p class="empty">The decision boundary appears here.</p>;
  return (
    <div class="train-maps">
      <div class="stack">
        {value.hidden.map(({ layer, neurons, maps }, depth) => (
          <div key={depth} class="stack train-neurons">
            <h3 class="note">
              {layer}
              {neurons !== maps.shape[0] && ` (the first ${maps.shape[0]})`}
            </h3>
            <Tiles
              pictures={maps}
              label={`Hidden layer ${depth + 1} over the plane`}
              name={(index) => `Neuron ${index}`}
            />
          </div>
        ))}
        <p class="note">
          {value.hidden.length
            ? "Each square is one neuron's output over the plane, on its own scale."
            : "This network has no hidden neurons."}
        </p>
        <Legend />
      </div>
      <Boundary map={value.boundary} points={value.points} classes={design.value?.classes} />
    </div>
  );
}
