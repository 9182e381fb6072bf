import { InputError } from '../../../common/errors.ts';
import { ignoreProgress, type Progress } from '../../../common/parallel.ts';
import { joinDatasets } from '../../../data/series/join.ts';
import type { ProjectWrite } from '../../../project/project.ts';
import type { ProjectContents, ProjectInfo, Signals } from '../../../project/project-contents.ts';
import { hasSameNameAndSettings } from '../../../project/settings.ts';
import { addSpanTables } from '../../../project/stored-log.ts';
import {
  getDatabase,
  getKeyRange,
  PROJECT_PARTS,
  ProjectMissingError,
  type StoredSignals,
  type Stores,
} from './database.ts';
import { countReleasedValues, isReleasedTable, loadReleasedSignals } from './released-signals.ts';
import { deleteOtherPacks } from './sample-packs.ts';
import { loadSignals, storeSignals } from './stored-signals.ts';
import { runTransaction, runWithCacheEviction, type Transaction } from './transactions.ts';

/** Without the caches and the samples, so that a label never waits behind a large write. */
const USER_DATA_STORES = ['projects', 'items', 'log', 'batches'] as const;

async function applyWrites(transaction: Transaction, id: string, writes: readonly ProjectWrite[]): Promise<void> {
  const projects = transaction.objectStore('projects');
  const project = await projects.get(id);
  if (!project) throw new ProjectMissingError();
  const applyWrite = async (projectWrite: ProjectWrite) => {
    // `add` fails where `put` would overwrite another tab's entry.
    if (projectWrite.kind === 'entry')
      await transaction.objectStore('log').add(projectWrite.entry, [id, projectWrite.position]);
    else if (projectWrite.kind === 'batch')
      await transaction.objectStore('batches').put(projectWrite.batch, [id, projectWrite.batch.number]);
    else Object.assign(project, projectWrite.fields);
  };
  await Promise.all(writes.map(applyWrite));
  await projects.put(project);
}

/** What `saveWrites` does, in memory. */
export function applyWritesInMemory(contents: ProjectContents, writes: readonly ProjectWrite[]): ProjectContents {
  let { project, log, batches } = contents;
  for (const projectWrite of writes) {
    if (projectWrite.kind === 'entry') log = log.toSpliced(projectWrite.position, 0, projectWrite.entry);
    else if (projectWrite.kind === 'batch')
      batches = batches.toSpliced(projectWrite.batch.number - 1, 1, projectWrite.batch);
    else project = { ...project, ...projectWrite.fields };
  }
  return { ...contents, project, log, batches };
}

/** The write that advances `changedAt`, if `writes` change user data that is outside the log: a batch, the name or a setting. */
export function createTimestampWrite(project: ProjectInfo, writes: readonly ProjectWrite[]): ProjectWrite | undefined {
  const changesUserData = writes.some((projectWrite) =>
    projectWrite.kind === 'project'
      ? !hasSameNameAndSettings(project, { ...project, ...projectWrite.fields })
      : projectWrite.kind === 'batch',
  );
  if (changesUserData) return { kind: 'project', fields: { changedAt: Math.max(Date.now(), project.changedAt + 1) } };
  return undefined;
}

/** With `logLength`, nothing is written if the stored log is longer than that, as it then holds another tab's work. */
export function saveWrites(id: string, writes: readonly ProjectWrite[], logLength?: number): Promise<void> {
  return runWithCacheEviction(USER_DATA_STORES, async (transaction) => {
    if (logLength !== undefined && (await transaction.objectStore('log').getKey([id, logLength])))
      throw new DOMException('The log is longer than this tab knows.', 'ConstraintError');
    await applyWrites(transaction, id, writes);
  });
}

async function writeContents(transaction: Transaction, { project, log, batches }: ProjectContents): Promise<void> {
  await Promise.all([
    ...log.map((entry, position) => transaction.objectStore('log').put(entry, [project.id, position])),
    ...batches.map((batch) => transaction.objectStore('batches').put(batch, [project.id, batch.number])),
  ]);
}

/** Makes `record` the project's only import, and deletes the samples that it does not name. */
async function replaceImports(transaction: Transaction, id: string, record: StoredSignals): Promise<void> {
  if (!(await transaction.objectStore('projects').count(id))) throw new ProjectMissingError();
  await transaction.objectStore('items').delete(getKeyRange(id));
  await transaction.objectStore('values').delete(getKeyRange(id));
  await deleteOtherPacks(transaction, id, record.packIds);
  await transaction.objectStore('items').add(record, [id, 0]);
}

/** Returns the stored signals, which the caller must use from then on. `progress` may throw to cancel. */
export function createProject(contents: ProjectContents, progress: Progress): Promise<Signals> {
  const { project } = contents;
  return storeSignals(project.id, contents, progress, USER_DATA_STORES, async (transaction, record) => {
    await transaction.objectStore('projects').add(project);
    await transaction.objectStore('items').add(record, [project.id, 0]);
    await writeContents(transaction, contents);
  });
}

/** Appends series, so item indices in labels and batches stay valid. The project's caches are deleted. */
export async function extendProject(
  id: string,
  added: Signals,
  writes: readonly ProjectWrite[],
  progress: Progress,
): Promise<void> {
  await storeSignals(id, added, progress, [...USER_DATA_STORES, 'caches'], async (transaction, record) => {
    const items = transaction.objectStore('items');
    await items.add(record, [id, await items.count(getKeyRange(id))]);
    await transaction.objectStore('caches').delete(getKeyRange(id));
    await applyWrites(transaction, id, writes);
  });
}

/**
 * Stores the result of `applySegmentation` atomically, and deletes the project's caches. Samples that are stored
 * already are not written again. The caller holds the project's lock, and must use the returned signals from then on.
 */
export function replaceProjectItems(contents: ProjectContents, progress: Progress = ignoreProgress): Promise<Signals> {
  const { project, log } = contents;
  return storeSignals(project.id, contents, progress, ['projects', ...PROJECT_PARTS], async (transaction, record) => {
    // The last entry is the new segmentation, so its position must be free.
    if (await transaction.objectStore('log').count([project.id, log.length - 1]))
      throw new DOMException('The log is longer than this tab knows.', 'ConstraintError');
    await replaceImports(transaction, project.id, record);
    await transaction.objectStore('caches').delete(getKeyRange(project.id));
    await transaction.objectStore('projects').put(project);
    await writeContents(transaction, contents);
  });
}

type ImportRecord = Stores['items']['value'];

const isReleased = (record: ImportRecord) => !('packIds' in record);

async function loadImports(id: string, records: readonly ImportRecord[]): Promise<Signals> {
  // Beside views, a table is not read into memory either.
  const isDense = records.every((record) => ('packIds' in record ? !record.series.views : isReleasedTable(record)));
  const parts: Signals[] = [];
  let releasedOffset = 0;
  for (const record of records) {
    if ('packIds' in record) parts.push(await loadSignals(id, record, isDense));
    else {
      parts.push(await loadReleasedSignals(id, releasedOffset, record, isDense));
      releasedOffset += countReleasedValues(record);
    }
  }
  const { classes, ...joined } = joinDatasets(parts.map(({ answerKey, ...part }) => ({ ...part, classes: answerKey })));
  return { ...joined, answerKey: classes };
}

/** If this fails, for lack of space for example, the released records stay as they are and `signals` are used. */
function convertReleasedImports(id: string, signals: Signals): Promise<Signals> {
  return storeSignals(id, signals, ignoreProgress, ['projects', 'items', 'values', 'samples'], (transaction, record) =>
    replaceImports(transaction, id, record),
  ).catch(() => signals);
}

/**
 * `cachedSignals` avoids reading signals that the caller has already. With `isWriter`, the caller holds the project's
 * lock, and samples of databases 1 and 2 are converted.
 */
export async function loadProject(
  id: string,
  cachedSignals?: Signals,
  { isWriter = false } = {},
): Promise<ProjectContents | undefined> {
  const transaction = (await getDatabase()).transaction(USER_DATA_STORES);
  const [project, records, log, batches] = await Promise.all([
    transaction.objectStore('projects').get(id),
    cachedSignals ? [] : transaction.objectStore('items').getAll(getKeyRange(id)),
    transaction.objectStore('log').getAll(getKeyRange(id)),
    transaction.objectStore('batches').getAll(getKeyRange(id)),
  ]);
  if (!project) return undefined;
  let signals = cachedSignals ?? (await loadImports(id, records));
  if (isWriter && records.some(isReleased)) signals = await convertReleasedImports(id, signals);
  return addSpanTables({ ...signals, project, log, batches });
}

export async function loadCache<Value>(id: string, key: string): Promise<Value | undefined> {
  return (await (await getDatabase()).get('caches', [id, key])) as Value | undefined;
}

export async function storeCache(id: string, key: string, value: unknown): Promise<void> {
  await (await getDatabase()).put('caches', value, [id, key]);
}

export async function hasProject(id: string): Promise<boolean> {
  return (await (await getDatabase()).count('projects', id)) > 0;
}

export async function loadProjectInfo(id: string): Promise<ProjectInfo | undefined> {
  return (await getDatabase()).get('projects', id);
}

/** The deleted ones too. */
export async function listAllProjects(): Promise<ProjectInfo[]> {
  return (await getDatabase()).getAll('projects');
}

/** The most recently changed first, and none that is deleted. */
export function filterActiveProjects(projects: readonly ProjectInfo[]): ProjectInfo[] {
  return projects.filter(({ deletedAt }) => !deletedAt).sort((a, b) => b.changedAt - a.changedAt);
}

export async function listProjects(): Promise<ProjectInfo[]> {
  return filterActiveProjects(await listAllProjects());
}

/** With `expected`, throws an `InputError` and erases nothing if the stored project has been restored or changed since. */
export function eraseProject(id: string, expected?: ProjectInfo): Promise<void> {
  return runTransaction(['projects', 'backups', ...PROJECT_PARTS], async (transaction) => {
    const stored = await transaction.objectStore('projects').get(id);
    if (expected && stored && (stored.deletedAt !== expected.deletedAt || stored.changedAt !== expected.changedAt))
      throw new InputError(`“${stored.name}” was restored or changed in another tab, so it was not erased.`);
    await transaction.objectStore('projects').delete(id);
    await transaction.objectStore('backups').delete(id);
    for (const part of PROJECT_PARTS) await transaction.objectStore(part).delete(getKeyRange(id));
  });
}
