import { create } from 'zustand';
import {
  describeStorageFailure,
  onStorageClosed,
  ProjectMissingError,
} from '../../platform/browser/storage/database.ts';
import type { Release } from '../../platform/browser/storage/lock.ts';
import {
  applyWritesInMemory,
  createProject,
  createTimestampWrite,
  saveWrites,
  storeCache,
} from '../../platform/browser/storage/projects.ts';
import { UnreadableSamplesError } from '../../platform/browser/storage/sample-packs.ts';
import type { ProjectWrite } from '../../project/project.ts';
import type { ProjectContents, ProjectInfo } from '../../project/project-contents.ts';
import { showError } from './notice.ts';

interface SaveStatus {
  /** The projects with work that has yet to be committed, and why, if storage has failed. */
  readonly waiting: readonly { readonly project: ProjectInfo; readonly failure?: string }[];
  /** Whether a note is being typed, and has yet to join the queue. */
  readonly drafting?: boolean;
}

interface QueuedWrites {
  readonly writes: readonly ProjectWrite[];
  /** False for writes of view state only. */
  readonly isUserData: boolean;
}

/** A project that is in use or has uncommitted writes. This tab is its only writer meanwhile. */
interface HeldProject {
  /** With every write, committed or not, so a project file never needs storage. */
  contents: ProjectContents;
  /** In order. A write leaves only once it has committed, so a failure loses nothing and leaves no hole in the log. */
  readonly queue: QueuedWrites[];
  /** The length of the log in storage, or nothing if the project is not there. */
  stored?: number;
  users: number;
  readonly release?: Release;
  flushing?: Promise<void>;
  failure?: string;
}

const LOST_SAMPLES_MESSAGE = 'The samples can no longer be read, so the project cannot be stored again.';

export const useSaving = create<SaveStatus>(() => ({ waiting: [] }));

const heldProjects = new Map<string, HeldProject>();

const hasUnsavedWork = ({ stored, queue }: HeldProject) =>
  stored === undefined || queue.some(({ isUserData }) => isUserData);

function publishStatus(): void {
  for (const [id, heldProject] of heldProjects)
    if (!heldProject.users && !heldProject.flushing && !hasUnsavedWork(heldProject)) releaseProject(id);
  const waiting = [...heldProjects.values()].filter(hasUnsavedWork);
  useSaving.setState({ waiting: waiting.map(({ contents, failure }) => ({ project: contents.project, failure })) });
}

function releaseProject(projectId: string): void {
  heldProjects.get(projectId)?.release?.();
  heldProjects.delete(projectId);
}

export function getHeldContents(projectId: string): ProjectContents | undefined {
  return heldProjects.get(projectId)?.contents;
}

/** Holds a project that was just loaded. The caller must `retain` it at once. */
export function holdProject(contents: ProjectContents, release?: Release): void {
  heldProjects.set(contents.project.id, { contents, queue: [], stored: contents.log.length, users: 0, release });
}

/** Holds a new project that could not be stored. */
export function holdUnstored(contents: ProjectContents, failure: string, release?: Release): void {
  heldProjects.set(contents.project.id, { contents, queue: [], users: 0, release, failure });
  publishStatus();
}

/** Keeps a held project in memory until the returned function is called. */
export function retainProject(projectId: string): () => void {
  const heldProject = heldProjects.get(projectId);
  if (heldProject) heldProject.users++;
  return () => {
    if (heldProject) heldProject.users--;
    publishStatus();
  };
}

/** Releases a held project and drops its uncommitted writes. */
export function discardProject(projectId: string): void {
  releaseProject(projectId);
  publishStatus();
}

async function commitQueue(heldProject: HeldProject): Promise<void> {
  const { contents, stored, queue } = heldProject;
  const queuedCount = queue.length;
  try {
    if (stored === undefined) {
      const storedSignals = await createProject(contents, () => {});
      heldProject.contents = { ...heldProject.contents, ...storedSignals };
    } else
      await saveWrites(
        contents.project.id,
        queue.flatMap(({ writes }) => writes),
        stored,
      );
  } catch (error) {
    if (!(error instanceof ProjectMissingError)) throw error;
    // The browser has cleared its storage, so the project is written again whole.
    heldProject.stored = undefined;
    return;
  }
  queue.splice(0, queuedCount);
  heldProject.stored = contents.log.length;
  heldProject.failure = undefined;
}

function flushProject(heldProject: HeldProject): void {
  const drainQueue = async () => {
    try {
      do {
        await commitQueue(heldProject);
        publishStatus();
      } while (heldProject.queue.length || heldProject.stored === undefined);
    } catch (error) {
      heldProject.failure =
        error instanceof UnreadableSamplesError ? LOST_SAMPLES_MESSAGE : describeStorageFailure(error);
    }
    heldProject.flushing = undefined;
    publishStatus();
  };
  heldProject.flushing ??= drainQueue();
}

/** Retries all uncommitted writes. */
export function flushAllProjects(): void {
  for (const heldProject of heldProjects.values()) if (hasUnsavedWork(heldProject)) flushProject(heldProject);
}

export function enqueueWrites(projectId: string, writes: readonly ProjectWrite[], { isUserData = true } = {}): void {
  const heldProject = heldProjects.get(projectId);
  if (!heldProject)
    return void saveWrites(projectId, writes).catch((error) => showError(describeStorageFailure(error)));
  const timestampWrite = createTimestampWrite(heldProject.contents.project, writes);
  const queued = timestampWrite ? { writes: [...writes, timestampWrite], isUserData: true } : { writes, isUserData };
  heldProject.contents = applyWritesInMemory(heldProject.contents, queued.writes);
  heldProject.queue.push(queued);
  // Writing a whole project is too much to try again with each label.
  if (heldProject.stored !== undefined) flushProject(heldProject);
  publishStatus();
}

/** Outside the queue: a cache that does not fit must never hold up a label. */
export async function saveCache(projectId: string, key: string, value: unknown): Promise<void> {
  const heldProject = heldProjects.get(projectId);
  if (heldProject?.stored !== undefined && !heldProject.failure)
    await storeCache(projectId, key, value).catch(() => {});
}

/** Resolves to true once this tab has released the project, or to false if a storage failure prevents that. */
export function waitForRelease(projectId: string): Promise<boolean> {
  return new Promise((resolve) => {
    const checkReleased = () => {
      const heldProject = heldProjects.get(projectId);
      if (heldProject && !(heldProject.failure && hasUnsavedWork(heldProject))) return;
      unsubscribe();
      resolve(!heldProject);
    };
    const unsubscribe = useSaving.subscribe(checkReleased);
    checkReleased();
  });
}

onStorageClosed((cause) => {
  for (const heldProject of heldProjects.values()) {
    // What was stored may be gone, and only a write can tell.
    heldProject.queue.push({ writes: [], isUserData: true });
    heldProject.failure = cause;
  }
  publishStatus();
});

addEventListener('beforeunload', (event) => {
  if (useSaving.getState().waiting.length) event.preventDefault();
});
