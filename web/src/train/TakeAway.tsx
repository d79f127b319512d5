import { computed } from "@preact/signals";
import { useState } from "preact/hooks";
import { trainer } from "../python/worker";
import { Alert } from "../ui/Alert";
import { contentOf, FileButton } from "../ui/files";
import { Icon, type IconName } from "../ui/Icon";
import { useAction } from "../ui/useAction";
import { openFile } from "./bench";
import { downloadCurves, downloadModel, downloadPytorch, downloadScript } from "./exports";
import { keptRuns } from "./kept";
import { current, progress, recipe, settings } from "./state";

const MAX_MODEL_BYTES = 400e6;

const hasNetwork = computed(() => progress.value !== null);
const hasCurves = computed(() => Boolean(progress.value?.steps));

/** The file is checked before it takes the bench, so a bad one leaves the present run alone. */
async function loadModel(file: File): Promise<void> {
  const content = await contentOf(file, MAX_MODEL_BYTES);
  const data = settings.peek()?.data ?? "mnist";
  const query = await trainer.call("train.files.identify", { content, name: file.name, data });
  await openFile(file.name, query, content);
}

export function TakeAway() {
  const { error, attempt } = useAction();
  const [copied, setCopied] = useState("");
  const link = `${location.href.split("#")[0]}#/train?${recipe.value}`;
  const experiment = current.value;
  const name = () => keptRuns.peek().find(({ id }) => id === experiment?.plan.id)?.name ?? "model";
  const file = () => experiment?.file() ?? Promise.reject(new Error("There is no network yet."));

  async function copyLink() {
    try {
      await navigator.clipboard.writeText(link);
      setCopied(link);
    } catch {
      throw new Error(`The browser would not copy the link. It is ${link}`);
    }
  }
  const offers: [IconName, string, string, boolean, () => unknown][] = [
    [
      copied === link ? "check" : "link",
      copied === link ? "Link copied" : "Copy link",
      "It reproduces this run.",
      Boolean(recipe.value),
      copyLink,
    ],
    [
      "download",
      "Model (.npz)",
      "np.load opens it too.",
      hasNetwork.value,
      async () => downloadModel(name(), await file()),
    ],
    [
      "download",
      "Curves (.csv)",
      "Loss and accuracy.",
      hasCurves.value,
      () => downloadCurves([progress.peek() ?? []].flat().map((run) => ({ ...run, name: name() }))),
    ],
    [
      "code",
      "pynn script",
      "Repeats this run in Python.",
      Boolean(recipe.value),
      () => downloadScript(name(), recipe.peek()),
    ],
    [
      "code",
      "PyTorch script",
      "Goes beside the .npz.",
      hasNetwork.value,
      async () => downloadPytorch(name(), await file()),
    ],
  ];
  return (
    <section class="card train-take" aria-labelledby="train-take">
      <h2 id="train-take">Take it away</h2>
      <ul>
        {offers.map(([icon, label, note, enabled, action], index) => (
          <li key={index}>
            <button type="button" disabled={!enabled} onClick={() => attempt(action)}>
              <Icon name={icon} />
              <span aria-live="polite">{label}</span>
            </button>
            <span class="note">{note}</span>
          </li>
        ))}
        <li>
          <FileButton
            input={{ accept: ".npz", "data-testid": "model-input" }}
            onFiles={([chosen]) => chosen && attempt(() => loadModel(chosen))}
          >
            Load a model
          </FileButton>
          <span class="note">To test or to resume.</span>
        </li>
      </ul>
      <Alert>{error}</Alert>
    </section>
  );
}
