import { InputError } from '../../common/errors.ts';
import { ignoreProgress, type Progress } from '../../common/parallel.ts';
import type { Dataset } from '../../data/series/series-set.ts';
import { findIndices } from '../../numerics/arrays.ts';
import { quoteExcerpt } from '../messages.ts';
import { getBaseName } from '../source.ts';
import type { ExportedPrediction } from './format.ts';
import { exportFormats } from './index.ts';
import { sanitizeFileName } from './names.ts';
import { filterPrediction, type PredictionFilter } from './prediction-filter.ts';
import { createFileStream, createZipStream } from './streams.ts';

export interface ExportOptions extends PredictionFilter {
  /** The id of one of `exportFormats`. */
  readonly format?: string;
  /** What the files' names start with. */
  readonly name?: string;
}

/** An export that is ready to be written. */
export interface Export {
  /** Of the one file that it is: a zip, if the format gives several. */
  readonly fileName: string;
  readonly paths: readonly string[];
  /** The labels and predictions that it contains. */
  readonly outcome: ExportedPrediction;
  /** How many series have a class in it. */
  readonly count: number;
  /** What the format changes or cannot hold. */
  readonly notes: readonly string[];
  /** The file's bytes, which are made as they are read. */
  stream(): ReadableStream<Uint8Array>;
}

/** Throws an `InputError` if the format cannot hold these series or classes. Only `stream` reads the samples of views. */
export function exportOf(
  { series, classes, recordings }: Dataset,
  prediction: ExportedPrediction,
  options: ExportOptions = {},
  progress: Progress = ignoreProgress,
): Export {
  const { format: id = exportFormats[0].id } = options;
  const format = exportFormats.find((candidate) => candidate.id === id);
  if (!format)
    throw new InputError(
      `There is no format ${quoteExcerpt(id)}. Choose from ${exportFormats.map((candidate) => candidate.id).join(', ')}.`,
    );
  const unsupportedReason = format.obstacle?.(series);
  if (unsupportedReason) throw new InputError(`The format ${id} is ${unsupportedReason}. Choose another (--format).`);
  if (prediction.classOf.length !== series.ids.length)
    throw new InputError(
      `prediction.classOf has length ${prediction.classOf.length}; expected ${series.ids.length} (series.ids.length).`,
    );
  const filtered = filterPrediction(prediction, options);
  const items = findIndices(series.ids.length, (item) => filtered.classOf[item] >= 0);
  if (items.length === 0) throw new InputError('No series has a label or a guess of the kind that was asked for.');

  const name = sanitizeFileName(options.name || 'exemplar');
  const notes: string[] = [];
  let completedFraction = 0;
  const advanceProgress = (fraction: number) => {
    completedFraction += fraction;
    progress(Math.min(1, completedFraction));
  };
  const addNote = (text: string) => void notes.push(text);
  const files = format.files({
    series,
    classes,
    recordings,
    name,
    outcome: filtered,
    items,
    note: addNote,
    advance: advanceProgress,
  });
  const isZip = format.archive !== undefined || files.length > 1;
  const zipName = format.archive ? `${name}.${format.archive}` : `${name} ${id}.zip`;
  return {
    fileName: isZip ? zipName : getBaseName(files[0].path),
    paths: files.map(({ path }) => path),
    outcome: filtered,
    count: items.length,
    notes,
    stream() {
      completedFraction = 0;
      return isZip ? createZipStream(files) : createFileStream(files[0]);
    },
  };
}
