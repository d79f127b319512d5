import { at } from "../python/tensor";
import { chance } from "../ui/format";
import { Picture } from "../ui/Picture";
import { pickDigit, type Reading } from "./reading";

/** A page full of digits is listed without their pictures. */
const MOST_PICTURES = 60;

/** Every digit of a number, to choose the one that the panels explain. */
export function Digits({ reading, selected }: { reading: Reading; selected?: number }) {
  return (
    <fieldset class="draw-choices draw-digits">
      <legend class="visually-hidden">Digit to inspect</legend>
      {reading.digits.map(({ text, confidence, runner_up }, index) => (
        <label key={index}>
          <input
            type="radio"
            name="draw-digit"
            checked={index === selected}
            onChange={() => pickDigit(index)}
          />
          {reading.digits.length <= MOST_PICTURES && (
            <span aria-hidden="true">
              <Picture plain tensor={at(reading.pixels, index)} limit={1} label="" />
            </span>
          )}
          <span>
            <b>{text}</b>
            {runner_up !== null && ` or ${runner_up}`}{" "}
            <small>{text === "?" ? "no digit" : chance(confidence)}</small>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
