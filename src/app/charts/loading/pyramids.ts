import { useLayoutEffect, useReducer } from 'react';
import { getErrorMessage } from '../../../common/errors.ts';
import { runRequests } from '../../../data/samples/byte-store.ts';
import { EMPTY_PYRAMID, type MinMaxPyramid, requestExtendedPyramid } from '../../../data/samples/min-max-pyramid.ts';
import { isBlobBacked, type StoredRecording } from '../../../data/samples/stored-recording.ts';
import { loadCache } from '../../../platform/browser/storage/projects.ts';
import { type PyramidWorker, startPyramidWorker } from '../../../platform/browser/workers/pyramid-bridge.ts';
import { saveCache } from '../../state/saving.ts';
import { getSignals, useOpening } from '../../state/session.ts';

/** Increment its number whenever the pyramid's layout changes. */
const CACHE_KEY_PREFIX = 'pyramid 1';
/** The values scanned between two updates of a partial plot, or before the build can switch to another recording. */
const STEP_VALUE_COUNT = 2 ** 24;

type CacheKey = readonly [projectId: string, key: string];

interface Build {
  readonly recording: StoredRecording;
  readonly cacheKey?: CacheKey;
  readonly listeners: Set<() => void>;
  pyramid: MinMaxPyramid;
  errorMessage?: string;
}

const builds = new WeakMap<StoredRecording, Build>();
/** The incomplete builds that a plot waits for. A build that leaves the queue can be resumed. */
const queue = new Set<Build>();
let isQueueRunning = false;

const isComplete = ({ pyramid, recording }: Build) => pyramid.scannedLength === recording.length;

/** Undefined unless `recording` belongs to the open project. Only an append changes the indices, and it drops the caches. */
function findCacheKey(recording: StoredRecording): CacheKey | undefined {
  const opening = useOpening.getState();
  if (opening.status !== 'open') return undefined;
  for (const setName of ['recordings', 'series'] as const) {
    const index = getSignals()[setName]?.views?.recordings.indexOf(recording) ?? -1;
    if (index >= 0) return [opening.projectId, `${CACHE_KEY_PREFIX} ${setName} ${index}`];
  }
  return undefined;
}

function getOrCreateBuild(recording: StoredRecording): Build {
  return builds.getOrInsertComputed(recording, () => ({
    recording,
    cacheKey: findCacheKey(recording),
    listeners: new Set(),
    pyramid: EMPTY_PYRAMID,
  }));
}

async function loadStoredPyramid({ cacheKey }: Build): Promise<MinMaxPyramid | undefined> {
  return cacheKey && loadCache<MinMaxPyramid>(...cacheKey).catch(() => undefined);
}

function notifyListeners({ listeners }: Build): void {
  for (const listener of listeners) listener();
}

async function runQueue(): Promise<void> {
  if (isQueueRunning) return;
  isQueueRunning = true;
  let worker: PyramidWorker | undefined;
  while (queue.size) {
    const [build] = queue;
    try {
      worker ??= await startPyramidWorker();
      const sampleCount = Math.ceil(STEP_VALUE_COUNT / build.recording.channels.length);
      build.pyramid = await worker.extendPyramid(build.recording, build.pyramid, sampleCount);
      if (isComplete(build) && build.cacheKey) {
        await saveCache(...build.cacheKey, build.pyramid);
        // The stored Blobs are on disk, whereas new ones may stay in memory.
        build.pyramid = (await loadStoredPyramid(build)) ?? build.pyramid;
      }
    } catch (error) {
      build.errorMessage = getErrorMessage(error);
      worker?.terminate();
      worker = undefined;
    }
    if (isComplete(build) || build.errorMessage) queue.delete(build);
    notifyListeners(build);
  }
  worker?.terminate();
  isQueueRunning = false;
}

async function resumeBuild(build: Build): Promise<void> {
  build.errorMessage = undefined;
  const storedPyramid = build.pyramid === EMPTY_PYRAMID && (await loadStoredPyramid(build));
  if (storedPyramid) build.pyramid = storedPyramid;
  notifyListeners(build);
  if (isComplete(build) || !build.listeners.size) return;
  queue.add(build);
  await runQueue();
}

/** As much of the pyramid as is built. If `isRequired`, that of a recording in memory is built now, as that is quick. */
export function getPyramid(recording: StoredRecording, isRequired: boolean): MinMaxPyramid {
  if (isRequired && !builds.has(recording) && !isBlobBacked(recording))
    getOrCreateBuild(recording).pyramid = runRequests(requestExtendedPyramid(recording, EMPTY_PYRAMID, Infinity));
  return builds.get(recording)?.pyramid ?? EMPTY_PYRAMID;
}

/** Loads or builds the pyramid of `recording`, and renders again after each step. Returns the error message, if any. */
export function usePyramidBuild(recording: StoredRecording | undefined): string | undefined {
  const [, rerender] = useReducer((renderCount) => renderCount + 1, 0);
  useLayoutEffect(() => {
    const build = recording && getOrCreateBuild(recording);
    if (!build || isComplete(build)) return;
    build.listeners.add(rerender);
    void resumeBuild(build);
    return () => {
      build.listeners.delete(rerender);
      if (!build.listeners.size) queue.delete(build);
    };
  }, [recording]);
  return recording && builds.get(recording)?.errorMessage;
}
