import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { mnistProgress } from "../python/mnist";
import { Alert } from "../ui/Alert";
import { percent } from "../ui/format";
import { Icon } from "../ui/Icon";
import { endings, job, lab, overdue, stop, warmUp } from "./runner";

const PATIENCE_MS = 3000;

interface Props {
  /** The job that this bar starts. */
  name: string;
  label?: string;
  onRun(): void;
  /** What to say once the job has run for suspiciously long. */
  ifSlow?: string;
  /** More controls, at the far end. */
  children?: ComponentChildren;
}

function useStatus(name: string, ifSlow?: string): [state: string, text: string] {
  const current = job.value;
  const [slow, setSlow] = useState<object | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(current), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [current]);

  const stopped = endings.value[name]?.stopped ? "Stopped. " : "";
  if (lab.state.value === "failed") return ["failed", ""];
  if (lab.state.value !== "ready") return ["starting", `${stopped}Starting Python…`];
  if (!current && overdue.value) return ["running", "Running…"];
  if (!current) return ["ready", `${stopped}Ready`];
  if (current.name !== name) return ["running", "Your code is running on another page."];
  if (current.stage === "loading MNIST") {
    const share = mnistProgress.value;
    return ["running", `Loading MNIST…${share === null ? "" : ` ${percent(share)}`}`];
  }
  return ["running", (slow === current && ifSlow) || "Running…"];
}

/** Run, Stop, and what the Lab's Python is doing. */
export function RunBar({ name, label = "Run", onRun, ifSlow, children }: Props) {
  const runButton = useRef<HTMLButtonElement>(null);
  const [state, text] = useStatus(name, ifSlow);
  const error = endings.value[name]?.error;
  useEffect(() => {
    if (lab.state.value === "idle") warmUp();
  }, [lab.state.value]);
  return (
    <>
      <div class="row lab-run">
        <button ref={runButton} type="button" class="primary" data-testid="lab-run" onClick={onRun}>
          <Icon name="play" /> {label}
        </button>
        <button
          type="button"
          data-testid="lab-stop"
          disabled={!job.value && !overdue.value}
          onClick={() => {
            stop();
            runButton.current?.focus();
          }}
        >
          <Icon name="stop" /> Stop
        </button>
        <span class="note" role="status" data-testid="lab-status" data-state={state}>
          {text}
        </span>
        {children}
      </div>
      {state === "failed" && (
        <Alert action={{ label: "Try again", run: warmUp }}>{lab.failure.value}</Alert>
      )}
      {error && <Alert>{error} Your code is kept.</Alert>}
    </>
  );
}
