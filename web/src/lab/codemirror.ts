// The editor itself, fetched when first needed.

import {
  defaultKeymap,
  history,
  historyField,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Annotation, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const look = EditorView.theme({
  "&": { fontSize: "var(--lab-code-size)", maxHeight: "70vh" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { padding: "0.6rem 0", caretColor: "var(--text)" },
  ".cm-content, .cm-gutter": { minHeight: "11rem" },
  ".cm-line": { padding: "0 0.6rem" },
  ".cm-gutters": { border: "none", color: "var(--muted)", background: "var(--background)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2.2rem", paddingRight: "0.5rem" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "color-mix(in srgb, var(--accent) 6%, #0000)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--accent-soft)" },
  ".cm-line.at-fault": { background: "var(--bad-soft)", boxShadow: "inset 3px 0 var(--bad)" },
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--accent)" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "700" },
  { tag: tags.number, color: "var(--positive)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

const fromOutside = Annotation.define<boolean>();
const blame = StateEffect.define<number | undefined>();
const faultyLine = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((each) => each.is(blame));
    if (!effect) return docChanged ? Decoration.none : marks;
    if (!effect.value) return Decoration.none;
    const { from } = newDoc.line(Math.min(effect.value, newDoc.lines));
    return Decoration.set(Decoration.line({ class: "at-fault" }).range(from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Tab indents only once the editor has been used, and until Escape, so it traps nobody. */
function tabKey() {
  let editing = false;
  const set = (value: boolean) => {
    editing = value;
  };
  return [
    EditorView.domEventObservers({
      pointerdown: () => set(true),
      blur: () => set(false),
      keydown: ({ key }) => key === "Tab" || key === "Shift" || set(key !== "Escape"),
    }),
    keymap.of([
      {
        key: "Tab",
        run: (view) => editing && indentMore(view),
        shift: (view) => editing && indentLess(view),
      },
    ]),
  ];
}

/** Typing over coloured text, left to the browser, makes inline styles that the CSP forbids. */
const typeOver = EditorView.domEventHandlers({
  beforeinput(event, view) {
    if (event.inputType !== "insertText" || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(event.data ?? ""), { userEvent: "input.type" });
    return true;
  },
});

export interface Options {
  label: string;
  code: string;
  onChange(code: string): void;
  onRun(): void;
}

/** Each cell's undo history, which outlives its page. */
const histories = new Map<string, unknown>();
const remembered = { history: historyField };

export function createEditor(host: HTMLElement, { label, code, onChange, onRun }: Options) {
  // Only in a shadow root does CodeMirror use constructed style sheets, which the CSP allows.
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const run = () => {
    onRun();
    return true;
  };
  const extensions = [
    [lineNumbers(), highlightActiveLine(), EditorView.lineWrapping, look, faultyLine],
    [python(), syntaxHighlighting(colours), bracketMatching()],
    [indentUnit.of("    "), indentOnInput(), history(), tabKey(), typeOver],
    keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (docChanged && !transactions.some((each) => each.annotation(fromOutside)))
        onChange(state.doc.toString());
    }),
  ];
  const state = histories.has(label)
    ? EditorState.fromJSON(histories.get(label), { extensions }, remembered)
    : EditorState.create({ doc: code, extensions });
  const view = new EditorView({ state, root, parent: root });
  return {
    show(text: string) {
      if (text === view.state.doc.toString()) return;
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      view.dispatch({ changes, annotations: fromOutside.of(true) });
    },
    blame: (line?: number) => view.dispatch({ effects: blame.of(line) }),
    destroy() {
      histories.set(label, view.state.toJSON(remembered));
      view.destroy();
    },
  };
}
