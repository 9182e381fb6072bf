import { create } from 'zustand';
import { getErrorMessage } from '../../common/errors.ts';
import { type CallContext, connectEngine, setForegroundPriority } from '../../platform/browser/workers/bridge.ts';
import { dismissNotice, showError, showNotice } from './notice.ts';
import { useRoute } from './route.ts';

export interface JobOptions {
  /** Speculative work: it is hidden, blocks nothing, and is cancelled when another job calls the engine. */
  readonly quiet?: boolean;
  /** For a result that only the latest request needs: the job cancels running jobs with the same key. */
  readonly supersedeKey?: string;
  /** Whether a notice says that closing the page cancelled the job. By default, true unless it has a `supersedeKey`. */
  readonly reportsPageClose?: boolean;
  /**
   * For downloads: the job continues after its page or project closes, and disables no control.
   * `work` must capture its inputs before its first `await`, and the result must not be written to the open project.
   */
  readonly outlivesPage?: boolean;
}

export interface Job extends JobOptions {
  readonly id: number;
  readonly title: string;
  /** From 0 to 1. */
  readonly progress: number;
  /** The page that started the job. All screens of a project are one page. */
  readonly pageKey: string;
  readonly controller: AbortController;
  readonly settled: Promise<void>;
}

/** The running jobs, oldest first. Their engine calls share one queue. */
export const useJob = create<{ jobs: readonly Job[] }>(() => ({ jobs: [] }));

let nextJobId = 0;

const getJobs = () => useJob.getState().jobs;

const isBlocking = ({ quiet, outlivesPage }: Job) => !quiet && !outlivesPage;

function getPageKey(): string {
  const route = useRoute.getState();
  return route.page === 'project' ? `project/${route.projectId}` : route.page;
}

function updateJob(id: number, changes: Partial<Job>): void {
  useJob.setState({ jobs: getJobs().map((job) => (job.id === id ? { ...job, ...changes } : job)) });
}

/** Whether the user is waiting for a result on this page. */
export function useBusy(): boolean {
  return useJob(({ jobs }) => jobs.some(isBlocking));
}

export function isBusy(): boolean {
  return getJobs().some(isBlocking);
}

export function findJob(supersedeKey: string): Job | undefined {
  return getJobs().find((job) => job.supersedeKey === supersedeKey);
}

/** Shows a quiet job, now that the user waits for it. */
export function revealJob(supersedeKey: string): void {
  const job = findJob(supersedeKey);
  if (!job?.quiet) return;
  updateJob(job.id, { quiet: false });
  setForegroundPriority();
}

/** Cancels the job with `supersedeKey`. Without a key, cancels the jobs whose page has closed, and reports that. */
export function cancelJob(supersedeKey?: string): void {
  if (supersedeKey !== undefined) return void findJob(supersedeKey)?.controller.abort();
  const orphans = getJobs().filter(({ outlivesPage, pageKey }) => !outlivesPage && pageKey !== getPageKey());
  for (const { controller } of orphans) controller.abort();
  const messages = orphans
    .filter((job) => !job.quiet && (job.reportsPageClose ?? job.supersedeKey === undefined))
    .map(({ title }) => `${title} was cancelled, because you left the page.`);
  // Deferred, because the navigation's `hashchange` event dismisses the current notice.
  if (messages.length) setTimeout(showNotice, 0, [...new Set(messages)].join('\n'));
}

/**
 * Runs `work` with an `AbortSignal` of its own, until it ends, its Cancel is pressed or its page closes.
 * Resolves to `undefined` if it was cancelled or failed. A failure is shown unless the job is quiet.
 */
export async function runJob<Result>(
  title: string,
  work: (call: CallContext) => Promise<Result>,
  options: JobOptions = {},
): Promise<Result | undefined> {
  const { quiet, supersedeKey, outlivesPage } = options;
  if (supersedeKey !== undefined) cancelJob(supersedeKey);
  if (!quiet) dismissNotice();
  const id = nextJobId++;
  const controller = new AbortController();
  const { signal } = controller;
  const { promise: settled, resolve } = Promise.withResolvers<void>();
  const isQuiet = () => getJobs().some((job) => job.id === id && job.quiet);
  const removeJob = () => {
    useJob.setState({ jobs: getJobs().filter((job) => job.id !== id) });
    resolve();
  };
  signal.addEventListener('abort', removeJob);
  const predecessors = outlivesPage ? [] : getJobs().filter((job) => job.title === title && isBlocking(job));
  useJob.setState({
    jobs: [...getJobs(), { ...options, id, title, progress: 0, pageKey: getPageKey(), controller, settled }],
  });
  try {
    const result = await work({
      signal,
      quiet,
      progress: (progress) => updateJob(id, { progress }),
      preempt: () => isQuiet() && controller.abort(),
    });
    // Jobs with one title resolve in start order, so an older result never overwrites a newer one.
    for (const job of predecessors) await job.settled;
    return signal.aborted ? undefined : result;
  } catch (error) {
    if (!signal.aborted && !isQuiet()) showError(getErrorMessage(error));
    return undefined;
  } finally {
    removeJob();
  }
}

/** Starts the worker ahead of the first job. */
export function preloadWorker(): void {
  connectEngine();
}

// Synchronous with the route change, so that no result arrives once another project is opening.
useRoute.subscribe(() => cancelJob());

addEventListener('beforeunload', (event) => {
  if (getJobs().some(({ outlivesPage }) => outlivesPage)) event.preventDefault();
});
