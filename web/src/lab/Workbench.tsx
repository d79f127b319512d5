import type { Fault } from "../python/api";
import { Icon } from "../ui/Icon";
import { Editor } from "./Editor";
import { replaceCode } from "./Files";
import { RunBar } from "./RunBar";
import { kept } from "./work";

interface Props {
  name: string;
  title: string;
  starter: string;
  /** One whose line should be marked, if it is in this cell. */
  fault?: Fault | null;
  ifSlow?: string;
  onRun(): void;
}

/** An editor with its buttons. */
export function Workbench({ name, title, starter, fault, ifSlow, onRun }: Props) {
  const untouched = (kept.value[name]?.text ?? starter) === starter;
  return (
    <section class="card" aria-label="Your code">
      <Editor
        key={name}
        name={name}
        starter={starter}
        label={`Python code: ${title}`}
        faultyLine={fault?.trace.findLast(({ cell }) => cell === name)?.line}
        onRun={onRun}
      />
      <RunBar name={name} onRun={onRun} ifSlow={ifSlow}>
        <button
          type="button"
          class="quiet"
          disabled={untouched}
          onClick={() => replaceCode({ [name]: starter }, `“${title}” is back to its starter.`)}
        >
          <Icon name="reset" /> Start over
        </button>
      </RunBar>
      <p class="note lab-keys">
        <kbd>Ctrl</kbd>/<kbd>⌘</kbd> <kbd>Enter</kbd> runs. <kbd>Tab</kbd> indents; <kbd>Esc</kbd>{" "}
        then <kbd>Tab</kbd> leaves the editor.
      </p>
    </section>
  );
}
