import { proxy, type Remote, wrap } from 'comlink';
import type { Progress } from '../../../common/parallel.ts';
import { type BundleKind, parseBundleSignature, SIGNATURE_BYTES } from '../../../io/container/bundle-signature.ts';
import type { ProjectContents, Signals } from '../../../project/project-contents.ts';
import type { ProjectVersion } from '../../../project/project-versions.ts';
import { type CallContext, openPool, startWorker } from './bridge.ts';
import type { EngineApi } from './engine.worker.ts';
import type { Posted } from './project-files.ts';
import type { ChosenFile } from './reading.ts';

/** Cloning more log entries at once would delay a key press. */
const MAX_POSTED_ENTRY_COUNT = 1000;

type Send<Result> = (api: Remote<EngineApi>) => Promise<Result>;

/** Starts a worker that lives until `signal` aborts, and returns a function that calls it. */
async function connectSeparateWorker(signal: AbortSignal) {
  const worker = await startWorker('files');
  const api = wrap<EngineApi>(worker);
  const ended = new Promise<never>((_, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.addEventListener('error', () => reject(new Error('The background worker stopped. Try again.')));
  });
  ended.catch(() => worker.terminate());
  return <Result>(send: Send<Result>) => Promise.race([send(api), ended]);
}

/** In a worker of its own, so that a backup and the engine never wait for each other. Ending it frees its memory. */
export async function runInSeparateWorker<Result>(signal: AbortSignal, send: Send<Result>): Promise<Result> {
  const finished = new AbortController();
  const callWorker = await connectSeparateWorker(AbortSignal.any([signal, finished.signal]));
  return callWorker(send).finally(() => finished.abort());
}

const proxyProgress = (progress: Progress) => proxy((fraction: number) => progress(fraction));

async function postDenseSeries<Contents extends Signals>(
  api: Remote<EngineApi>,
  contents: Contents,
  signal: AbortSignal,
): Promise<Posted<Contents>> {
  if (!contents.series.values || contents.recordings) return contents;
  await openPool(api, { series: contents.series, store: { load: async () => undefined, save: () => {} } }, signal);
  return { ...contents, series: undefined };
}

/** Returns the project file. It refers to the project's stored samples, and holds no copy of them. */
export function packProject(contents: ProjectContents, { signal, progress }: CallContext): Promise<Blob> {
  return runInSeparateWorker(signal, async (api) =>
    api.writeProjectFile(await postDenseSeries(api, contents, signal), proxyProgress(progress)),
  );
}

export function packItemManifest(
  { series, recordings, answerKey }: Signals,
  hasChecksums: boolean,
  { signal, progress }: CallContext,
): Promise<Uint8Array> {
  return runInSeparateWorker(signal, async (api) => {
    const signals = await postDenseSeries(api, { series, recordings, answerKey }, signal);
    return api.createItemManifest(signals, hasChecksums, proxyProgress(progress));
  });
}

export type LabelsPacker = (version: ProjectVersion, itemManifest: Uint8Array) => Promise<Blob>;

/** Its worker keeps the log until `signal` aborts, so that a backup posts only the entries that are new. */
export async function createLabelsPacker(signal: AbortSignal): Promise<LabelsPacker> {
  const callWorker = await connectSeparateWorker(signal);
  let postedLog: ProjectVersion['log'] = [];
  return ({ project, log, batches }, itemManifest) =>
    callWorker(async (api) => {
      let start = 0;
      while (start < postedLog.length && postedLog[start] === log[start]) start++;
      do {
        await api.replaceLogEntries(start, log.slice(start, start + MAX_POSTED_ENTRY_COUNT));
        start += MAX_POSTED_ENTRY_COUNT;
      } while (start < log.length);
      postedLog = log;
      return api.writeLabelsBackup({ project, batches }, itemManifest);
    });
}

export function unpackProject(file: ChosenFile, { signal, progress }: CallContext): Promise<ProjectContents> {
  return runInSeparateWorker(signal, (api) => api.openProjectFile(file, proxyProgress(progress)));
}

/** As `unpackProject`, but also reads a labels-only backup, which has no `series`. */
export function unpackBackup(file: ChosenFile, { signal, progress }: CallContext) {
  return runInSeparateWorker<ProjectContents | ProjectVersion>(signal, (api) =>
    api.openBackupFile(file, proxyProgress(progress)),
  );
}

export function restoreBackup(
  file: ChosenFile,
  sourceFiles: readonly ChosenFile[],
  projects: AsyncIterator<ProjectContents, undefined>,
  { signal, progress }: CallContext,
) {
  const loadNextProject = proxy(async () => (await projects.next()).value);
  return runInSeparateWorker(signal, async (api) =>
    api.restoreBackupFile(file, sourceFiles, loadNextProject, proxyProgress(progress)),
  );
}

export function compareWithBackupFile(
  { project, log, batches }: ProjectVersion,
  file: ChosenFile,
  { signal }: CallContext,
) {
  return runInSeparateWorker(signal, (api) => api.compareWithBackupFile({ project, log, batches }, file));
}

/** Uses the file's first bytes, not its name. */
export async function detectBlobBundleKind(blob: Blob): Promise<BundleKind | undefined> {
  return parseBundleSignature(new Uint8Array(await blob.slice(0, SIGNATURE_BYTES).arrayBuffer()));
}
