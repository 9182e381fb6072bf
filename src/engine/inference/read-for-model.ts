import type { Progress } from '../../common/parallel.ts';
import { getFileColumnName, qualifyIds } from '../../data/series/id-origins.ts';
import type { ReadOptions } from '../../io/read-options.ts';
import type { ByteSource } from '../../io/source.ts';
import type { FittedFile } from './fit-file.ts';
import { fitEachFile } from './fit-files.ts';
import { type FileForModel, fitToModel } from './fit-to-model.ts';
import type { TrainedModel } from './trained-model.ts';

function haveCollidingIds(first: FittedFile, second: FittedFile): boolean {
  const firstIds = new Set(first.series.ids);
  return second.series.ids.some((id) => firstIds.has(id));
}

/** Adds a column with the file's name to a table's rows, and prefixes their ids with it if `isQualified`. */
function addFileProvenance(fitted: FittedFile, isQualified: boolean): FittedFile {
  const { file } = fitted;
  const series = isQualified ? qualifyIds(fitted.series, file) : fitted.series;
  if (series.facts?.recording || series.ids[0] === file) return { ...fitted, series };
  const fileColumn = { name: getFileColumnName(series), cells: series.ids.map(() => file) };
  return { ...fitted, series: { ...series, extras: [fileColumn, ...(series.extras ?? [])] } };
}

/** Each file's items, with the ids that it gives them. See `fitToModel` for `isSameCommand`. */
export function fitFilesToModel(
  model: TrainedModel,
  files: readonly ByteSource[],
  options: ReadOptions,
  progress: Progress,
  isSameCommand = false,
): AsyncGenerator<FileForModel> {
  const explicitOptions: ReadOptions = Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== undefined),
  );
  const { encoding, labelColumn, subjectColumn, subjectPattern }: ReadOptions = model.reading.options;
  return fitEachFile(
    (file, context) => fitToModel(model, file, explicitOptions, context, isSameCommand),
    files,
    { encoding, labelColumn, subjectColumn, subjectPattern, ...explicitOptions },
    progress,
  );
}

/**
 * Reads and cuts one file at a time, so that memory does not grow with their number. Ids are qualified by their file
 * from the first two neighbouring files on whose ids collide, which for row numbers is from the start, as in a pool.
 */
export async function* readForModel(
  model: TrainedModel,
  files: readonly ByteSource[],
  explicitOptions: ReadOptions,
  progress: Progress,
): AsyncGenerator<FileForModel> {
  let pendingFile: FittedFile | undefined;
  let [hasMultipleFiles, isQualified] = [false, false];
  for await (const fitted of fitFilesToModel(model, files, explicitOptions, progress)) {
    if ('reason' in fitted) {
      yield fitted;
      continue;
    }
    if (pendingFile) {
      hasMultipleFiles = true;
      isQualified ||= haveCollidingIds(pendingFile, fitted);
      yield addFileProvenance(pendingFile, isQualified);
    }
    pendingFile = fitted;
  }
  if (pendingFile) yield hasMultipleFiles ? addFileProvenance(pendingFile, isQualified) : pendingFile;
}
