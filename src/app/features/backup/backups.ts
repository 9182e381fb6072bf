import { create } from 'zustand';
import { getErrorMessage, InputError } from '../../../common/errors.ts';
import { ignoreProgress } from '../../../common/parallel.ts';
import { loadBackupFile, saveBackupFile } from '../../../platform/browser/storage/backup-files.ts';
import {
  compareWithBackupFile,
  createLabelsPacker,
  type LabelsPacker,
  packProject,
} from '../../../platform/browser/workers/file-bridge.ts';
import type { ProjectContents } from '../../../project/project-contents.ts';
import { countChangesSinceBackup, createBackupMark, getLatestBackup } from '../../../project/project-versions.ts';
import { showError } from '../../state/notice.ts';
import { LABELS_EXTENSION, PROJECT_EXTENSION } from '../../state/project-download.ts';
import { refreshProjects } from '../../state/projects.ts';
import { enqueueWrites, getHeldContents, retainProject, useSaving } from '../../state/saving.ts';
import { getItemManifest, hasSourceFiles } from './labels-backups.ts';

/** The parts of the File System Access API that TypeScript leaves out, as only Chromium has them. */
declare global {
  var showSaveFilePicker: ((options: object) => Promise<FileSystemFileHandle>) | undefined;
  interface FileSystemFileHandle {
    queryPermission(access: typeof WRITE_ACCESS): Promise<PermissionState>;
    requestPermission(access: typeof WRITE_ACCESS): Promise<PermissionState>;
  }
}

const WRITE_ACCESS = { mode: 'readwrite' };
const BACKUP_DELAY_MS = { afterChange: 2000, afterFailure: 30_000 };
/** The cooldown after a project file, as a multiple of its duration, so a large project is backed up less often. */
const COOLDOWN_FACTOR = 20;

/** The backup status of the open project. */
interface Backup {
  /** The number of changes since the last backup. */
  readonly behind: number;
  /** When it was last written to a file. */
  readonly at?: number;
  /** Whether that file has the samples. */
  readonly hasSamples?: boolean;
  /** The file that automatic backups are written to. */
  readonly fileName?: string;
  /** The browser asks again for the file in each new visit, and only after a click. */
  readonly needsPermission?: boolean;
  readonly failure?: string;
}

export const useBackup = create<Backup>(() => ({ behind: 0 }));

export const canAutoBackUp = () => globalThis.showSaveFilePicker !== undefined;

/** The extension decides what an automatic backup holds, so it is remembered with the file's handle. */
export const isLabelsFileName = (name = '') => name.toLowerCase().endsWith(LABELS_EXTENSION);

const getFileStamp = ({ size, lastModified }: File) => `${size} ${lastModified}`;

/** Atomic: the browser writes a temporary file, and swaps it in on `close`. */
async function overwriteFile(file: FileSystemFileHandle, blob: Blob): Promise<void> {
  const stream = await file.createWritable();
  await stream.write(blob);
  await stream.close();
}

/** One at a time, as a project may be opened again while its last backup is being written. */
let writeQueue = Promise.resolve();
let activeScheduler: BackupScheduler | undefined;

/** Writes one project to its backup file as it changes. */
class BackupScheduler {
  readonly projectId: string;
  file?: FileSystemFileHandle;
  /** The contents last written in this session, and the file's stamp afterwards. */
  private written?: { contents: ProjectContents; stamp: string };
  private timer?: ReturnType<typeof setTimeout>;
  private cooldownEndMs = 0;
  private labelsPacker?: { packLabels: Promise<LabelsPacker>; controller: AbortController };
  /** The series whose manifest has been requested. */
  private prefetchedSeries?: ProjectContents['series'];

  constructor(projectId: string) {
    this.projectId = projectId;
  }

  private updateStatus(changes: Partial<Backup>): void {
    if (activeScheduler === this) useBackup.setState(changes);
  }

  /** The project, if it has work that the file lacks. */
  private getPendingContents(): ProjectContents | undefined {
    const currentContents = getHeldContents(this.projectId);
    const writtenContents = this.written?.contents;
    return this.file &&
      (currentContents?.log !== writtenContents?.log ||
        currentContents?.project.changedAt !== writtenContents?.project.changedAt)
      ? currentContents
      : undefined;
  }

  async setFile(file: FileSystemFileHandle | undefined): Promise<void> {
    this.file = file;
    this.written = undefined;
    this.cooldownEndMs = 0;
    const needsPermission = file && (await file.queryPermission(WRITE_ACCESS)) !== 'granted';
    this.updateStatus({ fileName: file?.name, needsPermission, failure: undefined });
  }

  scheduleBackup = (): void => {
    const contents = getHeldContents(this.projectId);
    if (!contents) return;
    const backup = getLatestBackup(contents.project);
    this.updateStatus({
      behind: countChangesSinceBackup(contents),
      at: backup?.mark.at,
      hasSamples: backup?.hasSamples,
    });
    if (activeScheduler !== this) return;
    this.prefetchManifest(contents);
    if (!this.getPendingContents() || useBackup.getState().needsPermission) return;
    const delayMs = isLabelsFileName(this.file?.name) ? 0 : BACKUP_DELAY_MS.afterChange;
    this.timer ??= setTimeout(this.backUp, Math.max(delayMs, this.cooldownEndMs - performance.now()));
  };

  /** Samples in storage can become unreadable, so their checksums are computed as soon as labeling can begin. */
  private prefetchManifest(contents: ProjectContents): void {
    const { project, series, log, batches } = contents;
    const hasWork = log.length > 1 || batches.length > 0;
    if (this.prefetchedSeries === series || series.values || !hasWork || !hasSourceFiles(project)) return;
    this.prefetchedSeries = series;
    getItemManifest(contents).catch(() => {});
  }

  private async packLabels(contents: ProjectContents): Promise<Blob> {
    const manifest = await getItemManifest(contents);
    const controller = new AbortController();
    this.labelsPacker ??= { packLabels: createLabelsPacker(controller.signal), controller };
    return (await this.labelsPacker.packLabels)(contents, manifest);
  }

  private endLabelsWorker(): void {
    this.labelsPacker?.controller.abort();
    this.labelsPacker = undefined;
  }

  backUp = (): Promise<void> => {
    clearTimeout(this.timer);
    const release = retainProject(this.projectId);
    writeQueue = writeQueue.then(async () => {
      const start = performance.now();
      let minCooldownMs = 0;
      try {
        await this.write();
      } catch (error) {
        const failure = `${this.file?.name} could not be written. ${getErrorMessage(error)}`;
        if (activeScheduler !== this || !useBackup.getState().failure) showError(`The backup failed: ${failure}`);
        this.updateStatus({ failure });
        minCooldownMs = BACKUP_DELAY_MS.afterFailure;
      }
      const isLabelsOnly = isLabelsFileName(this.file?.name);
      const cooldownMs = isLabelsOnly ? 0 : COOLDOWN_FACTOR * (performance.now() - start);
      this.cooldownEndMs = performance.now() + Math.max(minCooldownMs, cooldownMs);
      if (minCooldownMs || !isLabelsOnly || activeScheduler !== this) this.endLabelsWorker();
      clearTimeout(this.timer);
      this.timer = undefined;
      release();
    });
    return writeQueue;
  };

  private async write(): Promise<void> {
    const { file } = this;
    const contents = this.getPendingContents();
    if (!file || !contents) return;
    const needsPermission = (await file.queryPermission(WRITE_ACCESS)) !== 'granted';
    this.updateStatus({ needsPermission });
    if (needsPermission) return;
    const call = { signal: new AbortController().signal, progress: ignoreProgress };
    const before = await file.getFile();
    const isEmptyOrUnchanged = before.size === 0 || getFileStamp(before) === this.written?.stamp;
    // The file may have been modified on another machine.
    const isLabelsOnly = isLabelsFileName(file.name);
    const { order, hasSamples } = isEmptyOrUnchanged
      ? { order: 'ahead', hasSamples: !isLabelsOnly }
      : await compareWithBackupFile(contents, { name: file.name, blob: before }, call);
    if (isLabelsOnly && hasSamples)
      throw new InputError(
        'It is a project file, whose samples a labels-only backup would erase. Choose another file.',
      );
    if (order === 'apart')
      throw new InputError(
        'It holds work that is not in this project. Open it from the start page, or choose another file.',
      );
    if (order === 'ahead' || !hasSamples)
      await overwriteFile(file, await (isLabelsOnly ? this.packLabels(contents) : packProject(contents, call)));
    if (file === this.file) this.written = { contents, stamp: getFileStamp(await file.getFile()) };
    this.updateStatus({ failure: undefined });
    const fields = { [isLabelsOnly ? 'labelsBackedUp' : 'backedUp']: createBackupMark(contents, Date.now()) };
    enqueueWrites(this.projectId, [{ kind: 'project', fields }], {
      isUserData: false,
    });
    // The last backup of a project ends while the start page is already listing it.
    if (activeScheduler !== this) await refreshProjects();
  }
}

/** Backs up the open project as it changes. The returned function stops that, after a last backup. */
export function startAutoBackup(projectId: string): () => void {
  const scheduler = new BackupScheduler(projectId);
  activeScheduler = scheduler;
  useBackup.setState({ behind: 0 }, true);
  scheduler.scheduleBackup();
  // Without storage, no file is remembered.
  loadBackupFile(projectId)
    .then((file) => scheduler.setFile(file))
    .then(scheduler.scheduleBackup, () => {});
  const unsubscribe = useSaving.subscribe(scheduler.scheduleBackup);
  const onVisibilityChange = () => document.hidden && scheduler.backUp();
  document.addEventListener('visibilitychange', onVisibilityChange);
  return () => {
    unsubscribe();
    document.removeEventListener('visibilitychange', onVisibilityChange);
    activeScheduler = undefined;
    void scheduler.backUp();
  };
}

async function backUpTo(scheduler: BackupScheduler, file: FileSystemFileHandle | undefined): Promise<void> {
  await scheduler.setFile(file);
  // If the handle cannot be stored, it still works for this session.
  await Promise.all([saveBackupFile(scheduler.projectId, file).catch(() => {}), scheduler.backUp()]);
}

export async function chooseBackupFile({ isLabelsOnly }: { isLabelsOnly: boolean }): Promise<void> {
  const scheduler = activeScheduler;
  if (!scheduler) return;
  const [extension, description] = isLabelsOnly
    ? [LABELS_EXTENSION, 'Exemplar labels']
    : [PROJECT_EXTENSION, 'Exemplar project'];
  try {
    const file = await globalThis.showSaveFilePicker?.({
      suggestedName: `${getHeldContents(scheduler.projectId)?.project.name} backup${extension}`,
      types: [{ description, accept: { 'application/x-exemplar': [extension] } }],
    });
    if (isLabelsFileName(file?.name) !== isLabelsOnly) throw new InputError(`Its name must end in ${extension}.`);
    await backUpTo(scheduler, file);
  } catch (error) {
    if ((error as Error).name !== 'AbortError') showError(`That file cannot be used. ${getErrorMessage(error)}`);
  }
}

export async function resumeBackups(): Promise<void> {
  const scheduler = activeScheduler;
  await scheduler?.file?.requestPermission(WRITE_ACCESS);
  await scheduler?.backUp();
}

export async function stopBackups(): Promise<void> {
  if (activeScheduler) await backUpTo(activeScheduler, undefined);
}
