// The service worker. It keeps one whole release, each file checked against its hash, so the site
// works with the host gone. A new release is fetched beside it, and waits until it is asked for.

import { clientsClaim } from "workbox-core";
import { type PrecacheEntry, precacheAndRoute } from "workbox-precaching";

declare const RELEASE: PrecacheEntry[];
declare const clients: { matchAll(options: object): Promise<Array<{ url: string }>> };
declare const registration: ServiceWorkerRegistration;
declare function skipWaiting(): Promise<void>;

precacheAndRoute(RELEASE, { ignoreURLParametersMatching: [/./] });
clientsClaim();

// Taking over deletes the old release's files, so it is refused while another tab needs them.
addEventListener("message", async ({ ports: [asker] }) => {
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const alone = windows.filter(({ url }) => url.startsWith(registration.scope)).length <= 1;
  asker?.postMessage(alone);
  if (alone) await skipWaiting();
});
