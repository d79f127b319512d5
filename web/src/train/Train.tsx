import "./train.css";
import { OwnData } from "../data";
import { focusOn } from "../ui/focus";
import { switchData, unfinished } from "./bench";
import { Compare } from "./Compare";
import { Curves } from "./Curves";
import { Designer } from "./Designer";
import { checkpointOf, keptRuns } from "./kept";
import { Messages, Onward } from "./Messages";
import { Lesson, PresetPicker } from "./Presets";
import { Runs } from "./Runs";
import { settings } from "./state";
import { TakeAway } from "./TakeAway";
import { Controls, Readings } from "./Transport";
import { Watch } from "./Watch";

const keptModels = () =>
  keptRuns.value.map((run) => ({ name: run.name, bytes: () => checkpointOf(run) }));

function trainFromTheTop(): void {
  focusOn(document.querySelector<HTMLElement>(".train-play"));
  scrollTo(0, 0);
  unfinished().play();
}

function Data() {
  return (
    <div class="card">
      <OwnData
        current={settings.value?.data ?? ""}
        onUse={({ name }) => switchData(name)}
        onTrain={trainFromTheTop}
        models={keptModels}
      />
    </div>
  );
}

export function Train() {
  return (
    <div class="train">
      <h1 class="visually-hidden">Train a network</h1>
      <section class="card train-bar" aria-label="The run">
        <Controls />
        <PresetPicker />
        <Readings />
        <Lesson />
      </section>
      <Messages />
      <Designer onTrain={trainFromTheTop} />
      <div class="train-pair">
        <Curves />
        <Watch />
      </div>
      <Onward />
      <Data />
      <div class="train-pair train-keep">
        <Runs />
        <TakeAway />
      </div>
      <Compare />
    </div>
  );
}
