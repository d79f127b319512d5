import { signal } from "@preact/signals";
import type { Exercise, Verdict } from "../python/api";
import { Icon } from "../ui/Icon";
import { Prose } from "./Prose";
import { Race } from "./Race";
import { Details, Headline } from "./Report";
import { ask, namesMnist, run } from "./runner";
import { syllabus, titleOf } from "./syllabus";
import { Workbench } from "./Workbench";
import { allCode, keep, kept } from "./work";

/** Each exercise's latest verdict, and the code that it is about. */
const verdicts = signal<Record<string, { verdict: Verdict; code?: string } | undefined>>({});
const hintsShown = signal<Record<string, number>>({});

function check(exercise: string): void {
  const work = allCode();
  const code = work[exercise];
  verdicts.value = { ...verdicts.value, [exercise]: undefined };
  run(exercise, namesMnist(work, exercise), async (wanted) => {
    const verdict = await ask("lab.run.check", { work, exercise });
    if (!wanted()) return;
    verdicts.value = { ...verdicts.value, [exercise]: { verdict, code } };
    if (code !== undefined && kept.value[exercise]?.text === code)
      keep(exercise, code, verdict.status);
  });
}

function Signature({ takes, gives }: Exercise) {
  return (
    <table class="lab-signature">
      {Object.entries({ Takes: takes, Gives: gives }).map(([heading, values]) => (
        <tbody key={heading}>
          <tr>
            <th colSpan={3} scope="rowgroup">
              {heading}
            </th>
          </tr>
          {values.map(([name, shape, meaning]) => (
            <tr key={name}>
              <td>
                <code>{name}</code>
              </td>
              <td>{shape}</td>
              <td>{meaning}</td>
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}

function Hints({ id, hints }: Exercise) {
  const shown = hintsShown.value[id] ?? 0;
  const more = shown < hints.length;
  const onClick = () => {
    hintsShown.value = { ...hintsShown.value, [id]: more ? shown + 1 : 0 };
  };
  return (
    <div class="lab-hints">
      <ol aria-live="polite" aria-label="Hints">
        {hints.slice(0, shown).map((hint) => (
          <li key={hint}>
            <Prose text={hint} />
          </li>
        ))}
      </ol>
      <button type="button" onClick={onClick}>
        <Icon name="hint" /> {more ? `Hint ${shown + 1} of ${hints.length}` : "Hide the hints"}
      </button>
    </div>
  );
}

export function ExercisePage({ exercise }: { exercise: Exercise }) {
  const { id, title, chapter, statement, starter } = exercise;
  const all = syllabus.value?.exercises ?? [];
  const place = all.indexOf(exercise);
  const next = id === "training-loop" ? "mnist" : all[place + 1]?.id;
  const { verdict, code } = verdicts.value[id] ?? {};
  const stale = code !== kept.value[id]?.text;
  return (
    <div class="lab-exercise">
      <section class="card lab-statement" aria-label="The exercise">
        <header>
          <p class="note">
            Exercise {place + 1} of {all.length}
          </p>
          <h1>{title}</h1>
        </header>
        {statement.map((text) => (
          <p key={text}>
            <Prose text={text} />
          </p>
        ))}
        <Signature {...exercise} />
        <p>
          <a href={`#/explain/${chapter}`}>Read the chapter in Explain</a>
        </p>
        <Hints {...exercise} />
      </section>
      <div class="stack">
        <Workbench
          name={id}
          title={title}
          starter={starter}
          fault={stale ? null : verdict?.findings.find(({ fault }) => fault)?.fault}
          ifSlow="Still running. If it is an endless loop, press Stop."
          onRun={() => check(id)}
        />
        <section
          class={verdict ? "card" : "visually-hidden"}
          aria-label="Verdict"
          data-testid="verdict"
          data-status={verdict?.status}
        >
          <div class="row spread">
            <div role="status">{verdict && <Headline verdict={verdict} />}</div>
            {verdict && stale && <span class="note">The code has changed since.</span>}
            {verdict?.status === "passed" && !stale && next && (
              <a class="button" href={`#/lab/${next}`}>
                Next: {titleOf(next)} <Icon name="right" />
              </a>
            )}
          </div>
          {verdict && <Details verdict={verdict} />}
        </section>
        {id === "gamma" && <Race />}
      </div>
    </div>
  );
}
