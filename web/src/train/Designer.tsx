import "./designer.css";
import { signal } from "@preact/signals";
import { isOwnData } from "../data";
import { Alert } from "../ui/Alert";
import { count } from "../ui/format";
import { Icon } from "../ui/Icon";
import { change, prepare, switchData } from "./bench";
import { Entry } from "./Entry";
import { Layers } from "./Layers";
import {
  changed,
  dataName,
  SETTING_NAMES,
  type Settings,
  settingsOf,
  summary,
  titleOf,
} from "./settings";
import { canStart, catalogue, current, design, preset, recipe, settings } from "./state";

const unfolded = signal(false);
/** In this much memory a run still suits a phone. */
const MODEST_BYTES = 300e6;

function Setting({ name, values }: { name: string; values: Settings }) {
  const value = values[name] ?? "";
  const offered = catalogue.value?.choices[name];
  const set = (text: string) => (name === "data" ? switchData(text) : change({ [name]: text }));
  const all = name === "samples" && `all ${count(design.value?.available ?? 0)}`;
  const input = {
    inputmode: name === "lr" || name === "decay" ? "decimal" : name === "net" ? "text" : "numeric",
    placeholder: all || "",
  };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: Entry is an input
    <label class={`field train-setting-${name}`}>
      <span class="note">{name === "net" ? "Layers as text" : SETTING_NAMES[name]}</span>
      {offered ? (
        <select value={value} onChange={({ currentTarget }) => set(currentTarget.value)}>
          {[...new Set([...offered, value])].map((choice) => (
            <option key={choice} value={choice}>
              {name === "data" && isOwnData(choice) ? dataName(choice) : titleOf(choice)}
            </option>
          ))}
        </select>
      ) : (
        <Entry value={all && value === "0" ? "" : value} onCommit={set} input={input} />
      )}
    </label>
  );
}

function Augmentations({ chosen }: { chosen: string[] }) {
  const offered = catalogue.value?.choices.augment ?? [];
  const toggle = (name: string) => {
    const next = offered.filter((other) => chosen.includes(other) !== (other === name));
    change({ augment: next.join(",") || "none" });
  };
  return (
    <fieldset
      class="train-augment"
      disabled={design.value?.input.length !== 2 && chosen[0] === "none"}
    >
      <legend class="note">{SETTING_NAMES.augment}</legend>
      {offered.map((name) => (
        <label key={name} class="row">
          <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} />
          {titleOf(name)}
        </label>
      ))}
    </fieldset>
  );
}

/** Why the recipe cannot run, or what to beware of if it can. */
function Remarks() {
  const fault = current.value?.fault.value;
  const { cautions = [], memory = 0 } = (recipe.value && design.value) || {};
  // A preset's flaws are its lesson, which is already on show.
  const texts = preset.value && !unfolded.value ? [] : cautions.map(({ text }) => text);
  if (memory > MODEST_BYTES) texts.push("This run needs more memory than many phones give a tab.");
  const edit = { label: "Edit", run: () => (unfolded.value = true) };
  // The editor has no field for a setting that does not exist, such as one that a mail program adds.
  const names = Object.keys(settingsOf(current.value?.plan.query ?? ""));
  const omit = names.some((name) => !Object.hasOwn(SETTING_NAMES, name.toLowerCase())) && {
    label: "Leave it out",
    run: () => prepare(changed(settings.peek() ?? {}, {}), true),
  };
  return (
    <>
      <Alert action={omit || (unfolded.value ? undefined : edit)}>
        {fault?.inRecipe && fault.text}
      </Alert>
      <div class="remarks" role="status">
        {texts.map((text) => (
          <p key={text} class="callout">
            <Icon name="warning" />
            {text}
          </p>
        ))}
      </div>
    </>
  );
}

/** Every setting of the recipe, folded away behind a line that sums it up. */
export function Designer({ onTrain }: { onTrain: () => void }) {
  const values = settings.value;
  const { layers = [], steps, memory } = design.value ?? {};
  const parameters = layers.reduce((sum, layer) => sum + layer.parameters, 0);
  const fields = (...names: string[]) =>
    values && names.map((name) => <Setting key={name} name={name} values={values} />);
  const foldAndTrain = () => {
    unfolded.value = false;
    onTrain();
  };
  return (
    <>
      <details
        class="card train-designer"
        open={unfolded.value}
        onToggle={({ currentTarget }) => {
          unfolded.value = currentTarget.open;
        }}
      >
        <summary>
          <Icon name="right" />
          <h2>Design</h2>
          <span class="note">{values && summary(values)}</span>
        </summary>
        {values && unfolded.value && (
          <div class="stack">
            <Layers net={values.net ?? ""} />
            <Remarks />
            <div class="train-settings">
              {fields("data", "samples", "loss", "optimizer", "lr", "schedule")}
              {fields("batch", "epochs", "init", "decay", "seed")}
            </div>
            <div class="train-wide-settings">
              <Augmentations chosen={values.augment?.split(",") ?? []} />
              {fields("net")}
            </div>
            <div class="row spread">
              <p class="note">
                {count(parameters)} parameters · {count(steps ?? 0)} steps
                {memory ? ` · about ${count(Math.ceil(memory / 1e6))} MB of memory` : ""}
              </p>
              <button
                type="button"
                class="primary"
                disabled={!canStart.value}
                onClick={foldAndTrain}
              >
                <Icon name="play" /> Train this network
              </button>
            </div>
          </div>
        )}
      </details>
      {!unfolded.value && <Remarks />}
    </>
  );
}
