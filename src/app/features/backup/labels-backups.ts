import { ignoreProgress } from '../../../common/parallel.ts';
import { countValues, type SeriesSet } from '../../../data/series/series-set.ts';
import { loadCache } from '../../../platform/browser/storage/projects.ts';
import { createLabelsPacker, packItemManifest } from '../../../platform/browser/workers/file-bridge.ts';
import type { ProjectContents, ProjectInfo } from '../../../project/project-contents.ts';
import { createBackupMark } from '../../../project/project-versions.ts';
import { downloadBlob } from '../../state/download.ts';
import { runJob } from '../../state/job.ts';
import { commitNote } from '../../state/notes.ts';
import { showNotice } from '../../state/notice.ts';
import { LABELS_EXTENSION } from '../../state/project-download.ts';
import { changeProject } from '../../state/projects.ts';
import { getHeldContents, saveCache } from '../../state/saving.ts';

const MANIFEST_CACHE_KEY = 'item manifest 1';
/** From here on a project file takes too long to be written after every step. */
const LARGE_PROJECT_VALUE_COUNT = 20_000_000;

/** In memory too, so that the labels can still be saved once storage is gone. */
const manifestBySeries = new WeakMap<SeriesSet, Promise<Uint8Array>>();

/** A demo and an annotator's batch have no files in which their samples could be found again. */
export const hasSourceFiles = ({ files }: ProjectInfo) => files.length > 0;

export const isLargeProject = ({ series, recordings }: ProjectContents) =>
  countValues(recordings ?? series) >= LARGE_PROJECT_VALUE_COUNT;

async function loadOrCreateManifest(contents: ProjectContents): Promise<Uint8Array> {
  const { project, series, log } = contents;
  // A manifest may be stored after the append or segmentation that dropped the caches, so it names its items.
  const segmentationCount = log.filter(({ kind }) => kind === 'segment').length;
  const itemsVersion = `${project.files.length} ${segmentationCount} ${series.ids.length}`;
  const cached = await loadCache<{ itemsVersion: string; bytes: Uint8Array }>(project.id, MANIFEST_CACHE_KEY).catch(
    () => undefined,
  );
  if (cached?.itemsVersion === itemsVersion) return cached.bytes;
  const bytes = await packItemManifest(contents, true, {
    signal: new AbortController().signal,
    progress: ignoreProgress,
  });
  void saveCache(project.id, MANIFEST_CACHE_KEY, { itemsVersion, bytes });
  return bytes;
}

/** The first call for a project's items reads all of its samples, in the background. */
export function getItemManifest(contents: ProjectContents): Promise<Uint8Array> {
  return manifestBySeries.getOrInsertComputed(contents.series, () =>
    loadOrCreateManifest(contents).catch((error) => {
      manifestBySeries.delete(contents.series);
      throw error;
    }),
  );
}

/** The project must be open, or have changes that are not stored yet. */
export async function downloadLabels(projectId: string): Promise<void> {
  commitNote();
  const contents = getHeldContents(projectId);
  if (!contents) return;
  const packed = await runJob(
    'Writing the labels',
    async (call) => {
      const checkedManifest = await getItemManifest(contents).catch(() => undefined);
      const manifest = checkedManifest ?? (await packItemManifest(contents, false, call));
      const finished = new AbortController();
      const packLabels = await createLabelsPacker(AbortSignal.any([call.signal, finished.signal]));
      const file = await packLabels(contents, manifest).finally(() => finished.abort());
      return { file, hasChecksums: checkedManifest !== undefined };
    },
    { outlivesPage: true },
  );
  if (!packed) return;
  downloadBlob(packed.file, contents.project.name + LABELS_EXTENSION);
  if (packed.hasChecksums) await changeProject(projectId, { labelsBackedUp: createBackupMark(contents, Date.now()) });
  else
    showNotice(
      'The samples could not be read, so this file has no checksums. It opens only together with an earlier project file of this project. Export your labels too.',
    );
}
