import { InputError } from '../../../common/errors.ts';
import { stripFlagHints } from '../../../common/text-format.ts';
import { getExportItemColumns } from '../../../io/exports/columns.ts';
import { countClasses } from '../../../io/exports/counts.ts';
import { type Export, type ExportOptions, exportOf } from '../../../io/exports/export.ts';
import { exportFormats } from '../../../io/exports/index.ts';
import { createIndexRange } from '../../../numerics/arrays.ts';
import { getWholeRecordings } from '../../../project/context-excerpts.ts';
import { getExportOutcome } from '../../../project/export-outcome.ts';
import { createOwnLabelsTable } from '../../../project/own-labels.ts';
import { needsTraining } from '../../../project/predictions.ts';
import { downloadBlob, downloadTable } from '../../state/download.ts';
import { runJob } from '../../state/job.ts';
import { callOnPool, getOpenProject, getSignals, type Session, useSession } from '../../state/session.ts';
import { trainOpenProject } from '../../state/training.ts';

export interface ExportPlan extends Pick<Export, 'fileName' | 'paths' | 'notes' | 'outcome'> {
  readonly counts: ReturnType<typeof countClasses>;
}

/** The expert's own work, with the rounds that the command line needs to train the same model. */
export function exportLabels(): Promise<unknown> {
  const session = useSession.getState();
  const table = createOwnLabelsTable(session, getExportItemColumns(getSignals().series));
  return downloadTable(table, `${session.project.name} own labels.csv`);
}

/** What the chosen export would hold, or why it cannot be written. */
export function planExport(session: Session, options: ExportOptions): ExportPlan | { problem: string } {
  const { series, answerKey: classes } = getSignals();
  const recordings = getWholeRecordings(getSignals().recordings);
  try {
    const { fileName, paths, notes, outcome } = exportOf({ series, classes, recordings }, getExportOutcome(session), {
      ...options,
      name: session.project.name,
    });
    return { fileName, paths, notes, outcome, counts: countClasses(outcome, createIndexRange(series.ids.length)) };
  } catch (error) {
    if (error instanceof InputError) return { problem: stripFlagHints(error.message) };
    throw error;
  }
}

export async function downloadExport(options: ExportOptions): Promise<void> {
  const session = useSession.getState();
  const [classes, recordings] = [getSignals().answerKey, getWholeRecordings(getSignals().recordings)];
  const joinedData = exportFormats.find(({ id }) => id === options.format)?.joins ? { classes, recordings } : {};
  const file = await runJob(
    'Writing the file',
    (call) =>
      callOnPool(call, (api, progress) =>
        api.exportFile(joinedData, getExportOutcome(session), { ...options, name: session.project.name }, progress),
      ),
    { outlivesPage: true },
  );
  if (file) downloadBlob(file.blob, file.fileName);
}

/** Trains first if the predictions are missing or stale. If that fails or is cancelled, nothing is downloaded. */
export async function downloadCompleteCsv(): Promise<void> {
  const project = getOpenProject();
  if (needsTraining(project.state)) await trainOpenProject();
  if (project === getOpenProject() && !needsTraining(project.state)) await downloadExport({ format: 'csv' });
}
