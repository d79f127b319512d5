import "./train.css";
import { OwnData } from "../data";
import { switchData } from "./bench";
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
  keptRuns.peek().map((run) => ({ name: run.name, bytes: () => checkpointOf(run) }));

function Data() {
  return (
    <section class="card" aria-label="Your own data">
      <OwnData
        current={settings.value?.data ?? ""}
        onUse={({ name }) => switchData(name)}
        models={keptModels}
      />
    </section>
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
      <Designer />
      <Messages />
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
