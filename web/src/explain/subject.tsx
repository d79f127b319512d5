// The network that Backward and Update look at. The address names it: `?model=tiny`.

import "../draw/kept/models"; // offers the models kept there, even if Draw has not been opened
import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Setting, Specimen, Subject } from "../python/api";
import { models, provideModel } from "../python/models";
import { reader } from "../python/worker";
import { navigate, route } from "../shell/route";
import { useFresh } from "./asking";
import { chooseLabel, DIGITS } from "./digit";
import { guest } from "./guest";
import { Select } from "./parts/controls";
import { tiny } from "./tiny/numbers";

const LOSSES = { "cross-entropy": "Cross-entropy", "squared-error": "Squared error" };

/** The learning rate of both chapters. */
export const rate = signal(0.1);

export const inAddress = (name: string) => new URLSearchParams(route.value.query).get(name);

export function setInAddress(settings: Record<string, string>): void {
  navigate(`#/explain/${route.value.page}?${new URLSearchParams(settings)}`, { replace: true });
}

export function useSubject(digit: Specimen | undefined) {
  const visitor = guest.value;
  const offered = new Map(models.value.map((model) => [model.id, model]));
  if (visitor) offered.set("training", visitor.model);
  const wanted = inAddress("model") ?? "mlp";
  const id = wanted === "tiny" || offered.has(wanted) ? wanted : "mlp";
  const model = offered.get(id);
  const own = id === "tiny" ? tiny.value : model === visitor?.model ? visitor : null;
  const sample = own?.sample ?? digit?.grey;
  const net = id === "tiny" ? tiny.value.net : model;
  const loss = useFresh<string | null>(null, [id]);
  const otherLabel = useFresh<number | null>(null, [id, own ? visitor : digit?.label]);
  const label = otherLabel.value ?? own?.label ?? digit?.label ?? 0;

  const subject = useMemo<Subject | undefined>(
    () => sample && { model: model?.id ?? tiny.value.net, sample, label, loss: loss.value },
    [net, sample, label, loss.value],
  );

  /** Makes a question for `useAnswer`, which first hands the model to Python. */
  const asking = <T,>(ask: (subject: Subject) => Promise<T>) =>
    subject
      ? async () => {
          if (model) await provideModel(reader, model);
          return ask(subject);
        }
      : null;

  /** Whether the pad's own label is the true class. */
  const followsPad = (setting: Setting) => !own && setting.classes.join() === DIGITS.join();
  const relabel = (setting: Setting, index: number) => {
    if (followsPad(setting)) chooseLabel(index);
    else otherLabel.value = index;
  };

  const controls = (setting?: Setting) => (
    <>
      <Select
        label="Network"
        options={[
          ...[...offered].map(([id, { label }]): [string, string] => [id, label]),
          ["tiny", "Tiny (every number editable)"],
        ]}
        value={id}
        onChange={(model) => setInAddress({ model })}
      />
      <Select
        label="Loss"
        options={Object.entries(LOSSES)}
        value={loss.value ?? setting?.loss ?? "cross-entropy"}
        onChange={(name) => {
          loss.value = name;
        }}
      />
      {setting && !followsPad(setting) && (
        <Select
          label="True class"
          options={setting.classes.map((name, index) => [String(index), `True class: ${name}`])}
          value={String(otherLabel.value ?? setting.label)}
          onChange={(index) => relabel(setting, Number(index))}
        />
      )}
    </>
  );

  const notice =
    id !== wanted ? (
      <p class="callout">
        <span>
          That network is not here, so this is the MLP. To follow your own, start a run in{" "}
          <a href="#/train">Train</a> and pause it.
        </span>
      </p>
    ) : (
      own === visitor &&
      visitor && (
        <p class="callout">This run does not read digits, so it gets a sample of its own data.</p>
      )
    );

  return {
    id,
    asking,
    /** When one of these changes, it is another pass; a new label alone is not. */
    identity: [net, sample, loss.value],
    inputs: [subject, reader.generation.value],
    controls,
    relabel,
    notice,
  };
}
