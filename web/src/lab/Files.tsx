// The work as one file, and everything else that replaces code or may fail to save it.

import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { reader } from "../python/worker";
import { Alert, messageOf } from "../ui/Alert";
import { bytesOf, download, FileButton } from "../ui/files";
import { Icon } from "../ui/Icon";
import { syllabus, titleOf } from "./syllabus";
import { allCode, heldBack, keep, kept, saveOver, storageTrouble } from "./work";

type Code = Record<string, string>;

const failure = signal("");
/** An upload that would replace some work, and so waits for an answer. */
const offer = signal<{ file: string; code: Code; clashes: string[] } | null>(null);
const lastChange = signal<{ message: string; before: Code; after: Code } | null>(null);

const starterOf = (name: string) => syllabus.value?.starters[name] ?? "";
const codeOf = (name: string) => kept.value[name]?.text ?? starterOf(name);

function listed(names: string[]): string {
  const exercises = names.filter((name) => name !== "scratch");
  const titles = names.map((name) => `“${titleOf(name)}”`);
  const brief = [
    `${exercises.length} exercises`,
    ...(names.includes("scratch") ? ["Scratch"] : []),
  ];
  return new Intl.ListFormat("en-GB").format(exercises.length > 3 ? brief : titles);
}

/** Replaces these cells' code, and offers to undo that. */
export function replaceCode(after: Code, message: string): void {
  const before = Object.fromEntries(Object.keys(after).map((name) => [name, codeOf(name)]));
  for (const [name, code] of Object.entries(after)) if (code !== before[name]) keep(name, code);
  lastChange.value = { message, before, after };
}

function take(file: string, code: Code, except: string[] = []): void {
  const taken = Object.entries(code).filter(([name]) => !except.includes(name));
  offer.value = null;
  if (!taken.length) return;
  const names = taken.map(([name]) => name);
  replaceCode(Object.fromEntries(taken), `${file} is loaded into ${listed(names)}.`);
}

async function upload([file]: File[]): Promise<void> {
  if (!file) return;
  failure.value = "";
  offer.value = lastChange.value = null;
  try {
    const content = await bytesOf(file.slice(0, (syllabus.value?.max_bytes ?? 0) + 1));
    const code = await reader.call("lab.work.from_file", { content });
    const clashes = Object.keys(code).filter(
      (name) => ![starterOf(name), code[name], ""].includes(codeOf(name)),
    );
    if (clashes.length) offer.value = { file: file.name, code, clashes };
    else take(file.name, code);
  } catch (error) {
    failure.value = `${file.name} was not loaded. ${messageOf(error)}`;
  }
}

async function downloadWork(): Promise<void> {
  failure.value = "";
  try {
    const text = await reader.call("lab.work.to_file", { work: allCode() });
    download("pynn_lab.py", text, "text/x-python");
  } catch (error) {
    failure.value = `Your work could not be downloaded. ${messageOf(error)}`;
  }
}

export function FileButtons() {
  const saving = !storageTrouble.value && !Object.keys(heldBack.value).length;
  return (
    <div class="lab-files">
      <button type="button" onClick={downloadWork}>
        <Icon name="download" /> Download .py
      </button>
      <FileButton onFiles={upload} input={{ accept: ".py,.txt", "data-testid": "lab-input" }}>
        Upload .py
      </FileButton>
      {saving && <p class="note">Your work is saved in this browser as you type.</p>}
    </div>
  );
}

const WHY_HELD = {
  newer: "was saved by a newer pynn, which a reload may bring",
  damaged: "is damaged in this browser's storage",
  "changed elsewhere": "was changed in another tab",
};

function Offer({ file, code, clashes }: NonNullable<typeof offer.value>) {
  return (
    <div class="callout lab-notice" role="alert">
      <p>
        {file} would replace your work on {listed(clashes)}.
      </p>
      <button type="button" class="primary" onClick={() => take(file, code)}>
        Replace it
      </button>
      <button type="button" onClick={() => take(file, code, clashes)}>
        {clashes.length < Object.keys(code).length ? "Keep mine, load the rest" : "Keep mine"}
      </button>
    </div>
  );
}

export function Notices() {
  const change = lastChange.value;
  // Once there is new typing, undoing would lose it.
  const undoable = change && Object.entries(change.after).every(([n, code]) => codeOf(n) === code);
  const undo = () => {
    for (const [name, code] of Object.entries(change?.before ?? {})) keep(name, code);
    lastChange.value = null;
  };
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // On a phone, the buttons that lead here are a long way down the page.
    if (box.current?.childElementCount) box.current.scrollIntoView({ block: "nearest" });
  }, [change, offer.value, failure.value, storageTrouble.value]);
  return (
    <div ref={box} class="lab-notices" aria-live="polite">
      {storageTrouble.value && (
        <Alert action={{ label: "Download my work", run: downloadWork }}>
          This browser's storage is {storageTrouble.value}, so what you type is not being saved.
        </Alert>
      )}
      {Object.entries(heldBack.value).map(([name, why]) => (
        <Alert
          key={name}
          action={{
            label: "Download that one and save this",
            run: () => saveOver(name, (old) => download("pynn_lab_set_aside.txt", old)),
          }}
        >
          “{titleOf(name)}” {WHY_HELD[why]}. It is left as it is, so changes here are not saved.
        </Alert>
      ))}
      <Alert>{failure.value}</Alert>
      {offer.value && <Offer {...offer.value} />}
      {undoable && (
        <div class="callout lab-notice">
          <p>{change.message}</p>
          <button type="button" onClick={undo}>
            <Icon name="undo" /> Undo
          </button>
          <button
            type="button"
            class="quiet icon"
            aria-label="Dismiss"
            onClick={() => {
              lastChange.value = null;
            }}
          >
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
