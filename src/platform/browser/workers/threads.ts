import { wrap } from 'comlink';
import type { HelperApi } from '../../helper.ts';
import { type Helper, Pool } from '../../pool.ts';
import HelperWorker from './helper.worker.ts?worker&inline';

function spawnWorker(): Helper {
  const worker = new HelperWorker({ name: 'helper' });
  worker.addEventListener('error', (event) => {
    // Otherwise the error would propagate to the page as an engine error, and end a job that can continue.
    event.preventDefault();
    worker.terminate();
  });
  return { api: wrap<HelperApi>(worker), onCrash: (listener) => worker.addEventListener('error', listener) };
}

/** Uses a message, which is queued behind pending ones and, unlike a timer, is never throttled. */
function yieldToEventLoop(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}

export const workerPool = new Pool({ cores: navigator.hardwareConcurrency, spawn: spawnWorker, yieldToEventLoop });
