// "Train with my code": the student's own functions learn MNIST, and then read a drawing.

import { signal } from "@preact/signals";
import { Chart } from "../chart/Chart";
import type { OwnProgress, Tensor } from "../python/api";
import { offerModel } from "../python/models";
import { rows } from "../python/tensor";
import { useAnswer } from "../python/useAnswer";
import { reader } from "../python/worker";
import { Alert } from "../ui/Alert";
import { count, duration, percent } from "../ui/format";
import { Icon } from "../ui/Icon";
import { ink, PAD } from "../ui/ink";
import { Pad } from "../ui/Pad";
import { Picture } from "../ui/Picture";
import { Probabilities } from "../ui/Probabilities";
import { Choice } from "./Choice";
import { Printed, Traceback } from "./Output";
import { STATUSES } from "./Report";
import { RunBar } from "./RunBar";
import { ask, job, lab, run } from "./runner";
import { syllabus } from "./syllabus";
import { allCode, kept } from "./work";

const OPTIONS = {
  hidden: { label: "Hidden neurons", options: [16, 32, 64, 128, 256] },
  lr: { label: "Learning rate", options: [0.01, 0.1, 0.3, 0.5, 1, 5] },
  epochs: { label: "Epochs", options: [1, 2, 3, 5, 10] },
};

const settings = signal({ hidden: 128, lr: 0.5, epochs: 3 });
/** `generation` is that of the worker which holds the network. */
const progress = signal<(OwnProgress & { generation: number }) | null>(null);

function train(): void {
  const asked = { work: allCode(), ...settings.value };
  progress.value = null;
  run("mnist", true, async (wanted) => {
    await lab.call("lab.digits.start", asked);
    while (wanted() && !progress.value?.done && !progress.value?.fault) {
      const latest = await ask("lab.digits.advance", {});
      const printed = (progress.value?.printed ?? "") + latest.printed;
      if (wanted()) progress.value = { ...latest, printed, generation: lab.generation.value };
    }
    if (!wanted() || !progress.value?.done) return;
    const file = await lab.call("lab.digits.model", {});
    offerModel({ id: "lab", label: "Trained with my code", content: async () => file });
  });
}

function line(label: string, table?: Tensor) {
  const points = table ? rows(table) : [];
  const column = (index: number) => points.map(({ data }) => data[index] ?? 0);
  return [{ label, x: column(0), y: column(2) }];
}

/** Whose each part of the network is. */
function Parts() {
  const work = allCode();
  const { value: written = [] } = useAnswer(
    () => reader.call("lab.work.written", { work }),
    [kept.value, reader.generation.value],
  );
  const exercises = syllabus.value?.exercises.filter(({ id }) => id !== "gamma") ?? [];
  return (
    <ul class="lab-parts" aria-label="Whose code is used">
      {exercises.flatMap(({ id, functions }) =>
        functions.map((name) => {
          const own = written.includes(name);
          const status = kept.value[id]?.status ?? "unfinished";
          return (
            <li key={name} data-own={own}>
              <a href={`#/lab/${id}`}>
                {own && <Icon name={STATUSES[status].icon} />}
                <code>{name}</code>
                <span>
                  {own ? `yours${status === "failed" ? ", fails its check" : ""}` : "pynn's"}
                </span>
              </a>
            </li>
          );
        }),
      )}
    </ul>
  );
}

function Reader() {
  const now = progress.value;
  const alive = now?.generation === lab.generation.value && lab.state.value === "ready";
  const strokes = ink.value;
  const { value, error, busy } = useAnswer(
    alive && !now.fault && strokes.length
      ? () => ask("lab.digits.read", { strokes, pad: PAD })
      : null,
    [strokes, now?.steps],
  );
  const shares = Array.from(value?.probabilities?.data ?? []);
  const best = shares.indexOf(Math.max(...shares));
  let note = "Train a network, and it reads what you draw.";
  if (now && !now.fault) note = alive ? "" : "Python was restarted. Train again to draw to it.";
  return (
    <section class="card lab-reader" aria-labelledby="lab-draw">
      <h2 id="lab-draw">Draw to it</h2>
      <Pad hint="Draw one digit here" />
      <div class="lab-reading">
        <div class="stack">
          <output data-testid="prediction" aria-label="It reads" aria-busy={busy}>
            {best < 0 ? "" : best}
          </output>
          {value && <Picture tensor={value.pixels} label="The 28×28 input" />}
        </div>
        <Probabilities values={shares} />
      </div>
      {note && <p class="note">{note}</p>}
      {value?.fault && <Traceback fault={value.fault} />}
      <Alert>{error}</Alert>
    </section>
  );
}

export function MnistPage() {
  const now = progress.value;
  const accuracy = now?.accuracy.data.at(-1);
  const figures = {
    "Test accuracy": accuracy === undefined ? "–" : percent(accuracy, 1),
    Trained: now ? percent(now.steps / now.total_steps) : "–",
    Time: now ? duration(now.seconds) : "–",
    "Digits a second": now ? count(now.samples_per_second) : "–",
  };
  const crawling = job.value?.name === "mnist" && (now?.samples_per_second ?? 0) < 1000;
  return (
    <div class="lab-mnist">
      <div class="stack">
        <section class="card" aria-labelledby="lab-mnist">
          <h1 id="lab-mnist">Train with my code</h1>
          <p>
            Dense, ReLU, dense, made of your functions, learns from MNIST's 60,000 digits. pynn
            fills in for any that you have not written yet.
          </p>
          <Parts />
          <div class="row lab-choices">
            {Object.entries(OPTIONS).map(([key, choice]) => (
              <Choice
                key={key}
                {...choice}
                value={settings.value[key as keyof typeof OPTIONS]}
                onChoose={(value) => {
                  settings.value = { ...settings.value, [key]: value };
                }}
              />
            ))}
          </div>
          <RunBar
            name="mnist"
            label="Train with my code"
            onRun={train}
            ifSlow={crawling ? "Slow going. Python loops are far slower than @." : undefined}
          />
          {now?.fault && <Traceback fault={now.fault} />}
        </section>
        <section
          class="card"
          aria-label="Progress"
          data-testid="lab-training"
          data-done={now?.done}
          data-accuracy={accuracy}
        >
          <dl class="lab-figures">
            {Object.entries(figures).map(([term, figure]) => (
              <div key={term}>
                <dt class="note">{term}</dt>
                <dd>{figure}</dd>
              </div>
            ))}
          </dl>
          <div class="lab-charts">
            <Chart
              title="Loss"
              xLabel="step"
              xMax={now?.total_steps}
              lines={line("training", now?.loss)}
              empty="Nothing trained yet"
            />
            <Chart
              title="Accuracy"
              xLabel="step"
              xMax={now?.total_steps}
              lines={line("test", now?.accuracy)}
              within={[0, 1]}
              format={(share) => percent(share, 1)}
              formatTick={(share) => percent(share, 1).replace(".0", "")}
              empty="Nothing trained yet"
            />
          </div>
          <p class="note" role="status">
            {now?.done &&
              `Done: ${figures["Test accuracy"]} of the test digits are read right. You can also choose this network in Draw and Explain.`}
          </p>
          <Printed text={now?.printed ?? ""} />
        </section>
      </div>
      <Reader />
    </div>
  );
}
