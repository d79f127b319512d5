import { signal } from "@preact/signals";
import { Chart, type Line } from "../chart/Chart";
import { tick } from "../chart/plot";
import type { Tensor } from "../python/api";
import { percent } from "../ui/format";
import { progress } from "./state";

/** The first columns of every curve that Python keeps. */
export const STEP = 0;
export const SECONDS = 1;
const LOSS = 2;
const ACCURACY = 3;

export function column({ shape: [rows = 0, columns = 0], data }: Tensor, index: number): number[] {
  return Array.from({ length: rows }, (_, row) => data[row * columns + index] ?? 0);
}

export interface Source {
  label: string;
  curve: Tensor;
}

interface Props {
  sources: Source[];
  by?: typeof STEP | typeof SECONDS;
  xMax?: number;
  /** Which data the curves are of, where they are all of the same. */
  of?: string;
  /** A loss that has blown up shows only on a log scale. */
  diverged?: boolean;
}

const logLoss = signal(false);
const showErrors = signal(false);

function Toggle({ label, title, state }: { label: string; title: string; state: typeof logLoss }) {
  const flip = () => {
    state.value = !state.value;
  };
  return (
    <button type="button" class="quiet" title={title} aria-pressed={state.value} onClick={flip}>
      {label}
    </button>
  );
}

/** Loss and accuracy. The last per cent of accuracy shows best as errors on a log scale. */
export function LossAndAccuracy({ sources, by = STEP, xMax, of, diverged }: Props) {
  const lines = (index: number, convert = (value: number) => value): Line[] =>
    sources.map(({ label, curve }) => ({
      label,
      x: column(curve, by),
      y: column(curve, index).map(convert),
    }));
  const shared = { xLabel: by === STEP ? "step" : "second", xMax, zoom: true };
  const titled = (title: string) => (of ? `${of} ${title.toLowerCase()}` : title);
  const errors = showErrors.value;
  return (
    <>
      <Chart title={titled("Loss")} lines={lines(LOSS)} log={diverged || logLoss.value} {...shared}>
        {!diverged && <Toggle label="Log" title="Show the loss on a log scale" state={logLoss} />}
      </Chart>
      <Chart
        title={titled(errors ? "Errors" : "Accuracy")}
        lines={lines(ACCURACY, (share) => (errors ? 1 - share : share))}
        log={errors}
        within={[0, 1]}
        format={(share) => percent(share, 1)}
        formatTick={(share) => `${tick(share * 100)}%`}
        {...shared}
      >
        <Toggle label="Errors" title="Show the share wrong, on a log scale" state={showErrors} />
      </Chart>
    </>
  );
}

const NOTHING: Tensor = { shape: [0, 4], data: new Float64Array() };

/** The axis of a long run starts at no fewer steps than this, and doubles as the curves reach it. */
const LEAST_SPAN = 10_000;

function span(steps: number, total: number): number {
  return total / 2 >= Math.max(steps, LEAST_SPAN) ? span(steps, Math.ceil(total / 2)) : total;
}

export function Curves() {
  const { training = NOTHING, test = NOTHING, steps, total_steps, failure } = progress.value ?? {};
  const sources = [
    { label: "training", curve: training },
    { label: "test", curve: test },
  ];
  return (
    <section class="card train-curves" aria-label="Curves">
      <LossAndAccuracy
        sources={sources}
        xMax={failure || !total_steps ? undefined : span(steps ?? 0, total_steps)}
        diverged={Boolean(failure)}
      />
    </section>
  );
}
