import { InputError } from '../../common/errors.ts';
import { ignoreProgress, type Progress, scaleProgress } from '../../common/parallel.ts';
import { formatCountWithNoun } from '../../common/text-format.ts';
import { deriveIdOrigins } from '../../data/series/id-origins.ts';
import type { Dataset } from '../../data/series/series-set.ts';
import { getSegmentationMode } from '../../methods/segmentation/options.ts';
import { segmentRecordings } from '../../methods/segmentation/segment-recordings.ts';
import type { FileContents, Preview } from '../format.ts';
import { checkPoolSize } from '../limits.ts';
import { MemoryBudget } from '../memory-budget.ts';
import { AmbiguousInputError, catchInputError } from '../messages.ts';
import type { ReadOptions } from '../read-options.ts';
import { isUcrKeyFile } from '../readers/arrays/ucr-key.ts';
import { type ByteSource, type SourceFile, toByteSource } from '../source.ts';
import { checkEncoding } from '../text/decode.ts';
import { isWfdbHeader, linkFiles, unpackArchives } from './directory.ts';
import { applyFileList, createPathFinder, filterByExtraColumns } from './file-metadata.ts';
import { joinFiles, type NamedDataset, type SkippedFile } from './pool.ts';
import { readFile } from './read-file.ts';
import { checkSubjectOptions, fillSubjects } from './read-subjects.ts';

export interface ReadResult extends Dataset {
  /** The files that the series came from. */
  files: string[];
  /** What was assumed or left out. A note on one file starts with its name. */
  notes: string[];
  /** The files that could not be read. */
  skipped: SkippedFile[];
}

/** Called with each file's preview, and with its error if it could not be read. */
export type PreviewListener = (file: string, preview: Preview, problem?: InputError) => void;

const MAX_REASON_COUNT = 3;

/** A note that many files share is given once. */
function mergeFileNotes(parts: readonly { file: string; notes: string[] }[]): string[] {
  const filesByNote = new Map<string, string[]>();
  for (const { file, notes } of parts)
    for (const note of notes) filesByNote.get(note)?.push(file) ?? filesByNote.set(note, [file]);
  return Array.from(
    filesByNote,
    ([note, [first, ...otherFiles]]) =>
      `${first}${otherFiles.length ? ` and ${formatCountWithNoun(otherFiles.length, 'more file')}` : ''}: ${note}`,
  );
}

function createNoFileReadError(skipped: SkippedFile[]): InputError {
  const lines = skipped.slice(0, MAX_REASON_COUNT).map(({ file, reason }) => `${file}: ${reason}`);
  if (skipped.length !== 1) lines.unshift(`None of the ${formatCountWithNoun(skipped.length, 'file')} could be read.`);
  return new InputError(lines.join('\n'));
}

/** Reads the files as one pool, with each recording whole. Throws an `InputError` if none of them can be read. */
export async function readUncut(
  inputFiles: readonly SourceFile[],
  options: ReadOptions,
  totalProgress: Progress,
  onPreview?: PreviewListener,
): Promise<ReadResult> {
  if (inputFiles.length === 0) throw new InputError('There are no files to read.');
  checkEncoding(options.encoding);
  checkSubjectOptions(options);
  if (options.rate !== undefined && !(options.rate > 0 && options.rate < Infinity))
    throw new InputError('The rate must be a number of samples a second, above 0 (--rate).');
  const skipped: SkippedFile[] = [];
  const consumedNames = new Set<string>();
  let unpackFraction = 0;
  const unpacked = await unpackArchives(inputFiles.map(toByteSource), skipped, (fraction) => {
    unpackFraction = fraction / 3;
    totalProgress(unpackFraction);
  });
  const fileNotes: { file: string; notes: string[] }[] = [];
  const files = linkFiles(unpacked, consumedNames, { encoding: options.encoding, skipped, fileNotes });
  const findPath = createPathFinder(files.map(({ name }) => name));
  const sharedContext = {
    options,
    memoryBudget: new MemoryBudget(),
    isMultiFileImport: files.length > 1,
    isImportedFileName: (text: string) => findPath(text) !== undefined,
  };
  const progress = scaleProgress(totalProgress, unpackFraction, 1);
  const totalBytes = files.reduce((count, { size }) => count + size, 0) || 1;
  let readBytes = 0;
  let poolSize = checkPoolSize([]);
  const fileContents: (FileContents & NamedDataset)[] = [];

  const isOnlyFile = files.filter((file) => !isUcrKeyFile(file)).length === 1;

  // Headers go first and keys last, so that the files which belong to another are not read by themselves.
  const getReadOrder = (file: ByteSource) => (isWfdbHeader(file) ? 0 : isUcrKeyFile(file) ? 2 : 1);
  for (const file of files.toSorted((a, b) => getReadOrder(a) - getReadOrder(b))) {
    const fileProgress = scaleProgress(progress, readBytes / totalBytes, (readBytes + file.size) / totalBytes);
    readBytes += file.size;
    if (consumedNames.has(file.name)) continue;
    const preview: Preview = {};
    const contents = await catchInputError(() =>
      readFile(file, { ...sharedContext, progress: fileProgress, preview }, isOnlyFile),
    );
    fileProgress(1);
    if (contents instanceof InputError) {
      skipped.push({ file: file.name, reason: contents.message });
      onPreview?.(file.name, preview, contents);
      continue;
    }
    fileContents.push({ ...contents, file: file.name, channelNames: preview.channels });
    if (contents.describesFiles) continue;
    onPreview?.(file.name, preview);
    poolSize = checkPoolSize([contents.series], undefined, poolSize);
  }
  const parts = fileContents.filter(({ describesFiles }) => !describesFiles);
  if (parts.length === 0) throw createNoFileReadError(skipped);
  const notes = mergeFileNotes([...fileContents, ...fileNotes]);
  const pooled = await catchInputError(() => joinFiles(parts, options, notes, skipped));
  if (pooled instanceof InputError) {
    if (pooled instanceof AmbiguousInputError) onPreview?.(parts[0].file, { channels: parts[0].channelNames }, pooled);
    throw pooled;
  }
  const joined = fileContents
    .filter(({ describesFiles }) => describesFiles)
    .reduce((pool, list) => applyFileList(pool, list, notes), pooled);
  const skippedNames = new Set(skipped.map(({ file }) => file));
  const withSubjects = fillSubjects(joined, options, notes, { isRequired: true, examplePath: parts[0].file });
  return {
    ...filterByExtraColumns(withSubjects, options.where),
    files: parts.map(({ file }) => file).filter((file) => !skippedNames.has(file)),
    notes,
    skipped,
  };
}

export function cutPool(uncut: ReadResult, options: ReadOptions, progress: Progress): ReadResult {
  const { classes, notes, ...cut } = segmentRecordings(uncut, options, progress);
  return {
    ...uncut,
    ...cut,
    classes: options.labelColumn === 'none' ? undefined : classes,
    notes: [...uncut.notes, ...notes],
  };
}

/** Reads the files as one pool, and cuts its recordings if the options say how. */
export async function readSeries(
  files: readonly SourceFile[],
  options: ReadOptions = {},
  progress: Progress = ignoreProgress,
): Promise<ReadResult> {
  const readFraction = getSegmentationMode(options) ? 0.6 : 1;
  const uncut = await readUncut(files, options, scaleProgress(progress, 0, readFraction));
  const result = cutPool(uncut, options, scaleProgress(progress, readFraction, 1));
  return { ...result, series: deriveIdOrigins(result.series) };
}
