import "./controls.css";
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Tensor } from "../../python/tensor";
import { at } from "../../python/tensor";
import { Picture } from "../../ui/Picture";
import type { Scale } from "../../ui/scale";
import type { Role } from "../maths/Tex";

interface ChoiceProps<T> {
  label: string;
  options: readonly (readonly [value: T, name: ComponentChildren])[];
  chosen: Signal<T>;
}

/** A few buttons, of which one is pressed. */
export function Choice<T>({ label, options, chosen }: ChoiceProps<T>) {
  return (
    <fieldset class="explain-choice" aria-label={label}>
      {options.map(([value, name], index) => (
        <button
          key={index}
          type="button"
          aria-pressed={value === chosen.value}
          onClick={() => {
            chosen.value = value;
          }}
        >
          {name}
        </button>
      ))}
    </fieldset>
  );
}

interface SelectProps {
  label: string;
  options: readonly (readonly [value: string, name: string])[];
  value?: string;
  onChange: (value: string) => void;
}

export function Select({ label, options, value, onChange }: SelectProps) {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {options.map(([id, name]) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}

interface RangeProps {
  label: string;
  value: number;
  range: [min: number, max: number, step: number];
  onInput: (value: number) => void;
  kind?: Role;
  /** The value as it is read out, where that is not the slider's own position. */
  text?: string;
}

export function Range({ label, value, range: [min, max, step], onInput, kind, text }: RangeProps) {
  return (
    <input
      type="range"
      class={`explain-range ${kind ? `explain-${kind}` : ""}`}
      aria-label={label}
      aria-valuetext={text}
      min={min}
      max={max}
      step={step}
      value={value}
      onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
    />
  );
}

/** A range between its name and its value. */
export function Slider({ children, ...range }: RangeProps & { children?: ComponentChildren }) {
  return (
    <div class="explain-slider">
      <span>{children ?? range.label}</span>
      <Range {...range} />
      <b>{(range.text ?? String(Number(range.value.toFixed(3)))).replace("-", "−")}</b>
    </div>
  );
}

/** A slider that stops only at these values. */
export function Ladder(props: { label: string; rungs: number[]; chosen: Signal<number> }) {
  const { label, rungs, chosen } = props;
  return (
    <Slider
      label={label}
      value={rungs.indexOf(chosen.value)}
      text={String(chosen.value)}
      range={[0, rungs.length - 1, 1]}
      onInput={(rung) => {
        chosen.value = rungs[rung] ?? chosen.value;
      }}
    />
  );
}

export const RATES = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10];

interface GalleryProps {
  /** What one picture is, such as "Neuron". */
  noun: string;
  pictures: Tensor;
  scale?: Scale;
  /** Each picture's number, where they do not simply count from 0. */
  numbers?: number[];
  chosen?: number;
  onChoose: (number: number) => void;
}

/** Small pictures to choose among. */
export function Gallery({ noun, pictures, scale, numbers, chosen, onChoose }: GalleryProps) {
  return (
    <div class="explain-gallery">
      {Array.from({ length: pictures.shape[0] ?? 0 }, (_, index) => {
        const number = numbers?.[index] ?? index;
        return (
          <button
            key={index}
            type="button"
            aria-label={`${noun} ${number}`}
            aria-pressed={number === chosen}
            onClick={() => onChoose(number)}
          >
            <Picture tensor={at(pictures, index)} scale={scale} label={noun} plain />
            {numbers && number}
          </button>
        );
      })}
    </div>
  );
}
