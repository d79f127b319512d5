import "./input.css";
import type { Tensor } from "../python/tensor";
import { useAnswer } from "../python/useAnswer";
import { reader } from "../python/worker";
import { PAD } from "../ui/ink";
import { Picture } from "../ui/Picture";
import { photo } from "./photo";
import { type Reading, type Subject, skipped } from "./reading";
import { later } from "./turns";

export const BLANK: Tensor = { shape: [28, 28], data: new Float32Array(28 * 28) };

interface Stage {
  name: string;
  title: string;
  /** What goes wrong without it. A stage that has none cannot be switched off. */
  without?: string;
}

const PEN = {
  name: "pen",
  title: "Even pen",
  without: "lines may be thinner or fatter than MNIST’s",
};
const CENTRE = { name: "centre", title: "Centre by mass", without: "the digit may sit off-centre" };
const INK_STAGES: Stage[] = [
  { name: "drawn", title: "As drawn" },
  { name: "crop", title: "Fit to 20×20", without: "a small digit stays small" },
  PEN,
  CENTRE,
];
const PHOTO_STAGES: Stage[] = [
  { name: "grey", title: "In grey" },
  { name: "light", title: "Even light", without: "a shadow may pass for ink" },
  { name: "ink", title: "Ink found" },
  PEN,
  CENTRE,
];

function Step({ name, title, without, picture }: Stage & { picture?: Tensor }) {
  const off = skipped.value;
  const on = !off.includes(name);
  const Row = without ? "label" : "div";
  return (
    <li>
      <Row title={without && `Without it, ${without}.`}>
        <span aria-hidden="true">
          {picture && <Picture plain tensor={picture} limit={photo.value ? 255 : 1} label="" />}
        </span>
        {title}
        {without && (
          <input
            type="checkbox"
            role="switch"
            aria-checked={on}
            checked={on}
            onChange={() => {
              skipped.value = on ? [...off, name] : off.filter((other) => other !== name);
            }}
          />
        )}
      </Row>
    </li>
  );
}

/** The 28×28 input, and the stages of preprocessing that lead to it. */
export function Input({ reading, subject }: { reading?: Reading; subject?: Subject }) {
  const drawn = subject?.strokes.length ? subject.strokes : undefined;
  const ask = (strokes: Tensor[]) =>
    later(() => reader.call("draw.reading.stages", { strokes, pad: PAD, skip: skipped.peek() }));
  const { value: pictures } = useAnswer(drawn ? () => ask(drawn) : null, [drawn]);
  const stages = photo.value ? PHOTO_STAGES : INK_STAGES;
  const off = stages.filter(({ name }) => skipped.value.includes(name)).length;
  return (
    <section class="card draw-input" aria-labelledby="draw-input">
      <h2 id="draw-input">What the network is given</h2>
      <div>
        <ol class={photo.value ? "draw-stages photo" : "draw-stages"}>
          {stages.map((stage) => (
            <Step
              key={stage.name}
              {...stage}
              picture={
                photo.value ? reading?.stages?.[stage.name] : (pictures?.[stage.name] ?? BLANK)
              }
            />
          ))}
        </ol>
        <figure>
          <Picture tensor={subject?.pixels ?? BLANK} limit={1} label="The 28×28 input" />
          <figcaption class="note">28×28 {off > 0 && <b>{off} switched off</b>}</figcaption>
        </figure>
      </div>
    </section>
  );
}
