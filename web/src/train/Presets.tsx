import { computed } from "@preact/signals";
import { catalogue, notice, prepare, recipe, slowMotion, state, wantsSlowMotion } from "./bench";
import { dataName, settingsOf } from "./settings";
import { startSweep } from "./sweeps";

const preset = computed(() => catalogue.value?.presets.find((p) => p.recipe === recipe.value));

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

/** What the preset teaches, and the runs that prove it. */
export function Lesson() {
  const { lesson, contrast } = preset.value ?? {};
  const compare = () =>
    contrast &&
    startSweep(contrast.setting, contrast.values).catch((error) => {
      notice.value = error.message;
    });
  return (
    <div class="train-lesson">
      <p>{lesson ?? "Press play to train a network on real data, here in this tab."}</p>
      {contrast && (
        <button type="button" disabled={state.value === "running"} onClick={compare}>
          {contrast.label}
        </button>
      )}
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
