import "./explain.css";
import { useEffect, useRef } from "preact/hooks";
import { reader } from "../python/worker";
import { route } from "../shell/route";
import { Alert } from "../ui/Alert";
import { Icon } from "../ui/Icon";
import { CHAPTERS, type Chapter } from "./contents";
import { Desk } from "./Desk";
import { useDigit } from "./digit";

/** The two chapters that offer a choice of network hand it on to each other. */
function address({ id }: Chapter): string {
  const model = new URLSearchParams(route.value.query).get("model");
  const carried = model && (id === "backward" || id === "update");
  return `#/explain/${id}${carried ? `?${new URLSearchParams({ model })}` : ""}`;
}

function Contents({ open }: { open?: Chapter }) {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    const link = list.current?.querySelector("[aria-current]");
    link?.scrollIntoView({ inline: "center", block: "nearest" });
    scrollTo(0, 0);
  }, [open]);
  return (
    <nav class="explain-contents" aria-label="Chapters">
      <ol ref={list}>
        {CHAPTERS.map((chapter, index) => (
          <li key={chapter.id}>
            <a href={address(chapter)} aria-current={chapter === open ? "page" : undefined}>
              {index < CHAPTERS.length - 1 && <span>{index + 1}</span>} {chapter.short}
            </a>
          </li>
        ))}
      </ol>
    </nav>
  );
}

function Onward({ open }: { open: Chapter }) {
  const [previous, next] = [-1, 1].map((by) => CHAPTERS[CHAPTERS.indexOf(open) + by]);
  return (
    <nav class="row spread explain-onward" aria-label="Previous and next">
      {previous && (
        <a class="button" rel="prev" href={address(previous)}>
          <Icon name="left" /> {previous.short}
        </a>
      )}
      <p class="row note">
        {open.exercises.length > 0 && "Try it in the Lab:"}
        {open.exercises.map((name) => (
          <a key={name} href={`#/lab/${name}`}>
            {name}
          </a>
        ))}
      </p>
      {next && (
        <a class="button primary" rel="next" href={address(next)}>
          {next.short} <Icon name="right" />
        </a>
      )}
    </nav>
  );
}

export function Explain() {
  const { page } = route.value;
  const open = page ? CHAPTERS.find(({ id }) => id === page) : CHAPTERS[0];
  const { value: digit, error, busy } = useDigit();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // Previous and Next lie at the foot of the page, and the new chapter starts at its head.
    if (document.activeElement?.matches("[rel], body"))
      heading.current?.focus({ preventScroll: true });
  }, [open]);
  return (
    <div class="explain">
      <Contents open={open} />
      <Desk digit={digit} />
      <article class="explain-chapter" data-testid="chapter" aria-busy={busy}>
        <h1 ref={heading} tabIndex={-1}>
          {open?.title ?? "No such chapter"}
        </h1>
        <Alert>{reader.state.value !== "failed" && error}</Alert>
        {open ? (
          <>
            <open.Body digit={digit} />
            <Onward open={open} />
          </>
        ) : (
          <Alert>There is no chapter called “{page.slice(0, 40)}”. Choose one above.</Alert>
        )}
      </article>
    </div>
  );
}
