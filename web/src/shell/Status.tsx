import { useEffect, useRef } from "preact/hooks";
import { useAnswer } from "../python/useAnswer";
import { reader } from "../python/worker";
import { Alert } from "../ui/Alert";
import { percent } from "../ui/format";
import { penDown } from "../ui/ink";

const start = () => void reader.start().catch(() => {}); // `StartFailure` shows why

/** Starts Python, replaces it if it dies, and says how it is doing. */
export function Status() {
  const worker = reader.state.value;
  useEffect(() => {
    if (worker === "idle") start();
  }, [worker]);
  const { value: backend } = useAnswer(
    worker === "ready" ? () => reader.call("system.backend", {}) : null,
    [reader.generation.value],
  );
  const state = worker === "failed" ? "failed" : backend ? "ready" : "loading";
  const share = reader.progress.value;
  const text = {
    failed: "Python failed",
    ready: backend === "simd" ? "Python · SIMD" : "Python · no SIMD",
    loading: share < 1 ? "Loading Python" : "Starting Python",
  }[state];
  return (
    <p class="status" data-testid="status" data-state={state} data-backend={backend}>
      <span role="status">{text}</span>
      {state === "loading" && <progress aria-label="Python" value={share} title={percent(share)} />}
    </p>
  );
}

export function StartFailure() {
  const failed = reader.state.value === "failed";
  const shown = useRef(failed);
  // It pushes the pad down, which would bend a stroke under way.
  if (!penDown.value) shown.current = failed;
  if (!shown.current) return null;
  return <Alert action={{ label: "Retry", run: start }}>{reader.failure.value}</Alert>;
}
