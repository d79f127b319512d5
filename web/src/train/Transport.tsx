import type { RunProgress } from "../python/api";
import { mnistProgress } from "../python/mnist";
import { trainer } from "../python/worker";
import { count, duration, fixed, percent } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";
import { reset, unfinished } from "./bench";
import { slowSecondsLeft } from "./pace";
import { canStart, current, progress, slowMotion, state } from "./state";

interface ButtonProps {
  icon: IconName;
  label: string;
  id: string;
  onClick: () => void;
  pressed?: boolean;
}

/** Like a tape deck's, the buttons never switch off under a finger or the keyboard's focus. */
function Key({ icon, label, id, onClick, pressed }: ButtonProps) {
  return (
    <button
      type="button"
      class={id === "start" ? "primary train-play" : "icon"}
      data-testid={id}
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={!canStart.value}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

export function Controls() {
  const playLabel = { idle: "Start", running: "Running", paused: "Resume" }[state.value as string];
  return (
    <div class="train-controls" data-state={state.value}>
      <Key
        id="start"
        icon="play"
        label={playLabel ?? "Run again"}
        onClick={() => unfinished().play()}
      />
      <Key
        id="pause"
        icon="pause"
        label="Pause"
        pressed={state.value === "paused"}
        onClick={() => current.peek()?.pause()}
      />
      <Key id="step" icon="step" label="Step: one batch" onClick={() => unfinished().step()} />
      <Key id="reset" icon="reset" label="Reset" onClick={reset} />
    </div>
  );
}

function secondsLeft(run: RunProgress): number {
  const working = ((run.total_steps - run.steps) * run.seconds) / run.steps;
  return slowMotion.value ? Math.max(working, slowSecondsLeft(run)) : working;
}

/** What is being waited for, and how much of it has come. */
function loading(): [text: string, share?: number] | null {
  if (progress.value || current.value?.fault.value) return null;
  if (mnistProgress.value !== null) return ["Fetching MNIST…", mnistProgress.value];
  if (trainer.state.value !== "ready") return ["Starting Python…"];
  return canStart.value ? null : ["Preparing the data…"];
}

function outcome(run: RunProgress | null): string {
  if (state.value === "running") return "Training";
  if (state.value === "paused") return "Paused";
  if (state.value === "diverged") return "Diverged";
  if (state.value === "idle") return current.value?.fault.value ? "Not ready" : "Ready";
  const accuracy = percent(run?.accuracy ?? 0, 2);
  return `${run?.total_steps ? "Done" : "Tested"}: ${accuracy} of the test set right`;
}

export function Readings() {
  const run = progress.value;
  const waiting = loading();
  const timed = run?.steps && run.seconds ? run : null;
  const epochs = (steps: number) => steps / (run?.steps_per_epoch ?? 1);
  const figures = {
    Epoch:
      run?.total_steps &&
      `${fixed(epochs(run.steps), epochs(run.total_steps) < 10 ? 2 : 0)} / ${count(epochs(run.total_steps))}`,
    "Samples/s": timed && count(timed.samples / timed.seconds),
    Time: timed && duration(timed.seconds),
    "Time left": timed?.state === "unfinished" && duration(secondsLeft(timed)),
  };
  const share = run?.total_steps ? run.steps / run.total_steps : 0;
  return (
    <>
      <dl class="train-readings">
        <div class="train-headline">
          <dt>Test accuracy</dt>
          <dd data-testid="test-accuracy" data-value={run?.accuracy ?? undefined}>
            {run?.accuracy == null ? "–" : percent(run.accuracy, run.tested > 1000 ? 2 : 1)}
          </dd>
        </div>
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{figure || "–"}</dd>
          </div>
        ))}
      </dl>
      <div
        class="train-progress note"
        data-testid="run"
        data-state={state.value}
        data-samples={run?.samples ?? 0}
      >
        <progress
          aria-label={waiting?.[0] ?? "Training"}
          value={waiting ? (waiting[1] ?? 0) : share}
        />
        <span role="status">
          {waiting?.[0] ?? outcome(run)}
          {state.value === "paused" && (
            <span class="visually-hidden"> at step {run?.steps ?? 0}</span>
          )}
        </span>
        <span>
          {run?.total_steps ? `step ${count(run.steps)} of ${count(run.total_steps)}` : ""}
          {run?.tested ? `${run.total_steps ? " · " : ""}tested on ${count(run.tested)}` : ""}
        </span>
      </div>
    </>
  );
}
