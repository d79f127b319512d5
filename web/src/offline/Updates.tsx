import { signal, useSignalEffect } from "@preact/signals";
import { reader } from "../python/worker";

/** A new release that has been fetched whole. */
const waiting = signal<ServiceWorker | null>(null);
const otherTabs = signal(false);

/** Switches to the new release and reloads, unless the site is open in another tab too. */
function takeOver(release: ServiceWorker): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data: agreed }) => {
    otherTabs.value = !agreed;
  };
  release.addEventListener("statechange", () => {
    if (release.state === "activated") location.reload();
  });
  release.postMessage("take over", [port2]);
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

// Plain http has no service workers, and blocked storage refuses them. The site then needs its host.
const tryTo = (action: () => Promise<unknown>) => action().catch(() => {});

// Nothing is under way while the page loads, so that is when a waiting release takes over unasked.
tryTo(async () => {
  const release = (await navigator.serviceWorker.getRegistration())?.waiting;
  if (release) takeOver(release);
});

/** Stores the site for offline use, and says when there is a new release. */
export function Updates() {
  useSignalEffect(() => {
    // Not before Python's files are in, or they would all be fetched twice. But a release that
    // cannot start must still be able to find the one that mends it.
    if (reader.generation.value === 1 || reader.state.value === "failed") tryTo(keepOffline);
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
