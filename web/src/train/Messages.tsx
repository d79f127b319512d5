import { computed } from "@preact/signals";
import { Alert } from "../ui/Alert";
import { Icon } from "../ui/Icon";
import { downloadModel } from "./exports";
import { checkpointOf, isStored, keptRuns, storeFault } from "./kept";
import { readsDigits } from "./offer";
import { Queue } from "./Sweep";
import { current, design, notice, progress, state } from "./state";

const failure = computed(() => (state.value === "diverged" && progress.value?.failure) || "");
const hint = computed(() => progress.value?.hints[0]?.text ?? "");
const ailment = computed(() => progress.value?.hints[0]?.kind);
/** A hint's figures change all through a run, but a screen reader is told of it only once. */
const spokenHint = computed(() => ailment.value && hint.peek());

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

/** What has gone wrong, what the curves say, and what has happened unasked. */
export function Messages() {
  const experiment = current.value;
  const fault = experiment?.fault.value;
  const retry = { label: "Try again", run: () => experiment?.wake() };
  const unopened = experiment?.plan.content && !experiment.progress.value;
  const wayOut = unopened ? " Reset starts its recipe afresh." : "";
  const restarted = experiment?.restarts.value
    ? "Python stopped unexpectedly, so the run was picked up from its last checkpoint."
    : "";
  return (
    <>
      <Alert action={retry}>{fault && !fault.inRecipe && fault.text + wayOut}</Alert>
      <Alert>{failure.value && `${failure.value} Its last finite weights are kept.`}</Alert>
      <StoreFault />
      <div role="status" class="remarks">
        {(restarted || notice.value) && <p class="callout">{restarted || notice.value}</p>}
      </div>
      <p role="status" class="visually-hidden">
        {spokenHint.value}
      </p>
      {hint.value && (
        <p class="callout">
          <Icon name="hint" />
          {hint.value}
        </p>
      )}
      <Queue />
    </>
  );
}

/** Where the network can be taken next. The row keeps its place, so that nothing below it jumps. */
export function Onward() {
  const ready = design.value && state.value !== "idle" && state.value !== "diverged";
  return (
    <p class="row train-onward" inert={!ready}>
      <span class="note">With this network:</span>
      {design.value && readsDigits(design.value) && (
        <a href="#/draw?model=training">draw digits for it</a>
      )}
      <a href="#/explain/backward?model=training">follow a gradient back</a>
      <a href="#/explain/update?model=training">update one weight</a>
    </p>
  );
}
