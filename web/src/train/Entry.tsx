import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  value: string;
  /** Told of the new text on Enter or on leaving the field, not of every key. */
  onCommit: (text: string) => void;
  /** Attributes of the `<input>`. */
  input?: Record<string, string | number | boolean>;
}

/** A field whose half-typed text is left alone when the page around it is redrawn. */
export function Entry({ value, onCommit, input }: Props) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (field.current) field.current.value = value;
  }, [value]);
  return (
    <input
      ref={field}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      {...input}
      onChange={({ currentTarget }) => onCommit(currentTarget.value.trim())}
    />
  );
}
