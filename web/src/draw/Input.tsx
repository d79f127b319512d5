import type { Tensor } from "../python/tensor";
import { useAnswer } from "../python/useAnswer";
import { reader } from "../python/worker";
import { PAD } from "../ui/ink";
import { Picture } from "../ui/Picture";
import { type Reading, type Subject, skipped } from "./reading";
import { later } from "./turns";

export const BLANK: Tensor = { shape: [28, 28], data: new Float32Array(28 * 28) };

const INK_STAGES = [
  { name: "crop", title: "Fit to 20×20", hint: "Without it, a small digit stays small." },
  {
    name: "pen",
    title: "Even pen",
    hint: "Without it, small digits are fat and large ones faint.",
  },
  {
    name: "centre",
    title: "Centre by mass",
    hint: "Without it, the digit sits off MNIST's centre.",
  },
];
const PHOTO_STAGES = { grey: "Grey", light: "Even light", ink: "Ink found" };

function toggle(name: string): void {
  const off = skipped.value;
  skipped.value = off.includes(name) ? off.filter((other) => other !== name) : [...off, name];
}

function InkStages({ subject }: { subject?: Subject }) {
  const skip = skipped.value;
  const ask = (strokes: Tensor[]) =>
    later(() => reader.call("draw.reading.stages", { strokes, pad: PAD, skip }));
  const { value: pictures } = useAnswer(subject ? () => ask(subject.strokes) : null, [subject]);
  const picture = (name: string) => (
    <span aria-hidden="true">
      <Picture plain tensor={pictures?.[name] ?? BLANK} limit={1} label="" />
    </span>
  );
  return (
    <ol class="draw-stages">
      <li>
        <div>{picture("drawn")} As drawn</div>
      </li>
      {INK_STAGES.map(({ name, title, hint }) => (
        <li key={name}>
          <label title={hint}>
            {picture(name)}
            {title}
            <input
              type="checkbox"
              role="switch"
              aria-checked={!skip.includes(name)}
              checked={!skip.includes(name)}
              onChange={() => toggle(name)}
            />
          </label>
        </li>
      ))}
    </ol>
  );
}

/** The 28×28 input, and the stages of preprocessing that lead to it. */
export function Input({ reading, subject }: { reading?: Reading; subject?: Subject }) {
  const stages = reading?.stages;
  return (
    <section class="card draw-input" aria-labelledby="draw-input">
      <h2 id="draw-input">What the network is given</h2>
      <div>
        {stages ? (
          <ol class="draw-stages photo">
            {Object.entries(PHOTO_STAGES).map(([name, title]) => (
              <li key={name}>
                <div>
                  <Picture plain tensor={stages[name] ?? BLANK} limit={255} label={title} />
                  {title}
                </div>
              </li>
            ))}
          </ol>
        ) : (
          <InkStages subject={subject} />
        )}
        <figure>
          <Picture tensor={subject?.pixels ?? BLANK} limit={1} label="The 28×28 input" />
          <figcaption class="note">28×28</figcaption>
        </figure>
      </div>
    </section>
  );
}
