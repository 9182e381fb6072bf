import { create } from 'zustand';
import { showError } from '../state/notice.ts';

interface Offline {
  /** Whether the browser holds every file of the app. */
  readonly copy: 'coming' | 'kept' | 'refused';
  /** Whether a newer version waits for the user. */
  readonly outdated?: boolean;
  /** Opens the browser's install prompt, where it has one. */
  readonly install?: () => void;
}

export const useOffline = create<Offline>(() => ({ copy: 'coming' }));

/** The single-file build has no manifest, as it has nothing to install or to cache. */
export const isSingleFile = !document.querySelector('link[rel=manifest]');

let registration: ServiceWorkerRegistration | undefined;

function watchRegistration(activeRegistration: ServiceWorkerRegistration): void {
  const updateStatus = () =>
    useOffline.setState({
      copy: activeRegistration.active
        ? 'kept'
        : activeRegistration.installing || activeRegistration.waiting
          ? 'coming'
          : 'refused',
      outdated: Boolean(activeRegistration.active && activeRegistration.waiting),
    });
  const watchWorkers = () => {
    for (const worker of [activeRegistration.installing, activeRegistration.waiting])
      worker?.addEventListener('statechange', updateStatus);
    updateStatus();
  };
  activeRegistration.addEventListener('updatefound', watchWorkers);
  watchWorkers();
  // The check fails when offline, which is not an error.
  const checkForUpdate = () => void activeRegistration.update().catch(() => {});
  addEventListener('focus', checkForUpdate);
  checkForUpdate();
}

/** Caches the app's files, and checks for a new version whenever the window gains focus. */
export async function registerServiceWorker(): Promise<void> {
  if (isSingleFile) return;
  addEventListener('beforeinstallprompt', (event) => {
    const install = () => {
      void (event as Event & { prompt(): Promise<unknown> }).prompt();
      useOffline.setState({ install: undefined });
    };
    useOffline.setState({ install });
  });
  try {
    registration = await navigator.serviceWorker.register('service-worker.js');
    watchRegistration(registration);
  } catch {
    // Plain HTTP from another machine, or a browser that keeps no site data.
    useOffline.setState({ copy: 'refused' });
  }
}

/** Reloads as the newer version, unless another tab still needs this one. */
export function activateUpdate(): void {
  const waiting = registration?.waiting;
  if (!waiting) return;
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => showError('Exemplar is open in another tab or window. Close that, then update.');
  waiting.onstatechange = () => waiting.state === 'activated' && location.reload();
  waiting.postMessage('take over', [port2]);
}
