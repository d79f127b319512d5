import { signal } from "@preact/signals";
import { useRef, useState } from "preact/hooks";
import type { Neighbours as Found } from "../../python/api";
import { rows } from "../../python/tensor";
import { useAnswer } from "../../python/useAnswer";
import { trainer } from "../../python/worker";
import { Alert } from "../../ui/Alert";
import { focusOn } from "../../ui/focus";
import { count, number } from "../../ui/format";
import { penDown } from "../../ui/ink";
import { Picture } from "../../ui/Picture";
import type { Subject } from "../reading";
import type { PanelProps } from "./following";
import { prepareTrainer, work } from "./jobs";
import { Waiting } from "./Waiting";

/** MNIST is a large download, so nothing is searched until the user has asked once. */
const asked = signal(false);

async function search({ model, pixels }: Subject) {
  await prepareTrainer(model);
  await trainer.call("draw.slow.start_search", { model: model.id, pixels });
  await work("search", () => true);
  return trainer.call("draw.slow.finish_search", {});
}

function Row({ title, hint, found }: { title: string; hint: string; found: Found }) {
  return (
    <div>
      <h3>
        {title} <small class="note">{hint}</small>
      </h3>
      <ol class="why-neighbours">
        {rows(found.images).map((image, index) => {
          const [row = 0, distance = 0] = [found.rows.data[index], found.distances.data[index]];
          const name = `Training image ${count(row)}`;
          return (
            <li key={index} title={name}>
              <Picture plain tensor={image} limit={255} label={name} />
              <b>{found.labels.data[index]}</b> <small>{number(distance, 2)}</small>
            </li>
          );
        })}
      </ol>
    </div>
  );
}

/** The training images that are most like the digit. */
export function Neighbours({ subject: live }: PanelProps) {
  const settled = useRef(live);
  if (!penDown.value) settled.current = live;
  const subject = settled.current;
  const [attempt, setAttempt] = useState(0);
  const ask = asked.value && subject ? () => search(subject) : null;
  // By the pixels' values: a network in training changes too often to search again each time.
  const inputs = [asked.value && subject?.pixels.data.join(), subject?.model.id, attempt];
  const { value, error, busy } = useAnswer(ask, inputs);
  const title = useRef<HTMLHeadingElement>(null);
  const start = () => {
    focusOn(title.current); // the button that had it goes away
    asked.value = true;
    setAttempt(attempt + 1);
  };

  return (
    <section class="card why-nearest" aria-labelledby="why-nearest" aria-busy={busy}>
      <header class="row">
        <h2 ref={title} id="why-nearest">
          Nearest training images
        </h2>
      </header>
      {value ? (
        <>
          <Row title="By pixels" hint="of all 60,000 in MNIST" found={value.by_pixels} />
          <Row title="To the network" hint="of the nearest 200" found={value.by_features} />
          <p class="note">
            Under each are its label and its distance: between pixels, or between the numbers that
            reach the last layer.
          </p>
        </>
      ) : (
        <div class="stack why-invitation">
          <p class="note">
            {asked.value && !subject
              ? "Draw a digit to see the ones most like it."
              : "Which of MNIST’s 60,000 training digits look most like yours?"}
          </p>
          {busy && <Waiting doing="Searching" />}
          {!asked.value && (
            <button type="button" onClick={start}>
              Search MNIST <small class="note">11 MB</small>
            </button>
          )}
        </div>
      )}
      <Alert action={{ label: "Retry", run: start }}>{!busy && error}</Alert>
    </section>
  );
}
