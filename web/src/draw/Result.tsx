import { useRef } from "preact/hooks";
import { reader } from "../python/worker";
import { percent } from "../ui/format";
import { ink, penDown } from "../ui/ink";
import { Probabilities } from "../ui/Probabilities";
import type { Reading, Subject } from "./reading";

interface Props {
  reading?: Reading;
  subject?: Subject;
  classes?: string[];
  busy: boolean;
}

/** How sure the model is of one digit, in words. */
function verdict({ text, confidence, runner_up, probabilities }: Subject, names: string[]) {
  if (text === "?") return "? means no clear digit. The bars show a forced guess.";
  if (confidence > 0.999) return `Over 99.9% sure of ${text}`;
  if (runner_up === null) return `${percent(confidence, 1)} sure of ${text}`;
  const both = [text, runner_up].map(
    (name) => `${name}\u00a0(${percent(probabilities[names.indexOf(name)] ?? 0)})`,
  );
  return `A close call: ${both.join(" or ")}`;
}

function remark({ reading, subject, busy }: Props): string {
  if (reading && subject) return verdict(subject, reading.model.classes);
  if (reading) return "No handwriting was found in this image.";
  if (!busy) return "Draw on the pad, or drop or paste a photo of a number.";
  return reader.state.value === "ready" ? "Reading…" : "It will be read once Python is ready.";
}

/** The reading in words. A screen reader would pass over a `?`, and run digits together. */
function spoken({ reading, subject, busy }: Props): string {
  if (!reading) return ink.peek().length ? "" : "The pad is blank.";
  const { text, digits } = reading;
  if (text === "?") return "No clear digit.";
  const words = [...text].map((c) => ({ "?": "unclear", "\n": "new line" })[c] ?? c).join(" ");
  if (digits.length > 1) return `Read as ${words}.`;
  return `${text && `Read as ${text}. `}${remark({ reading, subject, busy })}`;
}

/** Tells a screen reader the result once the pen is up, but not each time a model has learnt more. */
function Announcement(props: Props) {
  const { current: said } = useRef({ about: "", words: "" });
  const { reading, busy } = props;
  const about = reading ? `${reading.text} ${reading.model.id} ${reading.skip}` : "";
  if (!busy && !penDown.value && about !== said.about) {
    Object.assign(said, { about, words: spoken(props) });
  }
  return (
    <p class="visually-hidden" role="status">
      {said.words}
    </p>
  );
}

/** The text read, how sure that is, and each class's probability. */
export function Result(props: Props) {
  const { reading, subject, classes, busy } = props;
  const text = reading?.text ?? "";
  const lines = text.split("\n");
  const span = Math.max(lines.length * 2, ...lines.map((line) => line.length));
  return (
    <>
      <div class="draw-result">
        <div class="draw-answer">
          <p
            class="draw-prediction"
            data-testid="prediction"
            aria-busy={busy}
            tabIndex={span > 12 ? 0 : undefined}
            style={{ "--span": span }}
          >
            {text}
          </p>
          <p class="note draw-remark">{remark(props)}</p>
        </div>
        <Probabilities values={subject?.probabilities} classes={classes} />
      </div>
      <Announcement {...props} />
    </>
  );
}
