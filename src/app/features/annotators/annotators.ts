import { getErrorMessage, InputError } from '../../../common/errors.ts';
import { formatCountWithNoun, formatTruncatedList } from '../../../common/text-format.ts';
import { SOURCES } from '../../../data/label.ts';
import { findIndices } from '../../../numerics/arrays.ts';
import { packProject, unpackProject } from '../../../platform/browser/workers/file-bridge.ts';
import type { ChosenFile } from '../../../platform/browser/workers/reading.ts';
import { downloadBlob } from '../../state/download.ts';
import { runJob } from '../../state/job.ts';
import { createGuardedAction, navigateHistory } from '../../state/labeling.ts';
import { showNotice } from '../../state/notice.ts';
import { PROJECT_EXTENSION } from '../../state/project-download.ts';
import { getOpenProject, type Session, useSession } from '../../state/session.ts';

/** A batch's series, or for 0 those that have a person's label. */
export function getAssignmentItems({ batches, labels }: Session, batch: number): readonly number[] {
  return (
    batches[batch - 1]?.items ?? [
      ...findIndices(labels.source.length, (item) => SOURCES[labels.source[item]] === 'person'),
    ]
  );
}

export async function sendBatch(batch: number, annotatorName: string): Promise<void> {
  const session = useSession.getState();
  const assignment = getOpenProject().createAssignment(getAssignmentItems(session, batch), annotatorName);
  await runJob(
    'Writing the file',
    async (call) => {
      const contents = await assignment;
      const file = await packProject(contents, call);
      call.signal.throwIfAborted();
      downloadBlob(file, contents.project.name + PROJECT_EXTENSION);
    },
    { outlivesPage: true },
  );
}

/** Each file is one step to undo. */
export async function mergeFiles(files: readonly ChosenFile[]): Promise<void> {
  await runJob('Merging', async (call) => {
    const project = getOpenProject();
    let [mergedCount, noteCount] = [0, 0];
    const newClassNames: string[] = [];
    for (const file of files) {
      try {
        const returned = await unpackProject(file, call);
        for (const change of await project.mergeSubmission(returned, call.signal)) {
          if (change.type === 'reading') {
            mergedCount += change.items.length;
            noteCount += change.notes?.length ?? 0;
          }
          if (change.type === 'create-class') newClassNames.push(`“${change.class.name}”`);
        }
      } catch (error) {
        throw new InputError(`${file.name}: ${getErrorMessage(error)}`);
      }
    }
    if (!mergedCount && !noteCount) return showNotice('These labels were merged already, so nothing has changed.');
    showNotice(
      `Merged ${formatCountWithNoun(mergedCount, 'label')}${noteCount ? ` and ${formatCountWithNoun(noteCount, 'note')}` : ''}${newClassNames.length ? `, with ${formatCountWithNoun(newClassNames.length, 'new class', 'new classes')}: ${formatTruncatedList(newClassNames)}` : ''}.`,
      files.length > 1 ? undefined : createGuardedAction('Undo', () => navigateHistory('undo')),
    );
  });
}
