import { InputError } from '../../common/errors.ts';
import { ignoreProgress, type Progress, scaleProgress } from '../../common/parallel.ts';
import { formatCountWithNoun } from '../../common/text-format.ts';
import { addIdOrigins, getFileColumnName, qualifyIds } from '../../data/series/id-origins.ts';
import { joinDatasets } from '../../data/series/join.ts';
import { detectArchiveKind } from '../../io/archives.ts';
import type { FileContents, ReadContext } from '../../io/format.ts';
import { isWfdbHeader, linkFiles, unpackArchives } from '../../io/import/directory.ts';
import { createPathFinder, findMatchingItems } from '../../io/import/file-metadata.ts';
import type { SkippedFile } from '../../io/import/pool.ts';
import type { ReadResult } from '../../io/import/read.ts';
import { readFile } from '../../io/import/read-file.ts';
import { fillSubjects } from '../../io/import/read-subjects.ts';
import type { SidecarContext } from '../../io/import/sidecars.ts';
import { checkPoolSize } from '../../io/limits.ts';
import { catchInputError } from '../../io/messages.ts';
import type { ReadOptions } from '../../io/read-options.ts';
import { isUcrKeyFile } from '../../io/readers/arrays/ucr-key.ts';
import type { ByteSource } from '../../io/source.ts';
import type { FitContext, FittedFile, UnfitFile } from './fit-file.ts';

/** Maximum number of tables that are read first, in case they list the other files. */
const MAX_FILE_LIST_COUNT = 20;

export type FileFitter = (file: ByteSource, context: FitContext) => Promise<FittedFile | UnfitFile | undefined>;

/** Returns a function that adds to a file the class and the columns that tables in the directory list for it. */
async function readFileLists(
  files: readonly ByteSource[],
  findPath: (text: string) => number | undefined,
  { encoding, labelColumn, subjectColumn }: ReadOptions,
  consumedNames: Set<string>,
) {
  const tables = files.filter(({ name }) => /\.(csv|tsv|txt|xlsx)$/i.test(name));
  const context = {
    progress: ignoreProgress,
    isMultiFileImport: true,
    isImportedFileName: (text: string) => findPath(text) !== undefined,
  };
  const readList = (table: ByteSource, options: ReadContext['options']) =>
    catchInputError(() => readFile(table, { ...context, options, preview: {} }));
  const lists: { contents: FileContents; rowOf: Map<string | undefined, number> }[] = [];
  for (const table of tables.length < files.length && tables.length <= MAX_FILE_LIST_COUNT ? tables : []) {
    let contents = await readList(table, { encoding, labelColumn, subjectColumn });
    if (contents instanceof InputError && (encoding ?? labelColumn)) contents = await readList(table, {});
    if (contents instanceof InputError || !contents.describesFiles) continue;
    consumedNames.add(table.name);
    lists.push({
      contents,
      rowOf: new Map(contents.series.ids.map((id, row) => [files[findPath(id) ?? -1]?.name, row])),
    });
  }
  return (file: string, described: FileContents): FileContents =>
    lists.reduce(({ series, classes, ...rest }, { contents, rowOf }) => {
      const row = rowOf.get(file) ?? -1;
      const extras = (contents.series.extras ?? []).map(({ name, cells }) => ({
        name,
        cells: series.ids.map(() => cells[row] ?? ''),
      }));
      return {
        ...rest,
        series: { ...series, extras: [...(series.extras ?? []), ...extras] },
        classes: contents.classes
          ? series.ids.map((_, index) => classes?.[index] ?? contents.classes?.[row] ?? null)
          : classes,
      };
    }, described);
}

/**
 * Fits one file at a time, so that memory does not grow with their number. `options` apply to the tables that list
 * files. Adds the notes on annotation files to `fileNotes`.
 */
export async function* fitEachFile(
  fitter: FileFitter,
  files: readonly ByteSource[],
  options: Pick<ReadOptions, 'encoding' | 'labelColumn' | 'where' | 'subjectColumn' | 'subjectPattern'>,
  progress: Progress,
  fileNotes: SidecarContext['fileNotes'] = [],
  shouldUnpack = true,
): AsyncGenerator<FittedFile | UnfitFile> {
  const consumedNames = new Set<string>();
  const skippedSidecars: SkippedFile[] = [];
  const linked = linkFiles(files, consumedNames, { encoding: options.encoding, skipped: skippedSidecars, fileNotes });
  yield* skippedSidecars;
  let finder: ReturnType<typeof createPathFinder> | undefined;
  const findPath = (text: string) => {
    finder ??= createPathFinder(linked.map(({ name }) => name));
    return linked.length > 1 ? finder(text) : undefined;
  };
  const addListedColumns = await readFileLists(linked, findPath, options, consumedNames);
  const getOrder = (file: ByteSource) => (isWfdbHeader(file) ? 0 : isUcrKeyFile(file) ? 2 : 1);
  for (const [index, file] of linked.toSorted((a, b) => getOrder(a) - getOrder(b)).entries()) {
    const fileProgress = scaleProgress(progress, index / linked.length, (index + 1) / linked.length);
    fileProgress(0);
    if (consumedNames.has(file.name)) continue;
    const kind = shouldUnpack && (await catchInputError(() => detectArchiveKind(file)));
    if (kind === 'zip' || kind === 'gzip') {
      const skipped: SkippedFile[] = [];
      const prefixesMembers = file.prefixesMembers ?? files.length > 1;
      const members = await unpackArchives([{ ...file, prefixesMembers }], skipped, ignoreProgress);
      yield* skipped;
      yield* fitEachFile(fitter, members, options, fileProgress, fileNotes, false);
      continue;
    }
    const describe = (contents: FileContents) => {
      const described = fillSubjects(addListedColumns(file.name, contents), options, contents.notes);
      const filtered = findMatchingItems(described, options.where);
      return filtered && { ...contents, ...filtered };
    };
    const fitted = await fitter(file, {
      isImportedFileName: (text) => findPath(text) !== undefined,
      progress: fileProgress,
      describe,
    });
    if (fitted) yield fitted;
  }
}

export interface FittedPool extends ReadResult {
  /** Each series' file. */
  readonly fileNames: string[];
}

/** Joins fitted files. One id that two of them share qualifies every id. Throws an `InputError` if none fits. */
export function joinFittedFiles(
  results: readonly (FittedFile | UnfitFile)[],
  fileNotes: SidecarContext['fileNotes'] = [],
): FittedPool {
  const parts = results.filter((result) => 'series' in result);
  const skipped = results.filter((result) => 'reason' in result).map(({ file, reason }) => ({ file, reason }));
  if (parts.length === 0)
    throw new InputError(
      skipped
        .slice(0, 3)
        .map(({ file, reason }) => `${file}: ${reason}`)
        .join('\n') || 'No file holds series, or none has those values in its extra columns (--where).',
    );
  const ids = parts.flatMap(({ series }) => series.ids);
  checkPoolSize(parts.map(({ series }) => series));
  const fileColumnName = getFileColumnName(...parts.map(({ series }) => series));
  const qualifyPartIds = ({ file, series, classes }: FittedFile) => ({
    series: qualifyIds(addIdOrigins(series, Array(series.ids.length).fill(file), fileColumnName), file),
    classes,
  });
  const { series, classes } = joinDatasets(new Set(ids).size < ids.length ? parts.map(qualifyPartIds) : parts);
  if (new Set(series.ids).size < ids.length)
    throw new InputError('A file is given twice, or two files have one name. Leave one out, or rename it.');
  const filesByNote = Map.groupBy(
    [...parts, ...fileNotes].flatMap(({ file, notes }) => notes.map((note) => ({ file, note }))),
    ({ note }) => note,
  );
  return {
    series,
    classes,
    files: parts.map(({ file }) => file),
    fileNames: parts.flatMap((part) => part.series.ids.map(() => part.file)),
    notes: Array.from(
      filesByNote,
      ([note, [{ file }, ...others]]) =>
        `${file}${others.length ? ` and ${formatCountWithNoun(others.length, 'more file')}` : ''}: ${note}`,
    ),
    skipped,
  };
}
