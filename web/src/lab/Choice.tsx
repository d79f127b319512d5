interface Props<T> {
  label: string;
  value: T;
  options: readonly T[];
  name?: (option: T) => string;
  onChoose(option: T): void;
}

export function Choice<T>({ label, value, options, name = String, onChoose }: Props<T>) {
  return (
    <label class="field">
      {label}
      <select
        value={String(value)}
        onChange={({ currentTarget }) => onChoose(options[currentTarget.selectedIndex] ?? value)}
      >
        {options.map((option) => (
          <option key={String(option)} value={String(option)}>
            {name(option)}
          </option>
        ))}
      </select>
    </label>
  );
}
