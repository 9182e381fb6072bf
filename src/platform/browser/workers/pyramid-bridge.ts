import { wrap } from 'comlink';
import type { PyramidApi } from './pyramid.worker.ts';

export type PyramidWorker = PyramidApi & { terminate(): void };

/** A worker of its own, so that drawing never waits for the engine or an import, nor they for it. */
export async function startPyramidWorker(): Promise<PyramidWorker> {
  const { default: InlineWorker } = await import('./pyramid.worker.ts?worker&inline');
  const worker = new InlineWorker({ name: 'pyramid' });
  const crashed = new Promise<never>((_, reject) =>
    worker.addEventListener('error', () => reject(new Error('The background worker stopped. Reload the page.'))),
  );
  const api = wrap<PyramidApi>(worker);
  return {
    extendPyramid: (...inputs) => Promise.race([api.extendPyramid(...inputs), crashed]),
    terminate: () => worker.terminate(),
  };
}
