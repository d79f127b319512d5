import "./data.css";
import { useEffect } from "preact/hooks";
import { Alert, messageOf } from "../ui/Alert";
import { FileButton, useDrop } from "../ui/files";
import { reveal } from "../ui/focus";
import { fileSize } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Choices, Question } from "./Choices";
import { checksumOf, dataTitle } from "./names";
import { type OfferedModel, Predict } from "./Predict";
import { Preview, summary } from "./Preview";
import { type Answers, arriving, asked, failure, load, shown, working } from "./state";
import { dropped, findUpload, forget, kept, picked, refreshKept } from "./uploads";

interface Props {
  /** The recipe's `data`. */
  current: string;
  /** Labelled data is ready; a recipe's `data` calls it by this name. */
  onUse: (data: { name: string }) => unknown;
  /** The user wants to start training on the data that is in use. */
  onTrain?: () => void;
  /** The user's models, for predicting unlabelled data. */
  models?: () => OfferedModel[];
}

export function OwnData({ current, onUse, onTrain, models }: Props) {
  const dragging = useDrop((files) => {
    reveal("data-title");
    open(dropped(files));
  });
  useEffect(() => void refreshKept(), []);

  async function open(upload: Parameters<typeof load>[0], given: Answers | string = current) {
    arriving.value++;
    try {
      const preview = await load(upload, given);
      if (preview) await onUse({ name: preview.name });
      return Boolean(preview);
    } finally {
      arriving.value--;
    }
  }

  function remove(name: string) {
    if (checksumOf(name) === shown.value?.upload.checksum) shown.value = null;
    forget(name).catch((error) => (failure.value = messageOf(error)));
  }

  const [data, question, job] = [shown.value, asked.value, working.value];
  return (
    <section class={`stack data-panel ${dragging ? "dragging" : ""}`} aria-labelledby="data-title">
      <div class="row spread">
        <div class="data-heading">
          <h2 id="data-title">Your own data</h2>
          <p class="note">
            Choose or drop CSV, IDX or NumPy files, or images with a folder for each class; zipped
            or not. Nothing leaves this browser.
          </p>
        </div>
        <div class="row">
          <FileButton
            onFiles={(files) => open(picked(files))}
            input={{ multiple: true, "data-testid": "data-input" }}
          >
            Choose files
          </FileButton>
          <FileButton
            icon="image"
            onFiles={(files) => open(picked(files))}
            input={{ webkitdirectory: true, "data-testid": "data-folder" }}
          >
            Choose a folder
          </FileButton>
        </div>
      </div>

      {kept.value.length > 0 && (
        <ul class="row data-kept" aria-label="Data kept in this browser">
          {kept.value.map(({ name, bytes }) => (
            <li key={checksumOf(name)}>
              <button
                type="button"
                aria-pressed={checksumOf(name) === checksumOf(current)}
                onClick={() => open(() => findUpload(name), name)}
              >
                <span>{dataTitle(name)}</span>
                <small>{fileSize(bytes)}</small>
              </button>
              <button
                type="button"
                class="icon quiet"
                title="Remove from this browser"
                aria-label={`Remove ${dataTitle(name)} from this browser`}
                onClick={() => remove(name)}
              >
                <Icon name="trash" />
              </button>
            </li>
          ))}
        </ul>
      )}

      {job && (
        <div class="data-progress">
          <span class="note">{job.doing}…</span>
          <progress value={job.share} aria-label={job.doing} />
          <button type="button" class="quiet" onClick={() => job.cancel()}>
            Cancel
          </button>
        </div>
      )}
      <Alert action={{ label: "Dismiss", run: () => (failure.value = "") }}>{failure.value}</Alert>
      {question && (
        <Question
          question={question.question}
          onAnswer={(more) => open(question.upload, { ...question.answers, ...more })}
          onCancel={() => (asked.value = null)}
        />
      )}

      <p role="status" class={data ? "data-summary" : "visually-hidden"} data-testid="data-summary">
        {data && (
          <>
            <strong>{dataTitle(data.preview.name)}</strong> {summary(data.preview)}
          </>
        )}
      </p>
      {data && (
        <>
          <Choices
            choices={data.preview.choices}
            answers={data.answers}
            onChange={(answers) => open(data.upload, answers)}
          />
          <Preview preview={data.preview} />
          {onTrain && data.preview.trainable && (
            <div class="row">
              <button
                type="button"
                class="primary"
                disabled={arriving.value > 0}
                onClick={async () => {
                  const inUse = data.preview.name === current;
                  if (inUse || (await open(data.upload, data.answers))) onTrain();
                }}
              >
                <Icon name="play" />
                Train on this data
              </button>
            </div>
          )}
          {data.preview.unlabelled > 0 && (
            <Predict key={data.preview.name} preview={data.preview} offered={models?.() ?? []} />
          )}
        </>
      )}
    </section>
  );
}
