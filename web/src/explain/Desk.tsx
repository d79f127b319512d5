import type { Specimen } from "../python/api";
import { Icon } from "../ui/Icon";
import { ink } from "../ui/ink";
import { Pad } from "../ui/Pad";
import { Picture } from "../ui/Picture";
import { chooseExample, chooseLabel, DIGITS, example } from "./digit";

/** The pad, what the network gets from it, and the digit's true label. */
export function Desk({ digit }: { digit?: Specimen }) {
  const drawn = ink.value.length > 0;
  return (
    <section class="card explain-desk" aria-label="Your digit">
      <Pad hint="Draw one digit, to replace the test image" />
      <div class="explain-seen">
        {digit ? (
          <Picture tensor={digit.inputs} limit={1} plain label="The digit being explained" />
        ) : (
          <span class="picture" />
        )}
        <label class="field">
          <span>True label</span>
          <select
            data-testid="label"
            value={digit?.label}
            disabled={!digit}
            onChange={(event) => chooseLabel(Number(event.currentTarget.value))}
          >
            {DIGITS.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      </div>
      <button type="button" onClick={() => chooseExample(example.value + 1)}>
        <Icon name="shuffle" /> {drawn ? "Test image" : "Next image"}
      </button>
    </section>
  );
}
