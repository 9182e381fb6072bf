import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun, formatRate } from '../../common/text-format.ts';
import { checkModelInput, checkRates, selectExpectedChannels } from '../../data/conformance/input-spec.ts';
import { assertCompatibleSeries } from '../../data/series/features.ts';
import { getRateQuantile } from '../../data/series/series-set.ts';
import type { FileContents, Preview } from '../../io/format.ts';
import { readFile } from '../../io/import/read-file.ts';
import { catchInputError } from '../../io/messages.ts';
import type { ReadOptions, StoredReadOptions } from '../../io/read-options.ts';
import type { ByteSource } from '../../io/source.ts';
import { serializeOptions } from '../../io/stored-options/probe.ts';
import { isSameRate } from '../../io/stored-options/rate.ts';
import { computeFileHash, toReadOptions } from '../../io/stored-options/schema.ts';
import { getSegmentationMode } from '../../methods/segmentation/options.ts';
import { segmentRecordings } from '../../methods/segmentation/segment-recordings.ts';
import { type FitContext, type FitTarget, type FittedFile, fitFile, resolveCut, type UnfitFile } from './fit-file.ts';
import type { TrainedModel } from './trained-model.ts';
import { containsTrainingSeries } from './training-series.ts';

/** One file's items with the model's channels, units and cut, or why there are none. */
export type FileForModel = FittedFile | UnfitFile;

/** A length mismatch of up to this many values means that a class or id column was read as a sample, or the reverse. */
const MAX_MISREAD_COLUMN_COUNT = 3;

function checkColumns(surplusCount: number, labelColumn: string | undefined): void {
  // Trailing gaps make a row a little short too.
  const isMisread = surplusCount > 0 || (surplusCount < 0 && labelColumn !== undefined);
  if (isMisread && Math.abs(surplusCount) <= MAX_MISREAD_COLUMN_COUNT && labelColumn !== 'none')
    throw new InputError(
      `The new series have ${formatCountWithNoun(Math.abs(surplusCount), 'value')} ${surplusCount > 0 ? 'more' : 'fewer'} than the model’s. Say which columns are a class or an id, or that the class column is none (--label-column, --id-column).`,
    );
}

function createModelTarget(
  { expects, reading }: TrainedModel,
  explicitOptions: ReadOptions,
  isSameCommand: boolean,
): FitTarget {
  const stored: StoredReadOptions = reading.options;
  function convert(contents: FileContents, options: ReadOptions, surplusCount: number): FileContents {
    const isCurrent = (key: keyof ReadOptions) => key in explicitOptions || isSameCommand;
    // A stored number says nothing of what another file holds at that position.
    const chosen = Boolean(options.channels?.every((choice) => isCurrent('channels') || !/^\d+$/.test(choice)));
    const uncut = selectExpectedChannels(expects, contents.series, { chosen });
    checkRates(expects, uncut);
    if (getSegmentationMode(stored) && expects.timing && getRateQuantile(uncut) === undefined)
      throw new InputError(
        `It does not give its sampling rate, and the model was trained at ${formatRate(expects.timing.rate.usual)}. Say what it is (--rate).`,
      );
    const cutOptions = { ...resolveCut({ expects, stored }, uncut), ...explicitOptions };
    const cut = segmentRecordings({ series: uncut, classes: contents.classes }, cutOptions);
    const { labelColumn } = options;
    checkColumns(surplusCount, labelColumn === 'none' && !isCurrent('labelColumn') ? undefined : labelColumn);
    const notes = [...contents.notes, ...cut.notes];
    checkModelInput(expects, cut.series, notes);
    return { series: cut.series, classes: cut.classes, notes };
  }
  return { expects, stored, isMultiFile: reading.several, isSameCommand, convert };
}

/** Reads and cuts a file exactly as the training files were. Undefined where that fails. */
async function readVerbatim(
  { expects, reading }: TrainedModel,
  file: ByteSource,
  options: ReadOptions,
  { describe, isImportedFileName, progress }: FitContext,
): Promise<FittedFile | undefined> {
  const preview: Preview = {};
  const result = await catchInputError(async () => {
    const raw = await readFile(file, {
      isImportedFileName,
      progress,
      options,
      isMultiFileImport: reading.several,
      preview,
    });
    const contents = raw.describesFiles ? undefined : describe(raw);
    if (!contents) return undefined;
    const uncut = selectExpectedChannels(expects, contents.series, { chosen: true });
    const { series, classes, notes } = segmentRecordings({ series: uncut, classes: contents.classes }, options);
    assertCompatibleSeries(expects, series, file.name);
    return { file: file.name, series, classes, notes: [...contents.notes, ...notes], options, preview };
  });
  return result instanceof InputError ? undefined : result;
}

/** Whether reading with `options` would repeat what gave `fitted`. A date order or channel names change no sample. */
function isSameReading(fitted: FittedFile, options: ReadOptions): boolean {
  const ignored = { rate: undefined, channels: undefined, dateOrder: undefined, where: undefined };
  const cutOptions = { window: undefined, step: undefined, threshold: undefined };
  const serializeRelevantOptions = (entry: ReadOptions) => serializeOptions({ ...entry, ...ignored, ...cutOptions });
  const hasSameRate = options.rate === undefined || isSameRate(options.rate, getRateQuantile(fitted.series));
  return hasSameRate && serializeRelevantOptions(fitted.options) === serializeRelevantOptions(options);
}

/**
 * Fits a file to the model. A training file is read as it was for training, even where that overrules what it states.
 * It is recognised by its hash, or by its series where the model has no hashes. `isSameCommand` says that the training
 * options were given for this file too.
 */
export async function fitToModel(
  model: TrainedModel,
  file: ByteSource,
  explicitOptions: ReadOptions,
  context: FitContext,
  isSameCommand = false,
): Promise<FileForModel | undefined> {
  const stored: StoredReadOptions = model.reading.options;
  const { fileHashes, additions = [] } = stored;
  const hash = (fileHashes ?? additions.length) ? await catchInputError(() => computeFileHash(file)) : undefined;
  const listsFile = (options: StoredReadOptions) => typeof hash === 'string' && options.fileHashes?.includes(hash);
  const addition = additions.find(listsFile);
  if (addition) {
    const options = { ...toReadOptions(addition), ...explicitOptions };
    const target = createModelTarget(model, options, isSameCommand);
    return fitFile({ ...target, stored: { ...stored, additions: [] } }, file, options, context);
  }
  const options = { ...toReadOptions(stored), where: undefined, ...explicitOptions };
  const isTrainingFile = listsFile(stored) && Object.keys(explicitOptions).every((key) => key === 'where');
  const trainingResult = isTrainingFile && (await readVerbatim(model, file, options, context));
  if (trainingResult) return trainingResult;

  const result = await fitFile(
    createModelTarget(model, explicitOptions, isSameCommand),
    file,
    explicitOptions,
    context,
  );
  const fitted = result && 'series' in result ? result : undefined;
  if (!result || fileHashes || (fitted && isSameReading(fitted, options))) return result;
  const verbatim = await readVerbatim(model, file, options, context);
  if (!verbatim || !(await containsTrainingSeries(model, verbatim.series))) return result;
  // The training series may also come in a file of another form, which states how it is read.
  const isWholePool = ({ series }: FittedFile) => series.ids.length === model.series;
  if (!fitted || (isWholePool(verbatim) && !isWholePool(fitted))) return verbatim;
  return (await containsTrainingSeries(model, fitted.series)) ? fitted : verbatim;
}
