import { useState } from "preact/hooks";
import { Alert } from "../ui/Alert";
import { several } from "../ui/format";
import { useAction } from "../ui/useAction";
import { SETTING_NAMES, type Settings } from "./settings";
import { canStart, catalogue, queue, settings } from "./state";
import { splitValues, startSweep } from "./sweeps";

/** Values worth trying, round the recipe's own. */
function suggestion(setting: string, present: Settings): string {
  const value = Number(present[setting]);
  const times = (...factors: number[]) => factors.map((factor) => value * factor);
  const whole = (values: number[]) => [...new Set(values.map(Math.ceil))];
  const net = present.net ?? "";
  const widths = [0.25, 1, 2].map((f) =>
    net.replace(/\d+(?=.*dense)/, (n) => `${Math.ceil(+n * f)}`),
  );
  const suggestions: Record<string, (string | number)[] | undefined> = {
    ...catalogue.value?.choices,
    augment: ["none", ...(catalogue.value?.choices.augment ?? [])],
    lr: times(0.01, 0.1, 1).map((rate) => Number(rate.toPrecision(3))),
    batch: whole(times(0.25, 1, 4)),
    epochs: whole(times(0.5, 1, 2)),
    seed: [0, 1, 2],
    decay: [0, 0.0001, 0.001],
    samples: [100, 1000, 10000],
    net: [...new Set(widths)],
  };
  return suggestions[setting]?.join("; ") ?? "";
}

export function Sweep() {
  const [setting, setSetting] = useState("lr");
  const [typed, setTyped] = useState<string | null>(null);
  const { error, attempt } = useAction();
  const text = typed ?? (settings.value ? suggestion(setting, settings.value) : "");
  const values = splitValues(setting, text);
  const onSubmit = (event: Event) => {
    event.preventDefault();
    // The suggestions follow the recipe, which the sweep itself is about to change.
    setTyped(text);
    attempt(() => startSweep(setting, values));
  };
  return (
    <>
      <form class="train-sweep" onSubmit={onSubmit}>
        <label class="field">
          <span class="note">Sweep over</span>
          <select
            value={setting}
            onChange={({ currentTarget }) => {
              setSetting(currentTarget.value);
              setTyped(null);
            }}
          >
            {Object.entries(SETTING_NAMES).map(
              ([name, title]) =>
                name !== "data" && (
                  <option key={name} value={name}>
                    {title}
                  </option>
                ),
            )}
          </select>
        </label>
        <label class="field">
          <span class="note">Values</span>
          <input
            value={text}
            spellcheck={false}
            autocapitalize="off"
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
        </label>
        <button type="submit" disabled={!values.length || !canStart.value}>
          Queue {several(values.length, "run")}
        </button>
      </form>
      <Alert>{error}</Alert>
    </>
  );
}

/** The runs that are waiting their turn. */
export function Queue() {
  if (!queue.value.length) return null;
  const cancel = () => {
    queue.value = [];
  };
  return (
    <div class="callout">
      <p>Next in the sweep: {queue.value.map(({ name }) => name).join(" · ")}</p>
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}
