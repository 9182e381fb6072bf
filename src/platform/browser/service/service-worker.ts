import { type PrecacheEntry, precacheAndRoute } from 'workbox-precaching';

declare const self: ServiceWorkerGlobalScope;
/** Filled in by the build. */
declare const APP_FILES: PrecacheEntry[];

precacheAndRoute(APP_FILES, { ignoreURLParametersMatching: [/./] });

// So that the first visit already works on without the network.
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

/** Activation removes the old version's files and may migrate the database, so no other tab may be using them. */
async function activateIfOnlyTab(replyPort: MessagePort): Promise<void> {
  const windows = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const page = new URL(self.registration.scope).pathname;
  const tabs = windows.filter(({ url }) => new URL(url).pathname.replace(/index(\.html)?$/, '') === page);
  if (tabs.length > 1) replyPort.postMessage('other tabs');
  else await self.skipWaiting();
}

self.addEventListener('message', (event) => {
  if (event.data === 'take over') event.waitUntil(activateIfOnlyTab(event.ports[0]));
});
