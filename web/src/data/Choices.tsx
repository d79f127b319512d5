// What the reader asks, and what it decided but the user may change.

import { useEffect, useRef, useState } from "preact/hooks";
import type { DataChoice } from "../python/api";
import type { Answers } from "./state";

interface QuestionProps {
  question: DataChoice;
  onAnswer: (answer: Answers) => void;
  onCancel: () => void;
}

export function Question({ question, onAnswer, onCancel }: QuestionProps) {
  const box = useRef<HTMLFieldSetElement>(null);
  useEffect(() => box.current?.focus(), [question]);
  return (
    <fieldset class="data-question" ref={box} tabIndex={-1} data-testid="data-question">
      <legend>{question.text}</legend>
      <div class="row">
        {question.options.map(([value, words]) => (
          <button type="button" key={value} onClick={() => onAnswer({ [question.key]: value })}>
            {words}
          </button>
        ))}
        <button type="button" class="quiet" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </fieldset>
  );
}

const TITLES: Record<string, string> = {
  label: "Labels",
  shape: "Each sample",
  test: "Test set",
  folders: "Class folders",
  spelling: "Labels spelt alike",
  ids: "First column",
  copies: "Copies of the labels",
  header: "First row of labels",
};

interface ChoicesProps {
  choices: DataChoice[];
  answers: Answers;
  onChange: (answers: Answers) => Promise<unknown>;
}

export function Choices({ choices, answers, onChange }: ChoicesProps) {
  // A control shows what was wished for while the files are read again, and then what came of it.
  const [wished, setWished] = useState<Answers>({});

  function change(key: string, value: string) {
    const next = { ...answers, [key]: value };
    if (key === "label") delete next.shape; // a row may now have another length
    if (next.transpose === "no") delete next.transpose;
    setWished({ [key]: value });
    onChange(next).then(() => setWished({}));
  }

  const open = choices.filter(({ options }) => options.length > 1);
  return (
    <div class="row data-choices">
      {open.map(({ key, text, options, chosen }) =>
        key === "transpose" ? (
          <label key={key} class="data-switch">
            <input
              type="checkbox"
              checked={(wished[key] ?? chosen) === "yes"}
              onChange={({ currentTarget }) => change(key, currentTarget.checked ? "yes" : "no")}
            />
            Transpose (for EMNIST)
          </label>
        ) : (
          <label key={key} class="field">
            {TITLES[key] ?? text}
            <select
              value={wished[key] ?? chosen ?? ""}
              onChange={({ currentTarget }) => change(key, currentTarget.value)}
            >
              {options.map(([value, words]) => (
                <option key={value} value={value}>
                  {words}
                </option>
              ))}
            </select>
          </label>
        ),
      )}
    </div>
  );
}
