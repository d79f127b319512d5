import type { Score } from "../../python/api";
import { Alert } from "../../ui/Alert";
import { download, FileButton } from "../../ui/files";
import { count, percent } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { useAction } from "../../ui/useAction";
import { chosenId, chosenModel } from "../model";
import { Waiting } from "../why/Waiting";
import { drawings } from "./drawings";
import { fineTune, keptModels, lastTuned, loadModel, tuning, tuningError } from "./models";
import { ShelfNotes } from "./ShelfNotes";

function ScoreRow({ name, score: { before, after, total } }: { name: string; score: Score }) {
  return (
    <tr>
      <th scope="row">
        {name} <small>({count(total)})</small>
      </th>
      {[before, after].map((right, key) => (
        <td key={key} data-value={right / total} title={`${count(right)} of ${count(total)}`}>
          {percent(right / total, 1)}
        </td>
      ))}
    </tr>
  );
}

function Scores() {
  const tuned = lastTuned.value;
  if (!tuned || !keptModels.items.value.some(({ label }) => label === tuned.label)) return null;
  return (
    <table class="kept-scores">
      <caption>
        “{tuned.label}” is ready. It has seen your drawings, so try it on a new one too.
      </caption>
      <thead>
        <tr>
          <th scope="col">Read correctly</th>
          <th scope="col">Before</th>
          <th scope="col">After</th>
        </tr>
      </thead>
      <tbody>
        <ScoreRow name="Your drawings" score={tuned.drawings} />
        <ScoreRow name="MNIST test digits" score={tuned.mnist} />
      </tbody>
    </table>
  );
}

function List() {
  const items = keptModels.items.value;
  if (!items.length) return null;
  return (
    <ul class="kept-list">
      {items.map((model) => (
        <li key={model.id}>
          <button
            type="button"
            aria-pressed={model.id === chosenModel.value.id}
            onClick={() => {
              chosenId.value = model.id;
            }}
          >
            {model.label}
          </button>
          <button
            type="button"
            class="quiet icon"
            aria-label={`Download ${model.label}`}
            onClick={() => download(`${model.label}.npz`, model.content)}
          >
            <Icon name="download" />
          </button>
          <button
            type="button"
            class="quiet icon"
            aria-label={`Delete ${model.label}`}
            onClick={() => keptModels.remove([model])}
          >
            <Icon name="trash" />
          </button>
        </li>
      ))}
    </ul>
  );
}

/** Fine-tuning, and the models that it has made or the user has loaded. */
export function Tuning() {
  const { news, error, attempt } = useAction();
  const running = tuning.value;
  const toggle = () => {
    if (running) tuning.value = null;
    else attempt(() => fineTune(chosenModel.value));
  };
  return (
    <section class="card kept-models" aria-labelledby="kept-models">
      <header class="row">
        <h2 id="kept-models">Your models</h2>
      </header>
      <p class="note">
        Fine-tuning trains a copy of “{chosenModel.value.label}” on your drawings, mixed with MNIST
        so that it does not forget everyone else’s.
      </p>
      <div class="row kept-tools">
        <button
          type="button"
          class={running ? undefined : "primary"}
          disabled={!running && !drawings.items.value.length}
          onClick={toggle}
        >
          <Icon name={running ? "stop" : "play"} /> {running ? "Stop" : "Fine-tune a copy"}
        </button>
        <FileButton
          input={{ accept: ".npz", "data-testid": "model-input" }}
          onFiles={([file]) => file && attempt(() => loadModel(file))}
        >
          Load a model
        </FileButton>
      </div>
      {running && <Waiting doing="Fine-tuning" share={running.share} />}
      <div class="kept-outcome" role="status">
        {news ? <p class="note">{news}</p> : !running && <Scores />}
      </div>
      <List />
      <Alert>{error || tuningError.value}</Alert>
      <ShelfNotes shelf={keptModels} />
    </section>
  );
}
