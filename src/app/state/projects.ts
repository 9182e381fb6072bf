import { create } from 'zustand';
import { demos } from '../../data/demos/index.ts';
import { describeStorageFailure, isQuotaError } from '../../platform/browser/storage/database.ts';
import { tryLock } from '../../platform/browser/storage/lock.ts';
import { deleteNoteDraft } from '../../platform/browser/storage/note-drafts.ts';
import {
  createProject,
  createTimestampWrite,
  eraseProject,
  filterActiveProjects,
  listAllProjects,
  loadProjectInfo,
  saveWrites,
} from '../../platform/browser/storage/projects.ts';
import { deleteAbandonedPacks, UnreadableSamplesError } from '../../platform/browser/storage/sample-packs.ts';
import { type CallContext, callEngine } from '../../platform/browser/workers/bridge.ts';
import { getSlotColor } from '../../project/labels/classes.ts';
import type { Change } from '../../project/labels/log.ts';
import type { ProjectWrite } from '../../project/project.ts';
import type { ProjectContents, ProjectInfo, Signals } from '../../project/project-contents.ts';
import { addSpanTables } from '../../project/stored-log.ts';
import { runJob } from './job.ts';
import { showError, showNotice } from './notice.ts';
import { navigateTo } from './route.ts';
import {
  discardProject,
  enqueueWrites,
  flushAllProjects,
  getHeldContents,
  holdUnstored,
  useSaving,
  waitForRelease,
} from './saving.ts';
import { cacheNewProjectSignals } from './session.ts';

interface Projects {
  readonly projects?: readonly ProjectInfo[];
  readonly deleted?: readonly ProjectInfo[];
  /** Why storage cannot be read, if it cannot. */
  readonly failure?: string;
}

export const useProjects = create<Projects>(() => ({}));

export function createRandomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export async function refreshProjects(): Promise<void> {
  deleteAbandonedPacks().catch(() => {});
  let failure: string | undefined;
  const stored = await listAllProjects().catch((error) => {
    failure = describeStorageFailure(error);
    return [];
  });
  const storedAndPending = [...stored, ...useSaving.getState().waiting.map(({ project }) => project)];
  const uniqueProjects = [
    ...new Map(
      storedAndPending.map((project) => [project.id, getHeldContents(project.id)?.project ?? project]),
    ).values(),
  ];
  useProjects.setState({
    projects: filterActiveProjects(uniqueProjects),
    deleted: uniqueProjects.filter(({ deletedAt }) => deletedAt),
    failure,
  });
}

async function writeFields(id: string, fields: Partial<ProjectInfo>): Promise<void> {
  const writes: ProjectWrite[] = [{ kind: 'project', fields }];
  const stored = getHeldContents(id) ? undefined : await loadProjectInfo(id);
  if (getHeldContents(id)) enqueueWrites(id, writes, { isUserData: false });
  else await saveWrites(id, writes.concat((stored && createTimestampWrite(stored, writes)) ?? []));
}

const showStorageError = (error: unknown) => showError(describeStorageFailure(error));

export function changeProject(id: string, fields: Partial<ProjectInfo>): Promise<void> {
  return writeFields(id, fields).catch(showStorageError).then(refreshProjects);
}

const lockedProjectIds = new Set<string>();

/** Runs `work` unless another tab holds the project's lock, then refreshes the project list. */
async function runWithProjectLock({ id, name }: ProjectInfo, work: () => Promise<void>): Promise<void> {
  // The second click of a double click would report this tab's own lock as another tab's.
  if (lockedProjectIds.has(id)) return;
  lockedProjectIds.add(id);
  const release = getHeldContents(id) ? () => {} : await tryLock(id);
  if (release) await work().catch(showStorageError).finally(release);
  else showError(`“${name}” is open in another tab. Close it there first.`);
  await refreshProjects();
  lockedProjectIds.delete(id);
}

/** Refused while another tab has the project open, because that tab would back it up under the old name. */
export function renameProject(project: ProjectInfo, name: string): Promise<void> {
  return runWithProjectLock(project, () => writeFields(project.id, { name }));
}

export function restoreProject({ id }: ProjectInfo): Promise<void> {
  return changeProject(id, { deletedAt: undefined });
}

/** It can be restored. Storage may be too full even to note that, and then `offerErasing` is called. */
export function deleteProject(project: ProjectInfo, offerErasing: () => void): Promise<void> {
  return runWithProjectLock(project, async () => {
    try {
      await writeFields(project.id, { deletedAt: Date.now() });
      showNotice(`Deleted “${project.name}”.`, { name: 'Undo', run: () => restoreProject(project) });
    } catch (error) {
      if (!isQuotaError(error)) throw error;
      offerErasing();
    }
  });
}

export async function erasePermanently(project: ProjectInfo): Promise<void> {
  await waitForRelease(project.id);
  await runWithProjectLock(project, async () => {
    // A held project is locked by this tab, and its stored record may lack uncommitted writes.
    await eraseProject(project.id, getHeldContents(project.id) ? undefined : project).finally(() =>
      discardProject(project.id),
    );
    await deleteNoteDraft(project.id);
    // Writes that exceeded the quota may succeed now.
    flushAllProjects();
  });
}

/** Stores a new project and returns its id. If storage fails, it stays in memory and an error is shown. */
export async function persistNewProject(contents: ProjectContents, { signal, progress }: CallContext): Promise<string> {
  const { project } = contents;
  try {
    const storedSignals = await createProject(contents, (fraction) => {
      signal.throwIfAborted();
      progress(fraction);
    });
    cacheNewProjectSignals(project.id, storedSignals);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof UnreadableSamplesError) throw error;
    holdUnstored(contents, describeStorageFailure(error), await tryLock(project.id));
  }
  // Asks the browser not to evict the projects when the disk runs low. It may say no.
  navigator.storage?.persist().catch(() => {});
  return project.id;
}

export interface ProjectDraft
  extends Pick<ProjectInfo, 'name' | 'files' | 'synthetic' | 'notes' | 'summary' | 'readOptions'>,
    Signals {
  readonly start: readonly Change[];
  readonly place?: object;
}

/** Returns the new project's id. */
export function storeProject(
  { series, answerKey, recordings, start, place = {}, ...info }: ProjectDraft,
  call: CallContext,
): Promise<string> {
  const now = Date.now();
  const labeledCount = start.reduce((total, change) => total + (change.type === 'label' ? change.items.length : 0), 0);
  const project = {
    ...info,
    hasAnswerKey: answerKey !== undefined,
    id: createRandomId(),
    reader: createRandomId(),
    createdAt: now,
    changedAt: now,
    labeledCount,
    place,
  };
  const log = [{ kind: 'start' as const, changes: start, at: now, by: project.reader }];
  return persistNewProject(addSpanTables({ project, series, answerKey, recordings, log, batches: [] }), call);
}

export async function startDemo(index: number): Promise<void> {
  const demo = demos[index];
  const projectId = await runJob(
    'Making the demo',
    async (call) => {
      const { series, classes, summary } = await callEngine(call, (api) => api.demo(index));
      const start = demo.classes.map(
        ({ name, hint }, slot): Change => ({
          type: 'create-class',
          class: { id: createRandomId(), name, hint, color: getSlotColor(slot), slot },
        }),
      );
      return storeProject(
        {
          name: `${demo.name} demo`,
          files: [],
          synthetic: true,
          notes: [],
          summary,
          series,
          answerKey: classes,
          start,
        },
        call,
      );
    },
    { supersedeKey: 'demo' },
  );
  if (projectId) navigateTo({ page: 'project', projectId, screen: 'select' });
}
