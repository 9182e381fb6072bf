import { InputError } from '../../common/errors.ts';
import type { ModelInputSpec } from '../../data/conformance/input-spec.ts';
import { type Dataset, getLengthRange, getRateQuantile, type SeriesSet } from '../../data/series/series-set.ts';
import type { FileContents, Preview, ReadContext } from '../../io/format.ts';
import type { SkippedFile } from '../../io/import/pool.ts';
import { readFile } from '../../io/import/read-file.ts';
import { AmbiguousInputError, catchInputError } from '../../io/messages.ts';
import type { ReadOptions, StoredReadOptions } from '../../io/read-options.ts';
import type { ByteSource } from '../../io/source.ts';
import { generateCandidates } from '../../io/stored-options/candidates.ts';
import { listEarlierColumns } from '../../io/stored-options/columns.ts';
import { createProbe, type Resolution } from '../../io/stored-options/probe.ts';
import { applyStoredRate, isSameRate } from '../../io/stored-options/rate.ts';
import { getSegmentationMode, type SegmentationOptions } from '../../methods/segmentation/options.ts';

/** The project or the model that new files must fit. */
export interface FitTarget extends Pick<Resolution, 'extraNames' | 'hasClasses' | 'isSameCommand'> {
  readonly expects: ModelInputSpec;
  readonly stored: StoredReadOptions;
  /** Whether the earlier files were read together. A tall table's layout depends on it. */
  readonly isMultiFile: boolean;
  /** Brings a file's contents to the target's form. Throws an `InputError` where they do not fit. */
  convert(contents: FileContents, options: ReadOptions, surplusCount: number): FileContents;
}

export interface FittedFile extends Dataset {
  readonly file: string;
  readonly notes: string[];
  /** The explicit and the inherited options that it was read with. */
  readonly options: ReadOptions;
  readonly preview: Preview;
}

export interface UnfitFile extends SkippedFile {
  /** It holds signals, which do not fit. */
  readonly refused?: boolean;
  readonly error?: InputError;
  readonly preview?: Preview;
}

export interface FitContext extends Pick<ReadContext, 'isImportedFileName' | 'progress'> {
  /** Adds to a file's contents, or returns undefined to leave them out. */
  describe(contents: FileContents): FileContents | undefined;
}

/** Limits the read attempts for a file that no candidate options fit. */
const MAX_CANDIDATE_COUNT = 24;

const OPTION_NAMES = {
  encoding: 'encoding',
  part: 'sheet or variable',
  separator: 'separator',
  decimal: 'decimal mark',
  skipLines: 'lines to skip',
  header: 'header',
  layout: 'layout',
  idColumn: 'id column',
  timeColumn: 'time column',
} as const;

/** The stored options that the file was read without, in words. */
function listDroppedOptions(stored: ReadOptions, used: ReadOptions): string[] {
  return (Object.keys(OPTION_NAMES) as (keyof typeof OPTION_NAMES)[])
    .filter((key) => stored[key] !== undefined && used[key] === undefined)
    .map((key) => OPTION_NAMES[key]);
}

/** Returns the stored cut options. If `uncut` has another rate, lengths become durations, so items last as long. */
export function resolveCut(
  { expects, stored }: Pick<FitTarget, 'expects' | 'stored'>,
  uncut: SeriesSet,
): SegmentationOptions {
  const { cut, window, step, threshold } = stored;
  if (!getSegmentationMode(stored)) return {};
  const { samples, timing, kind } = expects;
  const { min = 0, max = 0 } = timing?.seconds ?? {};
  // If the earlier items' durations differ, lengths stay in samples.
  const isBySamples =
    getRateQuantile(uncut) === undefined ||
    (samples.min === samples.max &&
      (max > 1.1 * min ||
        uncut.facts?.rate?.every((rate = 0) => samples.max / rate >= min && samples.max / rate <= max)));
  const toDuration = (length: SegmentationOptions['window']) =>
    timing && !isBySamples && /^\s*\d+\s*$/.test(String(length))
      ? `${(Number(length) / timing.rate.usual).toFixed(9)}s`
      : length;
  // New recordings seldom come annotated.
  const lacksAnnotations = cut === 'annotations' && !uncut.facts?.marks?.some((marks) => marks?.length);
  const substitute = kind === 'beats' ? 'beats' : window ? 'windows' : cut;
  return { cut: lacksAnnotations ? substitute : cut, window: toDuration(window), step: toDuration(step), threshold };
}

/** How many more values the rows have than the earlier ones, where all of those had one length and no rate explains it. */
function countSurplusValues(
  { expects, stored }: FitTarget,
  series: SeriesSet,
  options: ReadOptions,
  { table }: Preview,
) {
  const { samples, timing } = expects;
  if (samples.min !== samples.max || series.features || getSegmentationMode(stored) || getSegmentationMode(options))
    return 0;
  const isComparable =
    !series.facts?.rate || (table?.layout === 'rows' && isSameRate(getRateQuantile(series), timing?.rate.usual));
  return isComparable ? getLengthRange(series).max - samples.max : 0;
}

/** Gives the extra columns of a table without a header the names that they had in the earlier files. */
function restoreExtraNames(series: SeriesSet, resolution: Resolution, { table }: Preview): SeriesSet {
  if (!table || table.header) return series;
  const names = listEarlierColumns(resolution).flatMap(({ role, name }) => (role === 'extra' && name) || []);
  if (names.length !== series.extras?.length) return series;
  return { ...series, extras: series.extras.map((extra, index) => ({ ...extra, name: names[index] })) };
}

/**
 * Reads a file with `explicitOptions` and the stored options that it does not contradict, using the first candidate
 * that fits `target`. The result depends on the file alone. It is undefined if the file is omitted without an error.
 */
export async function fitFile(
  target: FitTarget,
  file: ByteSource,
  explicitOptions: ReadOptions,
  { describe, isImportedFileName, progress }: FitContext,
): Promise<FittedFile | UnfitFile | undefined> {
  const { expects, extraNames, hasClasses, isSameCommand } = target;
  const stored: StoredReadOptions = Object.fromEntries(
    Object.entries(target.stored).filter(([key]) => !(key in explicitOptions)),
  );
  const channelNames = expects.named?.every(({ name }) => name) ? expects.named.map(({ name }) => name) : undefined;
  const earlier = {
    schema: stored.schema,
    channelNames,
    featureNames: expects.features?.names,
    extraNames,
    hasClasses,
  };
  const toUnfit = (error: InputError, preview: Preview, refused = false): UnfitFile => ({
    file: file.name,
    reason: error.message,
    error,
    preview,
    ...(refused && { refused }),
  });

  async function readCandidate(resolution: Resolution, options: ReadOptions, isMultiFileImport: boolean) {
    const preview: Preview = {};
    const raw = await catchInputError(() =>
      readFile(file, { isImportedFileName, progress, options, isMultiFileImport, preview }),
    );
    if (raw instanceof InputError) return toUnfit(raw, preview);
    if (raw.describesFiles) return undefined;
    const fitted = await catchInputError(() => {
      const contents = describe({ ...raw, series: restoreExtraNames(raw.series, resolution, preview) });
      if (!contents) return undefined;
      const dropped = listDroppedOptions(stored, options);
      const notes = [...contents.notes];
      if (dropped.length > 0)
        notes.push(`It differs from the earlier files, so it was read without their choice of ${dropped.join(', ')}.`);
      const surplusCount = countSurplusValues(target, contents.series, options, preview);
      const series = applyStoredRate(contents.series, stored, notes);
      const converted = target.convert({ ...contents, series, notes }, options, surplusCount);
      return { ...converted, file: file.name, options, preview, surplusCount };
    });
    return fitted instanceof InputError ? toUnfit(fitted, preview, true) : fitted;
  }

  const failures: UnfitFile[] = [];
  for (const isMultiFileImport of [target.isMultiFile, !target.isMultiFile]) {
    const probe = createProbe(file, { isMultiFileImport, isImportedFileName });
    const resolution = { ...earlier, file, probe, stored, isSameCommand };
    const candidates = generateCandidates(resolution, { ...(stored.cut && { cut: stored.cut }), ...explicitOptions });
    let inexact: FittedFile | undefined;
    for (let count = 0; count < MAX_CANDIDATE_COUNT; count++) {
      const next = await catchInputError(() => candidates.next());
      if (next instanceof InputError) return inexact ?? toUnfit(next, await probe(explicitOptions), true);
      if (next.done) break;
      const result = await readCandidate(resolution, next.value, isMultiFileImport);
      if (!result) return undefined;
      if (!('reason' in result)) {
        if (result.surplusCount === 0) return result;
        inexact ??= result;
      } else if (result.refused && result.error instanceof AmbiguousInputError) return inexact ?? result;
      else failures.push(result);
    }
    if (inexact) return inexact;
  }
  return failures.find(({ refused }) => refused) ?? failures[0];
}
