import { type Command, Option } from 'commander';
import { InputError } from '../common/errors.ts';
import type { Prediction } from '../data/label.ts';
import { describeSkippedPredictions, hasPrediction, type LabelFileRow } from '../data/label-file.ts';
import type { Dataset, SeriesSet } from '../data/series/series-set.ts';
import { assignRowsToItems } from '../data/spans/span-rows.ts';
import type { ReadResult } from '../io/import/read.ts';
import { createLabelSet, type LabelSet, readMergedRows } from '../io/label-files/labels.ts';
import type { LabelFileChoices, LabelReadOptions } from '../io/label-files/options.ts';
import type { ByteSource } from '../io/source.ts';
import { loadFiles } from '../platform/node/files.ts';
import type { ProjectSession } from '../project/session/project-session.ts';
import { readAndReport } from './input.ts';
import { loadInputFiles } from './input-files.ts';
import type { FileFlags } from './options.ts';
import { applyMethodFlags, loadProject, rejectTrackFlag } from './project-input.ts';
import { printDiagnostic } from './terminal.ts';

export interface LabelFlags {
  labels?: string[];
  labelsIdColumn?: string;
  labelsClassColumn?: string;
  labelsSheet?: string;
  labelsEncoding?: string;
}

export function addLabelOptions(command: Command, description: string): Command {
  return command
    .optionsGroup('Label files:')
    .addOption(
      new Option('--labels <file>', `${description}; repeat it for several files`).argParser(
        (path, earlier: string[] = []) => [...earlier, path],
      ),
    )
    .option('--labels-id-column <column>', 'the column of the ids: a name, or a number from 1')
    .option('--labels-class-column <column>', 'the column of the classes: a name, or a number from 1')
    .option('--labels-sheet <name>', "a workbook's sheet")
    .option('--labels-encoding <name>', 'the text encoding (default: UTF-8, or else --encoding)')
    .optionsGroup('Options:');
}

/** Data files with the rows of their label files. */
export interface LabeledFiles {
  readonly files: ByteSource[];
  readonly dataset: ReadResult;
  readonly rows: LabelFileRow[];
}

interface InputRequest extends Pick<LabelReadOptions, 'optionalColumns'> {
  /** Whether data files need `--labels`. A project file has its own. */
  readonly needsLabels?: boolean;
  /** Runs before data files are read, to refuse bad flags early. */
  checkFlags?(): void;
}

/** Reads a project file or data files, and the label files, and prints the notes on both. */
export async function loadLabeledInput(
  paths: string[],
  command: Command,
  { needsLabels, optionalColumns, checkFlags }: InputRequest,
): Promise<{ session: ProjectSession } | LabeledFiles> {
  const flags = command.opts<FileFlags & LabelFlags>();
  const choices: LabelFileChoices = {
    idColumn: flags.labelsIdColumn,
    classColumn: flags.labelsClassColumn,
    sheet: flags.labelsSheet,
    encoding: flags.labelsEncoding,
  };
  // Opened first, so that a wrong path fails before large data is read.
  const labelFiles = await loadFiles([...new Set(flags.labels)]);
  const files = await loadInputFiles(paths, flags);
  const session = await loadProject(files, command);
  if (session) {
    applyMethodFlags(session, command);
    for (const text of await session.importLabels(labelFiles, choices)) printDiagnostic(`note: ${text}`);
    return { session };
  }
  rejectTrackFlag(flags);
  if (needsLabels && !flags.labels) throw new InputError('Give a label file with --labels, or a project file as FILE.');
  checkFlags?.();
  const dataset = await readAndReport(files, flags);
  const { rows, notes } = await readMergedRows(labelFiles, {
    ...choices,
    series: labelFiles.length > 0 ? dataset.series : undefined,
    recordings: dataset.recordings,
    fallbackEncoding: flags.encoding,
    optionalColumns,
  });
  for (const text of notes) printDiagnostic(`note: ${text}`);
  return { files, dataset, rows };
}

/** Gives the rows that name spans to the items, and prints the note on that. */
export function assignAndReport(dataset: Dataset, rows: readonly LabelFileRow[]): LabelSet {
  if (rows.length === 0) return createLabelSet(rows, []);
  const { rows: itemRows, note } = assignRowsToItems(dataset, rows);
  if (note) printDiagnostic(`note: ${note}`);
  return createLabelSet(itemRows, []);
}

/** For training, which skips predictions, so that their ids need not be the data's. */
export function assignTrainingLabels(dataset: Dataset, rows: readonly LabelFileRow[]): LabelSet {
  const decisions = rows.filter((row) => row.unsure || !hasPrediction(row));
  return { ...assignAndReport(dataset, decisions), predictions: rows.filter(hasPrediction) };
}

/** `prediction` is undefined if there are no labels to train on. */
export function reportSkippedPredictions(
  rows: LabelSet['predictions'],
  { ids }: SeriesSet,
  prediction?: Pick<Prediction, 'classes' | 'classOf'>,
): void {
  if (rows.length === 0) return;
  const predictedClasses = new Map(ids.map((id, item) => [id, prediction?.classes[prediction.classOf[item]]]));
  const classNames = prediction?.classes ?? rows.map(({ label }) => label);
  for (const text of describeSkippedPredictions(rows, classNames, (id) => predictedClasses.get(id)).messages)
    printDiagnostic(`note: ${text}`);
}
