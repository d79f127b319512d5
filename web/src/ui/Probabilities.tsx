import "./probabilities.css";
import { chance } from "./format";
import { penDown } from "./ink";

const DIGITS = [..."0123456789"];

interface Props {
  /** One share for each class. Left out, the bars are empty. */
  values?: ArrayLike<number>;
  classes?: string[];
  /** What the bars show, where the shares are not probabilities. */
  label?: string;
}

/** A bar for each class, the likeliest picked out. */
export function Probabilities({
  values,
  classes = DIGITS,
  label = "Probability of each class",
}: Props) {
  const shares = Array.from(values ?? []);
  const best = shares.indexOf(Math.max(...shares));
  return (
    <ol class={penDown.value ? "probabilities live" : "probabilities"} aria-label={label}>
      {classes.map((name, index) => {
        const share = shares[index];
        return (
          <li key={index} class={index === best ? "best" : undefined} data-value={share}>
            <b>{name}</b>
            <i>
              <i style={{ scale: `${share ?? 0} 1` }} />
            </i>
            <span>{share === undefined ? "–" : chance(share, 1)}</span>
          </li>
        );
      })}
    </ol>
  );
}
