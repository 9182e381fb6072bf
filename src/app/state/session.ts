import { create } from 'zustand';
import { deriveIdOrigins, hasIdOrigins } from '../../data/series/id-origins.ts';
import { describeStorageFailure } from '../../platform/browser/storage/database.ts';
import { tryLock, waitForLock } from '../../platform/browser/storage/lock.ts';
import { loadCache, loadProject } from '../../platform/browser/storage/projects.ts';
import { callEngine } from '../../platform/browser/workers/bridge.ts';
import type { PackedView } from '../../platform/browser/workers/open-pool.ts';
import { Project } from '../../project/project.ts';
import type { ProjectContents, Signals, TrainingResult } from '../../project/project-contents.ts';
import type { ProjectState } from '../../project/project-state.ts';
import { cancelJob } from './job.ts';
import { createRandomId } from './projects.ts';
import { enqueueWrites, getHeldContents, holdProject, retainProject, saveCache } from './saving.ts';
import { DEFAULT_VIEW_STATE, type ViewState } from './view-state.ts';

/** Increment its number whenever the models' predictions or the result's shape change. */
export const RESULT_CACHE_KEY = 'training 2';
const VIEW_CACHE_KEY = 'features';

/** The open project. */
export interface Session extends ProjectState<ViewState> {
  /** How long the log was when the project was opened. */
  readonly logAtOpening: number;
  /** Items picked out to be labeled together. */
  readonly selection: ReadonlySet<number>;
  /** Set when a decision left no item to advance to. Further decisions are ignored until the view state changes. */
  readonly isListFinished?: boolean;
}

export type OpenStatus =
  | { readonly status: 'loading' | 'elsewhere' | 'missing' }
  | { readonly status: 'failed'; readonly reason: string }
  | { readonly status: 'open'; readonly projectId: string };

export const useOpening = create<OpenStatus>(() => ({ status: 'loading' }));

/** Only to be read while `useOpening` says that a project is open. */
export const useSession = create<Session>(() => ({}) as Session);

let currentProject: Project<ViewState>;
let newProjectSignals: { projectId: string; signals: Signals } | undefined;

/** Keeps the signals of a project that was just made, so that opening it needs no second copy. */
export function cacheNewProjectSignals(projectId: string, signals: Signals): void {
  newProjectSignals = { projectId, signals };
}

/** The open project's signals. They are large and do not change while it is open, so they stay out of the stores. */
export function getSignals(): Signals {
  return currentProject.signals;
}

/** The project that `useSession` presents. Every change to it goes through its commands. */
export function getOpenProject(): Project<ViewState> {
  return currentProject;
}

/** Calls the engine on the open project's series. */
export const callOnPool: typeof callEngine = (call, send) => {
  const { id } = useSession.getState().project;
  const store = {
    load: () => loadCache<PackedView>(id, VIEW_CACHE_KEY).catch(() => undefined),
    save: (view: PackedView) => saveCache(id, VIEW_CACHE_KEY, view),
  };
  return callEngine({ ...call, pool: { series: getSignals().series, store } }, send);
};

function presentProject(contents: ProjectContents, result: TrainingResult | undefined): void {
  const project: Project<ViewState> = new Project(contents, {
    getTime: Date.now,
    createId: createRandomId,
    defaultViewState: DEFAULT_VIEW_STATE,
    onChange(changedFields, writes) {
      if (writes.length)
        enqueueWrites(contents.project.id, writes, { isUserData: writes.some(({ kind }) => kind !== 'project') });
      if (project === currentProject)
        useSession.setState({ ...changedFields, ...(changedFields.place && { isListFinished: false }) });
    },
  });
  project.setTrainingResult(result);
  currentProject = project;
  useSession.setState({ ...project.state, selection: new Set(), logAtOpening: project.state.log.length }, true);
}

function retainUntil(projectId: string, closeSignal: AbortSignal): void {
  const releaseProject = retainProject(projectId);
  // An unmounting screen may still record a note.
  closeSignal.addEventListener('abort', () => queueMicrotask(releaseProject));
}

/** Makes this tab the project's writer and holds it, unless it is missing or is closed meanwhile. */
async function acquireProject(
  projectId: string,
  closeSignal: AbortSignal,
  reportStatus: (opening: OpenStatus) => void,
): Promise<void> {
  let release = await tryLock(projectId);
  const cachedSignals = release && newProjectSignals?.projectId === projectId ? newProjectSignals.signals : undefined;
  newProjectSignals = undefined;
  if (!release) {
    reportStatus({ status: 'elsewhere' });
    release = await waitForLock(projectId, closeSignal);
  }
  try {
    const contents = closeSignal.aborted ? undefined : await loadProject(projectId, cachedSignals, { isWriter: true });
    if (!contents || closeSignal.aborted) return;
    holdProject(contents, release);
    release = undefined;
    retainUntil(projectId, closeSignal);
  } finally {
    release?.();
  }
}

async function loadAndPresentProject(projectId: string, closeSignal: AbortSignal): Promise<void> {
  const reportStatus = (opening: OpenStatus) => closeSignal.aborted || useOpening.setState(opening, true);
  reportStatus({ status: 'loading' });
  try {
    if (getHeldContents(projectId)) retainUntil(projectId, closeSignal);
    else await acquireProject(projectId, closeSignal, reportStatus);
    const result = await loadCache<TrainingResult>(projectId, RESULT_CACHE_KEY).catch(() => undefined);
    const contents = getHeldContents(projectId);
    if (!contents || contents.project.deletedAt || closeSignal.aborted) return void reportStatus({ status: 'missing' });
    // An addition stores the origins of its own ids only. A project without any keeps the columns that it had.
    const { series, project } = contents;
    presentProject(
      { ...contents, series: hasIdOrigins(series) ? deriveIdOrigins(series, project.files) : series },
      result,
    );
    reportStatus({ status: 'open', projectId });
  } catch (error) {
    reportStatus({ status: 'failed', reason: describeStorageFailure(error) });
  }
}

/** Returns the function that closes it. */
export function openProject(projectId: string): () => void {
  const closing = new AbortController();
  void loadAndPresentProject(projectId, closing.signal);
  return () => {
    closing.abort();
    cancelJob();
    useOpening.setState({ status: 'loading' }, true);
  };
}

export function updateViewState(changes: Partial<ViewState>): void {
  currentProject.updateViewState(changes);
}
