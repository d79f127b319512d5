import "./runs.css";
import { computed, signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { Alert } from "../ui/Alert";
import { duration } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";
import { discard, reopen } from "./bench";
import { result } from "./Compare";
import { Entry } from "./Entry";
import { downloadModel } from "./exports";
import { amend, checkpointOf, isStored, type KeptRun, keptRuns, unreadable } from "./kept";
import { Sweep } from "./Sweep";
import { settingsOf, summary } from "./settings";
import { compared, current, state } from "./state";
import { useAction } from "./useAction";

const PAGE = 20;
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const onBench = computed(() => (state.value === "idle" ? "" : current.value?.plan.id));
/** What has been deleted in this visit, latest last. */
const deleted = signal<{ what: string; undo: () => Promise<void> }[]>([]);
const UNDO_DEPTH = 10;

async function deleteRuns(ids: string[], what: string): Promise<void> {
  const undo = await discard(ids);
  deleted.value = [...deleted.peek(), { what, undo }].slice(-UNDO_DEPTH);
}

function Row({ run, attempt }: { run: KeptRun; attempt: (action: () => unknown) => void }) {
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
        {tool("trash", "Delete", () => deleteRuns([id], name))}
      </span>
    </li>
  );
}

function Unreadable({ attempt }: { attempt: (action: () => unknown) => void }) {
  const { newer, damaged } = unreadable.value;
  const runs = (n: number) => (n === 1 ? "One kept run is" : `${n} kept runs are`);
  const clear = { label: "Delete", run: () => attempt(() => discard(damaged)) };
  return (
    <>
      <Alert>
        {newer > 0 && `${runs(newer)} from a newer pynn, and left untouched. Reload to update.`}
      </Alert>
      <Alert action={clear}>{damaged.length > 0 && `${runs(damaged.length)} damaged.`}</Alert>
    </>
  );
}

/** Every run so far, kept in this browser. */
export function Runs() {
  const { error, attempt } = useAction();
  const [shown, setShown] = useState(PAGE);
  const runs = keptRuns.value;
  const ticked = compared.value.filter((id) => runs.some((run) => run.id === id));
  const last = deleted.value.at(-1);
  const undo = () => {
    deleted.value = deleted.value.slice(0, -1);
    return last?.undo();
  };
  const tickAll = () => {
    compared.value = ticked.length ? [] : runs.map(({ id }) => id);
  };
  const these = `${ticked.length} run${ticked.length === 1 ? "" : "s"}`;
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
      <Unreadable attempt={attempt} />
      <div role="status" class="train-remarks">
        {last && (
          <div class="callout train-callout">
            <p>Deleted {last.what}.</p>
            <button type="button" onClick={() => attempt(undo)}>
              <Icon name="undo" />
              Undo
            </button>
          </div>
        )}
      </div>
      {runs.length ? (
        <ul>
          {runs.slice(0, shown).map((run) => (
            <Row key={run.id} run={run} attempt={attempt} />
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
