import { computed } from "@preact/signals";
import { Alert } from "../ui/Alert";
import { Icon } from "../ui/Icon";
import { catalogue, current, design, notice, prepare, progress, state } from "./bench";
import { downloadModel } from "./exports";
import { checkpointOf, isStored, keptRuns, storeFault } from "./kept";
import { readsDigits } from "./offer";
import { Queue } from "./Sweep";

const failure = computed(() => (state.value === "diverged" && progress.value?.failure) || "");
const hint = computed(() => progress.value?.hints[0]?.text ?? "");

function StoreFault() {
  if (!storeFault.value) return null;
  const run = keptRuns.value.find(({ id }) => !isStored(id));
  const save = run && {
    label: "Download the run",
    run: async () => downloadModel(run.name, await checkpointOf(run)),
  };
  return (
    <Alert action={save}>
      {storeFault.value} New runs last only until this tab closes, so download any that you want to
      keep{storeFault.value.includes("full") && ", or delete old ones"}.
    </Alert>
  );
}

/** What has gone wrong, or has happened unasked. */
export function Messages() {
  const experiment = current.value;
  const fault = experiment?.fault.value;
  const first = catalogue.value?.presets[0];
  const remedy = fault?.inRecipe
    ? first && { label: "Start over", run: () => prepare(first.recipe) }
    : { label: "Try again", run: () => experiment?.wake() };
  const restarted = experiment?.restarts.value
    ? "Python stopped unexpectedly, so the run was picked up from its last checkpoint."
    : "";
  return (
    <>
      <Alert action={remedy}>{fault?.text}</Alert>
      <Alert>{failure.value && `${failure.value} Its last finite weights are kept.`}</Alert>
      <StoreFault />
      <div role="status" class="train-remarks">
        {(restarted || notice.value) && <p class="callout">{restarted || notice.value}</p>}
      </div>
      <Queue />
    </>
  );
}

/** What the curves say, and where the network can be taken next. */
export function Advice() {
  const resting = state.value === "paused" || state.value === "done";
  return (
    <div class="train-remarks">
      <div role="status" class="train-remarks">
        {hint.value && (
          <p class="callout">
            <Icon name="hint" />
            {hint.value}
          </p>
        )}
      </div>
      {resting && design.value && (
        <p class="row train-onward">
          <span class="note">With this network:</span>
          {readsDigits(design.value) && <a href="#/draw?model=training">draw digits for it</a>}
          <a href="#/explain/backward?model=training">follow a gradient back</a>
          <a href="#/explain/update?model=training">update one weight</a>
        </p>
      )}
    </div>
  );
}
