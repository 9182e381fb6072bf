import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import type { Executor } from '../../common/parallel.ts';
import type { HelperApi } from '../helper.ts';
import { type Helper, Pool } from '../pool.ts';

/** The build puts the helper's bundle beside every other one. */
const HELPER_BUNDLE = 'helper-thread.js';

function spawnWorker(): Helper {
  // The caller's flags, such as --input-type, are not meant for this script.
  const worker = new Worker(new URL(HELPER_BUNDLE, import.meta.url), { execArgv: [] });
  return {
    api: wrap<HelperApi>(nodeEndpoint(worker)),
    onCrash: (listener) => worker.on('error', listener).on('exit', listener),
    setNeeded: (needed) => (needed ? worker.ref() : worker.unref()),
  };
}

const pools = new Map<number, Pool>();

/** Threads start on first use, are shared by all engines, and never keep the process alive. */
export function threads(cores = availableParallelism()): Executor {
  const pool = pools.get(cores) ?? new Pool({ cores, spawn: spawnWorker, yieldToEventLoop: setImmediate });
  pools.set(cores, pool);
  return pool;
}
