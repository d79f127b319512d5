import { mnistProgress } from "../../python/mnist";
import { trainer } from "../../python/worker";

/** The progress of a job on the trainer, from the start of Python and the download of MNIST on. */
export function Waiting({ doing, share }: { doing: string; share?: number }) {
  const fetched = mnistProgress.value;
  let [text, value] = [doing, share];
  if (fetched !== null) [text, value] = ["Fetching MNIST", fetched];
  else if (trainer.state.value === "loading") [text, value] = ["Starting Python", 0];
  return (
    <label class="field note why-progress">
      {text}…
      <progress value={value ?? 0} />
    </label>
  );
}
