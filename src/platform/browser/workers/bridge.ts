import { type Endpoint, proxy, type Remote, transfer, wrap } from 'comlink';
import { getErrorMessage } from '../../../common/errors.ts';
import type { Progress } from '../../../common/parallel.ts';
import type { SeriesSet } from '../../../data/series/series-set.ts';
import type { EngineApi } from './engine.worker.ts';
import type { PackedStore } from './open-pool.ts';

export { proxy as callback } from 'comlink';

/** How long a cancelled job gets to stop by itself, which keeps the engine's caches, before its worker is ended. */
const GRACE_MS = { asked: 150, quiet: 2000 };

const CHUNK_VALUE_COUNT = 2 ** 21;

export interface CallContext {
  readonly signal: AbortSignal;
  readonly progress: Progress;
  /** Whether nobody is waiting for the job, or for it to stop. */
  readonly quiet?: boolean;
  /** Whether the job runs in the background, leaving one core for the page. */
  readonly isBackground?: boolean;
  /** Called when another job queues an engine call behind this one. Speculative work aborts `signal` then. */
  readonly preempt?: () => void;
  /** The pool that the engine must have open for this call, and where its features are kept. */
  readonly pool?: { readonly series: SeriesSet; readonly store: PackedStore };
}

interface Connection {
  readonly api: Remote<EngineApi>;
  /** Rejects once the worker has crashed or been ended, as its calls would never settle. */
  readonly ended: Promise<never>;
  end(): void;
  series?: WeakRef<SeriesSet>;
}

let connection: Connection | undefined;
/** Calls run one at a time. */
let callQueue: Promise<unknown> = Promise.resolve();
const pendingCalls = new Set<CallContext>();

/** Inline, as a worker from a blob is bound by the page's content security policy, and also starts from file://. */
export async function startWorker(name: string): Promise<Worker> {
  const { default: EngineWorker } = await import('./engine.worker.ts?worker&inline');
  return new EngineWorker({ name });
}

/** Starts the worker, if it is not running. Calling it early hides the start from the first job. */
export function connectEngine(): Connection {
  if (connection) return connection;
  let fail = (_: string) => {};
  const ended = new Promise<never>((_, reject) => {
    fail = (message) => {
      if (connection?.ended === ended) connection = undefined;
      reject(new Error(message));
    };
  });
  ended.catch(() => {});
  // Calls may be made before the worker's script has loaded. They wait, in order.
  const pendingActions: ((worker: Worker) => void)[] = [];
  let withWorker = (use: (worker: Worker) => void): void => void pendingActions.push(use);
  startWorker('engine')
    .then((worker) => {
      withWorker = (use) => use(worker);
      pendingActions.splice(0).forEach(withWorker);
    })
    .catch((error) => fail(`Part of the workbench did not load, so reload the page. ${getErrorMessage(error)}`));
  const end = () => {
    withWorker((worker) => worker.terminate());
    fail('The background worker stopped. Nothing was lost, so try again.');
  };
  withWorker((worker) => worker.addEventListener('error', end));
  const endpoint: Endpoint = {
    postMessage: (message, transferables = []) => withWorker((worker) => worker.postMessage(message, transferables)),
    addEventListener: (type, listener) => withWorker((worker) => worker.addEventListener(type, listener)),
    removeEventListener: (type, listener) => withWorker((worker) => worker.removeEventListener(type, listener)),
  };
  connection = { api: wrap<EngineApi>(endpoint), ended, end };
  return connection;
}

/** Restarts the worker between two calls. That frees at once what garbage collection would leave for minutes. */
export function restartEngineWorker(): void {
  callQueue = callQueue.then(() => {
    connection?.end();
    connectEngine();
  });
}

/** Gives a background job every core, now that the user waits for it. */
export function setForegroundPriority(): void {
  void connection?.api.setBackgroundPriority(false);
}

/** Views are posted as they are. Dense values follow in chunks, as copying a large table at once would block the page. */
export async function openPool(api: Remote<EngineApi>, pool: NonNullable<CallContext['pool']>, signal: AbortSignal) {
  const { values, ...series } = pool.series;
  await api.open(series, proxy({ ...pool.store }));
  if (!values) return;
  let chunk: Float64Array = new Float64Array(Math.min(values.length, CHUNK_VALUE_COUNT));
  for (let start = 0; start < values.length; start += CHUNK_VALUE_COUNT) {
    signal.throwIfAborted();
    chunk.set(values.subarray(start, start + CHUNK_VALUE_COUNT));
    chunk = await api.fill(start, transfer(chunk, [chunk.buffer]));
  }
}

type Send<Result> = (api: Remote<EngineApi>, progress: Progress) => Promise<Result>;

async function runCall<Result>(
  { signal, progress, pool, quiet, isBackground = false }: CallContext,
  send: Send<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const activeConnection = connectEngine();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const cancelCall = () => {
    void activeConnection.api.cancel();
    timer = setTimeout(activeConnection.end, quiet ? GRACE_MS.quiet : GRACE_MS.asked);
  };
  const sendCall = async () => {
    void activeConnection.api.setBackgroundPriority(isBackground);
    if (pool && activeConnection.series?.deref() !== pool.series) {
      activeConnection.series = undefined;
      await openPool(activeConnection.api, pool, signal);
      activeConnection.series = new WeakRef(pool.series);
    }
    signal.throwIfAborted();
    return send(
      activeConnection.api,
      proxy((fraction) => progress(fraction)),
    );
  };
  signal.addEventListener('abort', cancelCall);
  try {
    const result = await Promise.race([sendCall(), activeConnection.ended]);
    signal.throwIfAborted();
    return result;
  } finally {
    signal.removeEventListener('abort', cancelCall);
    clearTimeout(timer);
  }
}

/** Queues a call. `send` and its callbacks must not await another `callEngine`, which would deadlock. */
export function callEngine<Result>(call: CallContext, send: Send<Result>): Promise<Result> {
  if (call.signal.aborted) return Promise.reject(call.signal.reason);
  for (const pending of pendingCalls) if (pending.signal !== call.signal) pending.preempt?.();
  pendingCalls.add(call);
  const result = callQueue.then(() => runCall(call, send)).finally(() => pendingCalls.delete(call));
  callQueue = result.catch(() => {});
  return result;
}
