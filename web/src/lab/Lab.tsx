import "./lab.css";
import "./payoff.css";
import "./report.css";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Syllabus } from "../python/api";
import { useAnswer } from "../python/useAnswer";
import { reader } from "../python/worker";
import { route } from "../shell/route";
import { Alert } from "../ui/Alert";
import { Icon, type IconName } from "../ui/Icon";
import { ExercisePage } from "./ExercisePage";
import { FileButtons, Notices } from "./Files";
import { MnistPage } from "./MnistPage";
import { STATUSES } from "./Report";
import { ScratchPage } from "./ScratchPage";
import { loadSyllabus, syllabus, TOOLS } from "./syllabus";
import { WorksheetPage } from "./WorksheetPage";
import { kept } from "./work";

const ICONS: Record<string, IconName> = { mnist: "play", scratch: "code", worksheet: "pen" };

function Link({ to, page, children }: { to: string; page: string; children: ComponentChildren }) {
  return (
    <li>
      <a href={`#/lab/${to}`} aria-current={to === page ? "page" : undefined}>
        {children}
      </a>
    </li>
  );
}

function Contents({ exercises, page }: Syllabus & { page: string }) {
  return (
    <nav aria-label="Lab">
      <ol class="lab-exercises">
        {exercises.map(({ id, title }, index) => {
          const status = kept.value[id]?.status;
          const told = status === "passed" || status === "failed" ? STATUSES[status] : null;
          return (
            <Link key={id} to={id} page={page}>
              <i data-status={status}>{told ? <Icon name={told.icon} /> : index + 1}</i>
              <span>{title}</span>
              {told && <span class="visually-hidden">: {told.word}</span>}
            </Link>
          );
        })}
      </ol>
      <ul class="lab-tools">
        {Object.entries(TOOLS).map(([id, title]) => (
          <Link key={id} to={id} page={page}>
            <i>
              <Icon name={ICONS[id] ?? "code"} />
            </i>
            <span>{title}</span>
          </Link>
        ))}
      </ul>
    </nav>
  );
}

function Page({ exercises, starters, page }: Syllabus & { page: string }) {
  const exercise = exercises.find(({ id }) => id === page);
  if (exercise) return <ExercisePage key={page} exercise={exercise} />;
  if (page === "mnist") return <MnistPage />;
  if (page === "scratch") return <ScratchPage starter={starters.scratch ?? ""} />;
  if (page === "worksheet") return <WorksheetPage />;
  return (
    <div class="stack">
      <h1>No such exercise</h1>
      <Alert>The Lab has no exercise called “{page.slice(0, 40)}”. Choose one from the list.</Alert>
    </div>
  );
}

export function Lab() {
  const { error } = useAnswer(loadSyllabus, [reader.generation.value]);
  const known = syllabus.value;
  const content = useRef<HTMLDivElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    // The link that was followed may have gone with the last page.
    if (document.activeElement === document.body) content.current?.focus({ preventScroll: true });
  }, [route.value.page]);
  if (!known) {
    return (
      <>
        <h1 class="visually-hidden">Lab</h1>
        {error && reader.state.value !== "failed" && <Alert>{error}</Alert>}
        <p class="empty">The Lab opens as soon as Python has started.</p>
      </>
    );
  }
  const page = route.value.page || (known.exercises[0]?.id ?? "");
  return (
    <div class="lab">
      <Contents {...known} page={page} />
      <div ref={content} class="lab-page" tabIndex={-1}>
        <Notices />
        <Page {...known} page={page} />
      </div>
      <FileButtons />
    </div>
  );
}
