import type { ComponentChildren } from "preact";

interface Props<T> {
  label: string;
  options: readonly (readonly [value: T, name: ComponentChildren])[];
  value: T;
  onChoose: (value: T) => void;
}

/** A few buttons, of which one is pressed. */
export function Segments<T>({ label, options, value, onChoose }: Props<T>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([option, name], index) => (
        <button
          key={index}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChoose(option)}
        >
          {name}
        </button>
      ))}
    </fieldset>
  );
}
