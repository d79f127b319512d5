import { useLayoutEffect, useRef } from "preact/hooks";
import { useAnswer } from "../python/useAnswer";
import { Alert } from "../ui/Alert";
import type { createEditor } from "./codemirror";
import { keep, kept } from "./work";

interface Props {
  /** The cell. Give the editor a new `key` with a new name. */
  name: string;
  starter: string;
  label: string;
  faultyLine?: number;
  onRun(): void;
}

export function Editor({ name, starter, label, faultyLine, onRun }: Props) {
  const code = kept.value[name]?.text ?? starter;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<ReturnType<typeof createEditor>>(null);
  const latestRun = useRef(onRun);
  latestRun.current = onRun;
  const { value: library, error } = useAnswer(() => import("./codemirror"), []);

  useLayoutEffect(() => {
    if (!library || !host.current) return;
    editor.current = library.createEditor(host.current, {
      label,
      code,
      onChange: (text) => keep(name, text),
      onRun: () => latestRun.current(),
    });
    return editor.current.destroy;
  }, [library]);
  useLayoutEffect(() => editor.current?.show(code), [library, code]);
  useLayoutEffect(() => editor.current?.blame(faultyLine), [library, faultyLine]);

  return (
    <>
      {error && (
        <Alert action={{ label: "Reload", run: () => location.reload() }}>
          The editor could not be downloaded. Your work is kept.
        </Alert>
      )}
      <div class="lab-editor">
        {!library && <pre>{code}</pre>}
        <div ref={host} data-testid="editor" />
      </div>
    </>
  );
}
