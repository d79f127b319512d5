import "./watch.css";
import { computed, signal } from "@preact/signals";
import { Segments } from "../ui/Segments";
import { Health } from "./Health";
import { Maps } from "./Maps";
import { Mistakes } from "./Mistakes";
import { current, design, progress } from "./state";
import { Weights } from "./Weights";

const PANELS = { Map: Maps, Weights, Layers: Health, Mistakes };
type Name = keyof typeof PANELS;

const chosen = signal<Name>("Map");
const impossible = computed(() => Boolean(current.value?.fault.value) && !progress.value);

/** One look inside the run at a time: what is not on screen costs the run nothing. */
export function Watch() {
  const names = (Object.keys(PANELS) as Name[]).filter((n) => n !== "Map" || design.value?.planar);
  const shown = names.includes(chosen.value) ? chosen.value : "Weights";
  const Panel = PANELS[shown];
  return (
    <section class="card train-watch" aria-label="Inside the network">
      <h2 class="visually-hidden">Inside the network</h2>
      <Segments
        label="What to watch"
        options={names.map((name) => [name, name])}
        value={shown}
        onChoose={(name) => (chosen.value = name)}
      />
      {impossible.value ? <p class="empty">There is no network to show.</p> : <Panel />}
    </section>
  );
}
