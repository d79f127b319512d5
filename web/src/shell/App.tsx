import "./shell.css";
import type { ComponentType } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { Draw } from "../draw/Draw";
import { Updates } from "../offline/Updates";
import { useAnswer } from "../python/useAnswer";
import { Alert, messageOf } from "../ui/Alert";
import { catchFocus } from "../ui/focus";
import { Icon } from "../ui/Icon";
import { dark, toggleTheme } from "../ui/theme";
import { route } from "./route";
import { StartFailure, Status } from "./Status";

/** Draw comes with the page; the other views are fetched when first opened. */
const VIEWS = new Map<string, { title: string; load?: () => Promise<ComponentType> }>([
  ["draw", { title: "Draw" }],
  ["train", { title: "Train", load: async () => (await import("../train/Train")).Train }],
  ["explain", { title: "Explain", load: async () => (await import("../explain/Explain")).Explain }],
  ["lab", { title: "Lab", load: async () => (await import("../lab/Lab")).Lab }],
]);

const reload = { label: "Reload", run: () => location.reload() };

function View({ name }: { name: string }) {
  const view = VIEWS.get(name);
  const { value: Loaded, error } = useAnswer(view?.load ?? null, [name]);
  const [crash] = useErrorBoundary((fault) => console.error(fault));
  if (!view) {
    return (
      <Alert>
        This link leads to “{name.slice(0, 40)}”, which is not a page of pynn. Choose one above.
      </Alert>
    );
  }
  if (crash) return <Alert action={reload}>{`${view.title} broke: ${messageOf(crash)}`}</Alert>;
  if (error) return <Alert action={reload}>{view.title} could not be downloaded.</Alert>;
  if (!view.load) return <Draw />;
  return Loaded ? <Loaded /> : <p class="empty">Opening {view.title}…</p>;
}

export function App() {
  const { view } = route.value;
  const main = useRef<HTMLElement>(null);
  // Each tab leads back to where its view was left: the same recipe, chapter or exercise.
  const { current: places } = useRef(new Map<string, string>());
  places.set(view, location.hash || "#/draw");
  useEffect(() => {
    document.title = `${VIEWS.get(view)?.title ?? "Not found"} · pynn`;
    scrollTo(0, 0);
    if (places.size > 1) catchFocus(main.current); // a link in the view before has gone with it
  }, [view]);
  return (
    <>
      <header class="masthead">
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <a class="brand" href="#/draw" aria-label="pynn">
          <img src="icon.svg" alt="" width={26} height={26} />
          <span>pynn</span>
        </a>
        <nav aria-label="Views">
          {[...VIEWS].map(([name, { title }]) => (
            <a
              key={name}
              href={places.get(name) ?? `#/${name}`}
              aria-current={name === view ? "page" : undefined}
            >
              {title}
            </a>
          ))}
        </nav>
        <Status />
        <button
          type="button"
          class="quiet icon"
          aria-label={dark.value ? "Use the light theme" : "Use the dark theme"}
          onClick={toggleTheme}
        >
          <Icon name={dark.value ? "sun" : "moon"} />
        </button>
      </header>
      <main ref={main} tabIndex={-1}>
        <StartFailure />
        <Updates />
        <View key={view} name={view} />
      </main>
      <footer class="colophon note">
        Everything runs in this browser, and nothing you draw or load leaves it.{" "}
        <a href="credits.txt" target="_blank" rel="noopener">
          Built on MNIST, NumPy, Pyodide and PyScript
        </a>
      </footer>
    </>
  );
}
