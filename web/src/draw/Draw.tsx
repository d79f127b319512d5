import "./draw.css";
import { useLayoutEffect } from "preact/hooks";
import { models } from "../python/models";
import { useAnswer } from "../python/useAnswer";
import { navigate, route } from "../shell/route";
import { Alert } from "../ui/Alert";
import { Digits } from "./Digits";
import { Input } from "./Input";
import { chosenId, chosenModel, useHeldModel } from "./model";
import { Result } from "./Result";
import { useReading, useSubject } from "./reading";
import { Surface } from "./Surface";

function ModelChoice() {
  return (
    <select
      aria-label="Model"
      value={chosenModel.value.id}
      onChange={({ currentTarget }) => {
        chosenId.value = currentTarget.value;
      }}
    >
      {models.value.map(({ id, label }) => (
        <option key={id} value={id}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** A link such as `#/draw?model=mlp` chooses the model once, and leaves later choices alone. */
function useLinkedModel(): void {
  const linked = new URLSearchParams(route.value.query).get("model");
  useLayoutEffect(() => {
    if (!linked) return;
    chosenId.value = linked;
    navigate("#/draw", { replace: true });
  }, [linked]);
}

export function Draw() {
  useLinkedModel();
  const held = useHeldModel();
  const model = held.value;
  const { reading, error, busy } = useReading(model);
  const subject = useSubject(reading);
  const { value: more, error: missing } = useAnswer(() => import("./why/Panels"), []);
  const unusable = !model && !held.busy && held.error;
  return (
    <div class="draw">
      <h1 class="visually-hidden">Draw a digit</h1>
      <div class="draw-desk">
        <Surface reading={reading} selected={subject?.index} />
        <section class="card draw-correction" aria-label="Correct the reading">
          {reading && reading.digits.length > 1 && (
            <Digits reading={reading} selected={subject?.index} />
          )}
          {more && <more.Correction subject={subject} />}
        </section>
      </div>
      <div class="draw-panels">
        <Input reading={reading} subject={subject} />
        <section class="card draw-reading" aria-labelledby="draw-reading">
          <header class="row spread">
            <h2 id="draw-reading">Read as</h2>
            <ModelChoice />
          </header>
          <Result
            reading={reading}
            subject={subject}
            classes={model?.classes}
            busy={busy && !unusable}
          />
          <Alert>{unusable || error}</Alert>
        </section>
        {more && <more.Panels model={model} subject={subject} />}
        {missing && (
          <div class="draw-wide">
            <Alert action={{ label: "Reload", run: () => location.reload() }}>
              The panels that explain a reading could not be downloaded.
            </Alert>
          </div>
        )}
      </div>
    </div>
  );
}
