import { InputError } from '../../common/errors.ts';
import { ignoreProgress } from '../../common/parallel.ts';
import { formatTruncatedList } from '../../common/text-format.ts';
import type { Label } from '../../data/label.ts';
import { hasLabel, hasPrediction, type LabelFile, type LabelFileRow } from '../../data/label-file.ts';
import type { SeriesDescription } from '../exports/format.ts';
import { unpackArchives } from '../import/directory.ts';
import type { SkippedFile } from '../import/pool.ts';
import { prefixErrorWithFileName, quoteExcerpt } from '../messages.ts';
import { type ByteSource, type SourceFile, toByteSource } from '../source.ts';
import { findLabelColumns } from './columns.ts';
import { findTableHead, hasKnownId, type TableHead } from './header.ts';
import {
  AmbiguousLabelFileError,
  describeLabeledData,
  type LabelFileChoices,
  type LabelReadOptions,
} from './options.ts';
import { mergeRows, readLabelRows, unifyClassNames } from './rows.ts';
import { type LabelTable, openTables, openTextTable } from './tables.ts';

/** A label, or a model's prediction with its confidence. */
export type PredictionRow = Omit<LabelFileRow, 'unsure' | 'note'>;

/** The combined contents of label files. */
export interface LabelSet {
  labels: Label[];
  /** The ids that have an unsure mark and no label. */
  unsure: string[];
  /** The rows whose source is `model`. They are not labels. */
  predictions: PredictionRow[];
  /** What was assumed or skipped. */
  notes: string[];
}

export interface LabelSetOptions extends Omit<LabelReadOptions, 'ids' | 'recordingIds' | 'copiedColumns'> {
  /** The data that the labels are for. It identifies an id column of any name, and columns copied from the data. */
  series?: SeriesDescription;
  /** What `series` were cut from. */
  recordings?: SeriesDescription;
}

function resolveOptions({ series, recordings, ...options }: LabelSetOptions): LabelReadOptions {
  return series ? { ...options, ...describeLabeledData({ series, recordings }) } : options;
}

/** The chosen sheet, or else the only one that looks like labels. */
function selectTable(tables: readonly LabelTable[], options: LabelReadOptions): LabelTable {
  if (tables.length === 0) throw new InputError('The workbook has no sheets.');
  if (tables[0].sheetName === undefined) return tables[0];
  const createQuestion = (problem: string, candidates: readonly LabelTable[]) => {
    const names = candidates.map(({ sheetName = '' }) => sheetName);
    const answers = names.map((name) => ({ name, value: name }));
    return new AmbiguousLabelFileError(
      `${problem} Choose from ${formatTruncatedList(names.map(quoteExcerpt))}`,
      'sheet',
      answers,
    );
  };
  const { sheet } = options;
  if (sheet !== undefined) {
    const chosen =
      tables.find(({ sheetName }) => sheetName?.toLowerCase() === sheet.toLowerCase()) ?? tables[Number(sheet) - 1];
    if (!chosen) throw createQuestion(`There is no sheet ${quoteExcerpt(sheet)}.`, tables);
    return chosen;
  }
  const filters: ((head: TableHead) => boolean)[] = [
    ({ data }) => data.some(({ cells }) => cells.length > 1),
    ({ data }) => data.some((row) => hasKnownId(row, options)),
  ];
  const candidates = filters.reduce((remaining, isCandidate) => {
    const matching = remaining.filter((table) => isCandidate(findTableHead(table, options)));
    return matching.length > 0 ? matching : remaining;
  }, tables);
  if (candidates.length > 1) throw createQuestion('Several sheets could hold the labels.', candidates);
  return candidates[0];
}

function parseTable(name: string, table: LabelTable, options: LabelReadOptions, notes: string[] = []): LabelFile {
  const head = findTableHead(table, options);
  const rows = readLabelRows(table, head, findLabelColumns(head, options, notes), options, notes);
  const classNames = new Set(rows.filter(hasLabel).map(({ label }) => label));
  for (const names of Map.groupBy(classNames, (className) => className.toLowerCase()).values())
    if (names.length > 1)
      notes.push(`These classes differ only in letter case, and are kept apart: ${formatTruncatedList(names)}.`);
  return { name, rows, notes };
}

/** Replaces each gzip or zip file by its contents. Throws if one cannot be unpacked. */
export async function unpackLabelFiles(files: readonly SourceFile[]): Promise<ByteSource[]> {
  const skipped: SkippedFile[] = [];
  const unpacked = await unpackArchives(files.map(toByteSource), skipped, ignoreProgress);
  if (skipped.length > 0) throw new InputError(`${skipped[0].file}: ${skipped[0].reason}`);
  return unpacked;
}

/** Parses one unpacked file: delimited text, a workbook or Parquet. */
export async function parseLabelFile(file: ByteSource, options: LabelReadOptions): Promise<LabelFile> {
  try {
    const tables = await openTables(file, options);
    const table = selectTable(tables, options);
    const isSheetDetected = tables.length > 1 && options.sheet === undefined;
    const notes = isSheetDetected ? [`Read the sheet ${quoteExcerpt(table.sheetName ?? '')} (--labels-sheet).`] : [];
    return parseTable(file.name, table, options, notes);
  } catch (error) {
    throw prefixErrorWithFileName(file.name, error);
  }
}

/** The rows of label files of any supported format, each id once. An id with two different labels is an `InputError`. */
export async function readMergedRows(files: readonly SourceFile[], options: LabelSetOptions) {
  const readOptions = resolveOptions(options);
  const unpacked = await unpackLabelFiles(files);
  const entries = new Map<string, { row: LabelFileRow; location: string }>();
  const notes: string[] = [];
  for (const source of unpacked) {
    const file = await parseLabelFile(source, readOptions);
    notes.push(...file.notes.map((note) => `${file.name}: ${note}`));
    const location = `in ${file.name}`;
    for (const row of file.rows) {
      const earlier = entries.get(row.id);
      entries.set(row.id, {
        row: earlier ? mergeRows(earlier.row, row, [earlier.location, location]) : row,
        location: earlier && hasLabel(earlier.row) ? earlier.location : location,
      });
    }
  }
  const rows = Array.from(entries.values(), ({ row }) => row);
  if (unpacked.length > 1) unifyClassNames(rows, notes);
  return { rows, notes };
}

export function createLabelSet(rows: readonly LabelFileRow[], notes: string[]): LabelSet {
  return {
    labels: rows.filter(hasLabel) as Label[],
    unsure: rows.filter(({ unsure }) => unsure).map(({ id }) => id),
    predictions: rows.filter(hasPrediction),
    notes,
  };
}

/** Reads label files as one set. Spans keep their own ids, and the `Engine` gives their labels to its items. */
export async function readLabelFiles(files: readonly SourceFile[], options: LabelSetOptions = {}): Promise<LabelSet> {
  const { rows, notes } = await readMergedRows(files, options);
  return createLabelSet(rows, notes);
}

function parseTextFile(file: SourceFile, options: LabelReadOptions): readonly LabelFileRow[] {
  try {
    return parseTable(file.name, openTextTable(toByteSource(file), options), options).rows;
  } catch (error) {
    throw prefixErrorWithFileName(file.name, error);
  }
}

/** Synchronously reads the labels of one delimited text file. Blank labels and predictions are left out. */
export function readLabels(file: SourceFile, options: LabelFileChoices & { series?: SeriesDescription } = {}): Label[] {
  return parseTextFile(file, resolveOptions(options)).filter(hasLabel) as Label[];
}

/** Synchronously reads the labels and predictions of one delimited text file, such as the output of `predict`. */
export function readPredictionRows(file: SourceFile, fallbackEncoding?: string): PredictionRow[] {
  return parseTextFile(file, { fallbackEncoding, optionalColumns: ['confidence'] }).filter(({ label }) => label !== '');
}
