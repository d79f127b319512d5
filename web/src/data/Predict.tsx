// Unlabelled samples: choose a model, see what it says, and take the answers away.

import { useState } from "preact/hooks";
import type { DataPreview } from "../python/api";
import { models } from "../python/models";
import { rows } from "../python/tensor";
import { bytesOf, download, FileButton } from "../ui/files";
import { count } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Sample } from "./Preview";
import { predict, predictions } from "./state";

export interface OfferedModel {
  name: string;
  bytes: () => Promise<Uint8Array>;
}

export function Predict({ preview, offered }: { preview: DataPreview; offered: OfferedModel[] }) {
  const [chosen, setChosen] = useState(0);
  const candidates = offered.map(({ name, bytes }) => ({
    label: name,
    run: () => predict(name, bytes),
  }));
  if (preview.shape.join() === "28,28") {
    // Train's present network is among the offered ones already.
    const readers = models.value.filter(({ id }) => id !== "training");
    candidates.unshift(
      ...readers.map(({ id, label, content }) => ({
        label,
        run: () => predict(content ? label : id, content),
      })),
    );
  }
  const result = predictions.value;
  return (
    <div class="stack">
      {preview.classes.length > 0 && <h3>{count(preview.unlabelled)} more have no labels</h3>}
      {preview.loose && (
        <ul class="data-loose" aria-label="The first unlabelled pictures">
          {rows(preview.loose).map((pixels, index) => (
            <li key={index}>
              <Sample pixels={pixels} />
              <span title={result?.first[index]}>{result?.first[index] ?? "?"}</span>
            </li>
          ))}
        </ul>
      )}
      <div class="row data-choices">
        {candidates.length > 0 && (
          <>
            <label class="field">
              Model to predict with
              <select
                value={chosen}
                onChange={({ currentTarget }) => {
                  setChosen(currentTarget.selectedIndex);
                  predictions.value = null;
                }}
              >
                {candidates.map(({ label }, index) => (
                  <option key={index} value={index}>
                    {label}
                  </option>
                ))}
              </select>
            </label>
            <button
              type="button"
              class={result ? "" : "primary"}
              onClick={() => candidates[chosen]?.run()}
            >
              Predict
            </button>
          </>
        )}
        <FileButton
          onFiles={([file]) => file && predict(file.name, () => bytesOf(file))}
          input={{ accept: ".npz" }}
        >
          Predict with a model file
        </FileButton>
        {result && (
          <button
            type="button"
            class="primary"
            onClick={() => download("predictions.csv", result.csv, "text/csv")}
          >
            <Icon name="download" />
            Download predictions
          </button>
        )}
      </div>
      <p class="note" role="status">
        {result
          ? `Predicted: ${result.counts.map(([name, n]) => `“${name}” × ${count(n)}`).join(", ")}.`
          : !candidates.length && "First train a model on labelled data of the same kind."}
      </p>
    </div>
  );
}
