// Inlined in index.html, for the one failure that the page cannot report itself: its own script or
// styles not arriving.

import { PATIENCE_MS } from "../python/fetching";

function fail(problem: string): void {
  if (document.getElementById("not-loaded")) return;
  const alert = Object.assign(document.createElement("p"), {
    id: "not-loaded",
    className: "alert",
    role: "alert",
    textContent: `pynn could not load: ${problem}. `,
  });
  const retry = Object.assign(document.createElement("button"), { textContent: "Retry" });
  retry.onclick = () => location.reload();
  if (!started()) Object.assign(alert.dataset, { testid: "status", state: "failed" });
  alert.append(retry);
  window.stop(); // a stalled style sheet would otherwise keep the page blank
  document.body.prepend(alert);
}

const started = () => Boolean(document.getElementById("app")?.firstChild);

addEventListener(
  "error",
  ({ target }) => {
    if (target instanceof HTMLLinkElement && target.rel === "stylesheet") {
      fail("its style sheet is missing or damaged");
    } else if (!started()) {
      fail("its script is missing or damaged, or this browser is too old for it");
    }
  },
  true,
);
setTimeout(() => started() || fail("its files stopped arriving"), PATIENCE_MS);
