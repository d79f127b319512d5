import { useState } from "preact/hooks";
import { Swatch } from "../chart/Chart";
import { Alert } from "../ui/Alert";
import { duration, percent } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Scroller } from "../ui/Scroller";
import { Segments } from "../ui/Segments";
import { useAction } from "../ui/useAction";
import { LossAndAccuracy, SECONDS, STEP } from "./Curves";
import { downloadCurves } from "./exports";
import { type KeptRun, keptRuns } from "./kept";
import { dataName, SETTING_NAMES, type Settings, settingsOf } from "./settings";
import { catalogue, compared } from "./state";
import { MAX_RUNS } from "./sweeps";

export function result({ state, accuracy }: KeptRun): string {
  return state === "done" ? percent(accuracy ?? 0, 2) : state;
}

function shown(name: string, value = ""): string {
  if (name === "data") return dataName(value);
  return name === "samples" && value === "0" ? "all" : value.replaceAll(",", ", ");
}

/** A setting's value, with the layers that are not in every run picked out. */
function Value({ name, own, all }: { name: string; own: Settings; all: Settings[] }) {
  const value = own[name] ?? "unknown";
  if (name !== "net") return <mark>{shown(name, value)}</mark>;
  return value.split(",").map((spec, place) => {
    const shared = all.every(({ net }) => net?.split(",")[place] === spec);
    return [place ? ", " : "", shared ? spec : <mark key={place}>{spec}</mark>];
  });
}

function Differences({ runs }: { runs: KeptRun[] }) {
  // A model that was trained elsewhere has no steps, and nothing can be assumed of its recipe.
  const recipes = runs.map((run) => ({
    ...(run.totalSteps ? catalogue.value?.defaults : {}),
    ...settingsOf(run.recipe),
  }));
  const names = Object.keys(SETTING_NAMES);
  const differing = names.filter((name) => new Set(recipes.map((r) => r[name])).size > 1);
  const same = names.filter((name) => !differing.includes(name) && recipes[0]?.[name]);
  return (
    <>
      <Scroller class="train-differences" label="Differences in recipe">
        <table>
          <thead>
            <tr>
              <th>Run</th>
              {differing.map((name) => (
                <th key={name}>{SETTING_NAMES[name]}</th>
              ))}
              <th>Test accuracy</th>
              <th>Time</th>
            </tr>
          </thead>
          <tbody>
            {runs.map((run, index) => (
              <tr key={run.id}>
                <th scope="row">
                  <Swatch style={index} /> {run.name}
                </th>
                {differing.map((name) => (
                  <td key={name}>
                    <Value name={name} own={recipes[index] ?? {}} all={recipes} />
                  </td>
                ))}
                <td>{result(run)}</td>
                <td>{duration(run.seconds)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <p class="note train-same">
        {runs.length > 1 ? "The same in all: " : "Recipe: "}
        {same.map((name) => `${name} ${shown(name, recipes[0]?.[name])}`).join(" · ") || "nothing"}
      </p>
    </>
  );
}

const PARTS = [
  ["test", "Test"],
  ["training", "Training"],
] as const;
const AXES = [
  [STEP, "By step"],
  [SECONDS, "By second"],
] as const;

/** The ticked runs' curves over one another, and what differs in their recipes. */
export function Compare() {
  const [by, setBy] = useState<typeof STEP | typeof SECONDS>(STEP);
  const [part, setPart] = useState<"test" | "training">("test");
  const { error, attempt } = useAction();
  const ticked = compared.value.flatMap((id) => keptRuns.value.filter((run) => run.id === id));
  if (!ticked.length) return null;
  const runs = ticked.slice(0, MAX_RUNS);
  return (
    <section class="card train-compare" aria-labelledby="train-compare">
      <div class="row">
        <h2 id="train-compare">
          Compare{ticked.length > runs.length && ` (the first ${runs.length})`}
        </h2>
        <Segments label="Curves of" options={PARTS} value={part} onChoose={setPart} />
        <Segments label="Along the x axis" options={AXES} value={by} onChoose={setBy} />
        <button
          type="button"
          class="quiet"
          aria-label="CSV of the compared runs"
          onClick={() => attempt(() => downloadCurves(ticked))}
        >
          <Icon name="download" />
          CSV
        </button>
      </div>
      <Alert>{error}</Alert>
      <div class="train-pair">
        <LossAndAccuracy
          sources={runs.map((run) => ({ label: run.name, curve: run[part] }))}
          by={by}
          of={part === "test" ? "Test" : "Training"}
        />
      </div>
      <Differences runs={runs} />
    </section>
  );
}
