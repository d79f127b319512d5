import { useRef, useState } from "preact/hooks";
import { useAnswer } from "../../python/useAnswer";
import { reader } from "../../python/worker";
import { Alert } from "../../ui/Alert";
import { number } from "../../ui/format";
import { ink } from "../../ui/ink";
import { Legend, Picture } from "../../ui/Picture";
import { BLANK } from "../Input";
import type { Subject } from "../reading";
import { later } from "../turns";
import { type PanelProps, useFollowed } from "./following";

/** Which pixels argue for and against a class. */
export function Evidence(props: PanelProps) {
  const panel = useRef<HTMLElement>(null);
  const subject = useFollowed(props, panel);
  const classes = props.model?.classes ?? [..."0123456789"];
  // A chosen class holds while ink is added, so that one can draw towards it, until the pad is blank.
  const [chosen, setChosen] = useState<string | null>(null);
  if (chosen !== null && !props.subject && !ink.peek().length) setChosen(null);
  const label =
    chosen !== null && classes.includes(chosen) ? classes.indexOf(chosen) : subject?.best;

  const weigh = ({ model, pixels, best }: Subject) =>
    later(() =>
      reader.call("draw.inside.evidence", { model: model.id, pixels, label: label ?? best }),
    );
  const { value, error } = useAnswer(subject ? () => weigh(subject) : null, [subject, label]);
  const name = value ? classes[value.label] : "a digit";

  return (
    <section ref={panel} class="card why-evidence" aria-labelledby="why-evidence">
      <header class="row spread">
        <h2 id="why-evidence">For and against {value && name}</h2>
        <Legend low="against" high="for" />
      </header>
      <fieldset class="draw-choices why-classes" disabled={!subject}>
        <legend class="visually-hidden">Class to argue for</legend>
        {classes.map((text, index) => (
          <label key={index}>
            <input
              type="radio"
              name="why-class"
              checked={index === label}
              onChange={() => setChosen(text)}
            />
            {text}
          </label>
        ))}
      </fieldset>
      <div class="why-pair">
        <figure>
          <Picture
            tensor={value?.ink ?? BLANK}
            scale="signed"
            label={`What each pixel of ink adds to ${name}`}
          />
          <figcaption>
            Your ink <small>input × gradient</small>
          </figcaption>
        </figure>
        <figure>
          <Picture
            tensor={value?.gradient ?? BLANK}
            scale="signed"
            label={`What more ink in each pixel would add to ${name}`}
          />
          <figcaption>
            More ink here <small>gradient</small>
          </figcaption>
        </figure>
      </div>
      <p class="note">
        {value
          ? `In log-odds, the ink adds ${number(value.totals[0])} for ${name} and ${number(-value.totals[1])} against it.`
          : "Draw a digit to see which of its pixels count."}
      </p>
      <Alert>{error}</Alert>
    </section>
  );
}
