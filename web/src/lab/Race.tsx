import { signal } from "@preact/signals";
import type { GammaRace } from "../python/api";
import { Boundary } from "../train/Boundary";
import { percent } from "../ui/format";
import { Choice } from "./Choice";
import { Traceback } from "./Output";
import { RunBar } from "./RunBar";
import { ask, run } from "./runner";
import { allCode } from "./work";

const SETS = { circles: "Circles", xor: "XOR", moons: "Moons", spirals: "Spirals" };

const settings = signal({ data: "circles" as keyof typeof SETS, tanh: false });
const standings = signal<GammaRace | null>(null);

function race(): void {
  const asked = { work: allCode(), ...settings.value };
  run("race", false, async (wanted) => {
    const show = (latest: GammaRace) => {
      if (wanted()) standings.value = latest;
    };
    show(await ask("lab.gammas.race", asked, show));
  });
}

function choose(change: Partial<typeof settings.value>): void {
  settings.value = { ...settings.value, ...change };
  standings.value = null;
}

/** The student's Γ beside the built-in ones. */
export function Race() {
  const { data, tanh } = settings.value;
  const { entrants = [], points, fault, share } = standings.value ?? {};
  const result = entrants.map(({ name, accuracy }) => `${name} ${percent(accuracy)}`).join(", ");
  return (
    <section class="card" aria-labelledby="lab-race">
      <h2 id="lab-race">Yours against the built-in ones</h2>
      <p class="note">
        Each Γ is the hidden layer of the same small network, with the same first weights and
        batches. With no activation, any bend in the boundary is the Γ's own.
      </p>
      <div class="row lab-choices">
        <Choice
          label="Data"
          value={data}
          options={Object.keys(SETS) as (typeof data)[]}
          name={(set) => SETS[set]}
          onChoose={(data) => choose({ data })}
        />
        <Choice
          label="Activation"
          value={tanh}
          options={[false, true]}
          name={(on) => (on ? "tanh" : "None")}
          onChoose={(tanh) => choose({ tanh })}
        />
      </div>
      <RunBar name="race" label="Compare" onRun={race} />
      {fault && <Traceback fault={fault} cell="gamma" />}
      <div class="lab-race" data-testid="race" data-done={share === 1}>
        {points &&
          entrants.map(({ name, boundary, accuracy, diverged }) => (
            <figure key={name} data-gamma={name} data-value={accuracy}>
              <figcaption>
                <b>{name}</b> {diverged ? "diverged" : percent(accuracy, 1)}
              </figcaption>
              <Boundary map={boundary} points={points} />
            </figure>
          ))}
      </div>
      {entrants.length > 0 && <p class="note">Accuracy is on points held back from training.</p>}
      <p class="visually-hidden" role="status">
        {share === 1 && result}
      </p>
    </section>
  );
}
