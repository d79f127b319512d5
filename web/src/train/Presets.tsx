import { effect, signal } from "@preact/signals";
import type { Contrast, PresetEntry } from "../python/api";
import { Alert } from "../ui/Alert";
import { reveal } from "../ui/focus";
import { Icon } from "../ui/Icon";
import { useAction } from "../ui/useAction";
import { prepare } from "./bench";
import { dataName, settingsOf } from "./settings";
import { catalogue, compared, preset, slowMotion, sweeping, wantsSlowMotion } from "./state";
import { startSweep } from "./sweeps";

/** The preset whose runs are being compared. Its lesson stays up while its recipe varies. */
const proving = signal<PresetEntry | undefined>(undefined);
effect(() => {
  if (!sweeping.value) proving.value = undefined;
});

export function PresetPicker() {
  const presets = catalogue.value?.presets ?? [];
  const groups = Map.groupBy(presets, (p) =>
    settingsOf(p.recipe).data === "mnist" ? dataName("mnist") : "Points on a plane",
  );
  return (
    <label class="field train-preset">
      <span class="note">Preset</span>
      <select
        value={preset.value?.recipe ?? ""}
        disabled={!presets.length}
        onChange={({ currentTarget }) => prepare(currentTarget.value)}
      >
        {!preset.value && (
          <option value="">{presets.length ? "Your own recipe" : "Loading…"}</option>
        )}
        {[...groups].map(([label, members]) => (
          <optgroup key={label} label={label}>
            {members.map(({ name, title, recipe }) => (
              <option key={name} value={recipe}>
                {title}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </label>
  );
}

const OWN_RECIPE = "Change anything under Design. The address holds the whole recipe.";

/** What the preset teaches, and the runs that prove it. */
export function Lesson() {
  const taught = (sweeping.value && proving.value) || preset.value;
  const { error, attempt } = useAction();
  const prove = async ({ setting, values }: Contrast) => {
    proving.value = taught;
    await startSweep(setting, values);
  };
  const contrast = !sweeping.value && taught?.contrast;
  return (
    <div class="train-lesson">
      <p>
        {taught?.lesson ?? (catalogue.value ? OWN_RECIPE : "Python and the data are on their way.")}
      </p>
      {contrast && (
        <button type="button" onClick={() => attempt(() => prove(contrast))}>
          {contrast.label}
        </button>
      )}
      {sweeping.value && compared.value.length > 1 && (
        <button type="button" onClick={() => reveal("train-compare")}>
          <Icon name="down" />
          See the comparison
        </button>
      )}
      <Alert>{error}</Alert>
      <button type="button" class="quiet train-own" onClick={() => reveal("data-title")}>
        Use your own data
      </button>
      <label class="row note">
        <input
          type="checkbox"
          checked={slowMotion.value}
          onChange={({ currentTarget }) => {
            wantsSlowMotion.value = currentTarget.checked;
          }}
        />
        Slow motion
      </label>
    </div>
  );
}
