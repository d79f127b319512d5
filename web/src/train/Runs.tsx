import "./runs.css";
import { computed } from "@preact/signals";
import { useState } from "preact/hooks";
import { Alert } from "../ui/Alert";
import { duration, several } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";
import { Deleted, openBin, Unreadable } from "../ui/Kept";
import { type Attempt, useAction } from "../ui/useAction";
import { discard, reopen } from "./bench";
import { result } from "./Compare";
import { Entry } from "./Entry";
import { downloadModel } from "./exports";
import { amend, checkpointOf, isStored, type KeptRun, keptRuns, unreadable } from "./kept";
import { Sweep } from "./Sweep";
import { settingsOf, summary } from "./settings";
import { compared, current, state } from "./state";

const PAGE = 20;
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const onBench = computed(() => (state.value === "idle" ? "" : current.value?.plan.id));
const bin = openBin();
/** Each deletion that can be taken back holds its runs' weights in memory. */
const BIN_DEPTH = 10;

interface RowProps {
  run: KeptRun;
  attempt: Attempt;
  onDelete: () => unknown;
}

function Row({ run, attempt, onDelete }: RowProps) {
  const { id, name } = run;
  const ticked = compared.value.includes(id);
  const tick = () => {
    compared.value = ticked
      ? compared.value.filter((other) => other !== id)
      : [...compared.value, id];
  };
  const tool = (icon: IconName, label: string, action: () => unknown) => (
    <button
      type="button"
      class="quiet icon"
      title={label}
      aria-label={`${label} ${name}`}
      onClick={() => attempt(action)}
    >
      <Icon name={icon} />
    </button>
  );
  const open = async () => {
    await reopen(run);
    scrollTo(0, 0);
  };
  const recipe = summary(settingsOf(run.recipe));
  return (
    <li aria-current={id === onBench.value || undefined}>
      <input type="checkbox" aria-label={`Compare ${name}`} checked={ticked} onChange={tick} />
      <Entry
        value={name}
        onCommit={(text) => amend(id, { name: text || "Unnamed run" })}
        input={{ "aria-label": `Name of ${name}`, maxlength: 80, title: when.format(run.made) }}
      />
      <span class="note train-run-recipe" title={recipe}>
        {isStored(id) ? "" : "Not stored · "}
        {recipe}
      </span>
      <b>{result(run)}</b>
      <span class="note train-run-time">{run.totalSteps ? duration(run.seconds) : ""}</span>
      <span class="train-run-tools">
        <button
          type="button"
          class="quiet"
          aria-label={`Open ${name}`}
          onClick={() => attempt(open)}
        >
          Open
        </button>
        {tool("download", "Download", async () => downloadModel(name, await checkpointOf(run)))}
        {tool("trash", "Delete", onDelete)}
      </span>
    </li>
  );
}

/** Every run so far, kept in this browser. */
export function Runs() {
  const { error, attempt } = useAction();
  const [shown, setShown] = useState(PAGE);
  const runs = keptRuns.value;
  const ticked = compared.value.filter((id) => runs.some((run) => run.id === id));
  const deleteRuns = async (ids: string[], what: string) => {
    const restore = await discard(ids);
    bin.value = [...bin.peek(), { what, restore }].slice(-BIN_DEPTH);
  };
  const tickAll = () => {
    compared.value = ticked.length ? [] : runs.map(({ id }) => id);
  };
  const these = several(ticked.length, "run");
  return (
    <section class="card train-runs" aria-labelledby="train-runs">
      <div class="row">
        <h2 id="train-runs">Runs</h2>
        {ticked.length > 0 && (
          <button
            type="button"
            class="quiet"
            onClick={() => attempt(() => deleteRuns(ticked, these))}
          >
            Delete {these}
          </button>
        )}
        {runs.length > 0 && (
          <button type="button" class="quiet" onClick={tickAll}>
            {ticked.length ? "Tick none" : "Tick all"}
          </button>
        )}
      </div>
      <Alert>{error}</Alert>
      <Unreadable
        {...unreadable.value}
        noun="run"
        onRemove={(ids) => attempt(() => discard(ids))}
      />
      <Deleted bin={bin} />
      {runs.length ? (
        <ul>
          {runs.slice(0, shown).map((run) => (
            <Row
              key={run.id}
              run={run}
              attempt={attempt}
              onDelete={() => deleteRuns([run.id], run.name)}
            />
          ))}
          {runs.length > shown && (
            <li class="train-more">
              <button type="button" class="quiet" onClick={() => setShown(shown + 2 * PAGE)}>
                Show more ({runs.length - shown} left)
              </button>
            </li>
          )}
        </ul>
      ) : (
        <p class="empty">Every run is kept here, in this browser. Tick some to compare them.</p>
      )}
      <Sweep />
    </section>
  );
}
