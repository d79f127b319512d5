import { signal, useSignalEffect } from "@preact/signals";
import { reader } from "../python/worker";

/** A new release that has been fetched whole. */
const waiting = signal<ServiceWorker | null>(null);
const otherTabs = signal(false);

/** Switches to the new release and reloads; but says no if the site is open in another tab too. */
function takeOver(release: ServiceWorker): Promise<boolean> {
  const { port1, port2 } = new MessageChannel();
  release.addEventListener("statechange", () => {
    if (release.state === "activated") location.reload();
  });
  release.postMessage("take over", [port2]);
  return new Promise((answer) => {
    port1.onmessage = ({ data: agreed }) => {
      otherTabs.value = !agreed;
      if (agreed) setTimeout(() => location.reload(), 2000); // a navigation prompts a stuck switch
      answer(agreed);
    };
    setTimeout(answer, 3000, false);
  });
}

/**
 * Lets a waiting release take over, and says whether one is doing so. The page must then not start:
 * the browser puts the switch off while files are being fetched, perhaps into the middle of a run.
 */
export async function isUpdating(): Promise<boolean> {
  if (!navigator.serviceWorker?.controller) return false;
  const registration = await navigator.serviceWorker.getRegistration();
  if (!registration?.waiting) return false;
  await new Promise((quiet) => setTimeout(quiet, 700)); // for the icons, which the browser fetches
  return registration.waiting ? takeOver(registration.waiting) : false;
}

async function keepOffline(): Promise<void> {
  const registration = await navigator.serviceWorker.register("sw.js");
  const watch = (release: ServiceWorker | null) =>
    release?.addEventListener("statechange", () => {
      if (registration.active) waiting.value = registration.waiting;
    });
  waiting.value = registration.waiting;
  watch(registration.installing);
  registration.addEventListener("updatefound", () => watch(registration.installing));
  await registration.update();
}

/** Stores the site for offline use, and says when there is a new release. */
export function Updates() {
  useSignalEffect(() => {
    // Not before Python's files are in, or they would all be fetched twice. But a release that
    // cannot start must still be able to find the one that mends it.
    if (reader.generation.value === 1 || reader.state.value === "failed") {
      keepOffline().catch(() => {}); // plain http and blocked storage allow no service worker
    }
  });
  const release = waiting.value;
  if (!release) return null;
  return (
    <div class="callout row spread" role="status">
      A new version of pynn is ready. It starts
      {otherTabs.value
        ? " once your other pynn tabs are closed."
        : " the next time you open the site."}
      <button type="button" onClick={() => takeOver(release)}>
        Reload now
      </button>
    </div>
  );
}
