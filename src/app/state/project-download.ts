import { InputError } from '../../common/errors.ts';
import { loadProject } from '../../platform/browser/storage/projects.ts';
import { packProject } from '../../platform/browser/workers/file-bridge.ts';
import { createBackupMark } from '../../project/project-versions.ts';
import { downloadBlob } from './download.ts';
import { runJob } from './job.ts';
import { commitNote } from './notes.ts';
import { changeProject } from './projects.ts';
import { getHeldContents } from './saving.ts';

export const PROJECT_EXTENSION = '.exemplar';

export const LABELS_EXTENSION = '.exemplar-labels';

export const MODEL_EXTENSION = '.exemplar-model';

/** The file includes changes that are not stored yet. */
export async function downloadProject(projectId: string): Promise<void> {
  commitNote();
  const packed = await runJob(
    'Writing the project file',
    async (call) => {
      const contents = getHeldContents(projectId) ?? (await loadProject(projectId));
      if (!contents) throw new InputError('This project is no longer in this browser.');
      return { contents, file: await packProject(contents, call) };
    },
    { outlivesPage: true },
  );
  if (!packed) return;
  downloadBlob(packed.file, packed.contents.project.name + PROJECT_EXTENSION);
  await changeProject(projectId, { backedUp: createBackupMark(packed.contents, Date.now()) });
}
