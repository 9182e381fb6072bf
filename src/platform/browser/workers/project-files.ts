import { transfer } from 'comlink';
import { InputError } from '../../../common/errors.ts';
import type { Progress } from '../../../common/parallel.ts';
import type { SeriesSet } from '../../../data/series/series-set.ts';
import { createItemManifest } from '../../../project/file/item-manifest.ts';
import { readBackupFile, writeLabelsBackup } from '../../../project/file/labels-backup.ts';
import { type MissingSources, MissingSourcesError } from '../../../project/file/missing-sources.ts';
import { readProjectFile, writeProjectFile } from '../../../project/file/project-file.ts';
import { restoreLabelsBackup } from '../../../project/file/restore-labels.ts';
import type { ProjectContents, Signals } from '../../../project/project-contents.ts';
import { compareProjectVersions, type ProjectVersion } from '../../../project/project-versions.ts';
import type { StoredEntry } from '../../../project/stored-log.ts';
import { createJobProgress } from './job.ts';
import { getEngine } from './open-pool.ts';
import { type ChosenFile, createBlobSource } from './reading.ts';

/** Dense series are left out, and are sent beforehand as the worker's open pool. */
export type Posted<Contents extends Signals> = Omit<Contents, 'series'> & { readonly series?: SeriesSet };

const addSeries = <Contents extends Posted<Signals>>(posted: Contents) => ({
  ...posted,
  series: posted.series ?? getEngine().series,
});

function transferContents(contents: ProjectContents): ProjectContents {
  const buffers = [contents.series, contents.recordings].flatMap((set) => set?.values?.buffer ?? []);
  return transfer(contents, [...new Set(buffers)]);
}

/** The log of the project whose labels-only backups this worker writes. */
const receivedLog: StoredEntry[] = [];

export const projectFileApi = {
  writeProjectFile: (contents: Posted<ProjectContents>, progress: Progress) =>
    writeProjectFile(addSeries(contents), createJobProgress(progress)).catch((error) => {
      if (!(error?.cause instanceof DOMException)) throw error;
      throw new InputError(
        'The samples can no longer be read, so no project file can be written. Save the labels only, and open that file with the source files.',
      );
    }),

  createItemManifest: (signals: Posted<Signals>, hasChecksums: boolean, progress: Progress) =>
    createItemManifest(addSeries(signals), { hasChecksums, progress: createJobProgress(progress) }),

  replaceLogEntries(start: number, entries: readonly StoredEntry[]): void {
    receivedLog.splice(start, Infinity, ...entries);
  },

  writeLabelsBackup: (version: Omit<ProjectVersion, 'log'>, items: Uint8Array) =>
    writeLabelsBackup({ ...version, log: receivedLog }, items),

  openProjectFile: async (file: ChosenFile, progress: Progress) =>
    transferContents(await readProjectFile(createBlobSource(file), createJobProgress(progress))),

  /** A labels-only backup has no `series`. */
  async openBackupFile(file: ChosenFile, progress: Progress): Promise<ProjectContents | ProjectVersion> {
    const backup = await readBackupFile(createBlobSource(file), createJobProgress(progress));
    return 'series' in backup
      ? transferContents(backup)
      : { project: backup.project, log: backup.log, batches: backup.batches };
  },

  /** `loadNextProject` gives the projects that may hold the samples, and then undefined. */
  async restoreBackupFile(
    file: ChosenFile,
    sourceFiles: readonly ChosenFile[],
    loadNextProject: () => Promise<ProjectContents | undefined>,
    progress: Progress,
  ): Promise<ProjectContents | MissingSources> {
    async function* iterateProjects() {
      for (let other = await loadNextProject(); other; other = await loadNextProject()) yield other;
    }
    const backup = await readBackupFile(createBlobSource(file));
    const options = { projects: iterateProjects(), progress: createJobProgress(progress) };
    try {
      return transferContents(
        'series' in backup ? backup : await restoreLabelsBackup(backup, sourceFiles.map(createBlobSource), options),
      );
    } catch (error) {
      if (error instanceof MissingSourcesError) return error.sources;
      throw error;
    }
  },

  async compareWithBackupFile(projectVersion: ProjectVersion, file: ChosenFile) {
    const backup = await readBackupFile(createBlobSource(file));
    return { order: compareProjectVersions(projectVersion, backup), hasSamples: 'series' in backup };
  },
};
