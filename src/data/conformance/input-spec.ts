import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun, formatRate, formatSpan, formatTruncatedList } from '../../common/text-format.ts';
import { computeQuantile } from '../../numerics/arrays.ts';
import { applyZeroPhaseFilter } from '../../numerics/signal/filters.ts';
import { interpolateGaps } from '../../numerics/signal/resampling.ts';
import { findChannels, mixToMono, selectChannels } from '../series/channels.ts';
import { assertCompatibleSeries } from '../series/features.ts';
import {
  type Channel,
  channelsOf,
  type Features,
  getRateQuantile,
  getSeriesLength,
  type SeriesSet,
} from '../series/series-set.ts';
import { getValues, materializeSeries } from '../series/series-views.ts';
import { convertUnits, getConversionFactor } from '../series/units.ts';

interface NumericRange {
  readonly min: number;
  readonly max: number;
}

/** Properties of a model's training series. New series are converted to match them before inference. */
export interface ModelInputSpec extends Pick<SeriesSet, 'channels' | 'named' | 'kind' | 'features'> {
  readonly samples: NumericRange;
  /** Present if every series had a sampling rate. `rate.min` is the 10th percentile. */
  readonly timing?: { readonly rate: NumericRange & { readonly usual: number }; readonly seconds: NumericRange };
  /** The rate of the slowest training series, which is never refused. Absent from older files. */
  readonly lowestRate?: number;
}

/**
 * A series whose rate exceeds the training rate by this ratio is low-pass filtered before downsampling. One below
 * `MIN_RATE_RATIO` times the training rate lacks too much detail and is rejected.
 */
const LOW_PASS_RATE_RATIO = 1.25;
const MIN_RATE_RATIO = { sound: 0.9, other: 0.25 };
/** Limits on the ratio of a length to the training lengths: `flagged` flags a series, the others reject the file. */
const LENGTH_RATIO_LIMITS = { flagged: 1.5, fixed: 1.1, sound: 20, other: 4 };

const computeRange = (values: ArrayLike<number>): NumericRange => ({
  min: computeQuantile(values, 0),
  max: computeQuantile(values, 1),
});

export function createModelInputSpec(series: SeriesSet): ModelInputSpec {
  const { ids, channels, named, kind, features, facts } = series;
  const lengths = Float64Array.from(ids, (_, item) => getSeriesLength(series, item));
  const [min, median, max] = [0.1, 0.5, 1].map((fraction) => getRateQuantile(series, fraction) as number);
  const computeDurationRange = () =>
    computeRange(lengths.map((length, item) => length / (facts?.rate?.[item] as number)));
  const timing =
    median === undefined ? undefined : { rate: { min, usual: median, max }, seconds: computeDurationRange() };
  return {
    channels,
    named,
    kind,
    features,
    samples: computeRange(lengths),
    timing,
    lowestRate: getRateQuantile(series, 0),
  };
}

function checkUnit({ name, unit }: Channel, expected: Channel): void {
  if (getConversionFactor(unit, expected.unit) === undefined)
    throw new InputError(`The channel "${name}" is in ${unit}, and the model was trained on ${expected.unit}.`);
}

const getChannelNames = ({ named }: Pick<SeriesSet, 'named'>) =>
  named?.every(({ name }) => name) ? named.map(({ name }) => name) : undefined;

/** The index of each of `expectedNames` in `actualNames`, ignoring case. Undefined if any is missing. */
function findNameIndices(expectedNames: readonly string[], actualNames: readonly string[]): number[] | undefined {
  const unmatchedNames: (string | undefined)[] = actualNames.map((name) => name.toLowerCase());
  const indices = expectedNames.map((name) => {
    const index = unmatchedNames.indexOf(name.toLowerCase());
    if (index >= 0) unmatchedNames[index] = undefined;
    return index;
  });
  return indices.includes(-1) ? undefined : indices;
}

function reorderFeatures(table: SeriesSet, features: Features): SeriesSet {
  const actualNames = table.features?.names ?? [];
  const indices = !features.sparse && !table.features?.sparse && findNameIndices(features.names, actualNames);
  if (!indices) return table;
  const tableValues = getValues(table);
  const values = new Float64Array(table.ids.length * indices.length).map(
    (_, index) =>
      tableValues[Math.floor(index / indices.length) * actualNames.length + indices[index % indices.length]],
  );
  return { ...table, features, values, offsets: table.offsets.map((_, item) => item * indices.length) };
}

/**
 * Selects the model's channels or features, in its order and units. If the names differ, `chosen` means that the user
 * has already selected the channels, and `otherwise` lists the fallback channels.
 */
export function selectExpectedChannels(
  expected: ModelInputSpec,
  input: SeriesSet,
  { chosen, otherwise }: { chosen?: boolean; otherwise?: readonly string[] } = {},
): SeriesSet {
  if (expected.features) return reorderFeatures(input, expected.features);
  const [expectedNames, actualNames] = [getChannelNames(expected), getChannelNames(input)];
  const inputChannels = input.named ?? Array(input.channels).fill({ name: '' });
  const indices =
    (expectedNames && actualNames && findNameIndices(expectedNames, actualNames)) ??
    (otherwise && findChannels(inputChannels, otherwise));
  const series = indices ? selectChannels(input, indices) : input;
  if (input.kind === 'sound') return expected.channels === 1 ? mixToMono(series) : series;
  if (expectedNames && actualNames && !indices && !chosen)
    throw new InputError(
      `The model was trained on ${expectedNames.join(', ')}, and this has ${formatTruncatedList(actualNames, actualNames.length, 20)}. If they are the same signals, name them in the model's order (--channels).`,
    );
  const [actualChannels, expectedChannels] = [series.named, expected.named];
  if (!actualChannels || actualChannels.length !== expectedChannels?.length) return series;
  for (const [index, channel] of actualChannels.entries()) checkUnit(channel, expectedChannels[index]);
  return convertUnits(series, expectedChannels, 'The model’s series and the new ones');
}

export function checkRates({ timing, kind, lowestRate = Infinity }: ModelInputSpec, { facts }: SeriesSet): void {
  const minRate = Math.min(lowestRate, (timing?.rate.min ?? 0) * MIN_RATE_RATIO[kind === 'sound' ? kind : 'other']);
  const tooLowRate = facts?.rate?.find((rate) => rate !== undefined && rate < minRate);
  if (timing && tooLowRate !== undefined)
    throw new InputError(
      `It is sampled at ${formatRate(tooLowRate)}, which leaves out much of what the model learned from at ${formatRate(timing.rate.usual)}. If that rate is wrong, give the right one (--rate).`,
    );
}

/** Each series' length ratio (at least 1) to the training range: in seconds if both have rates, else in samples. */
function computeLengthRatios({ samples, timing }: ModelInputSpec, series: SeriesSet): Float64Array {
  return Float64Array.from(series.ids, (_, item) => {
    const rate = timing && series.facts?.rate?.[item];
    const [length, { min, max }] = rate
      ? [getSeriesLength(series, item) / rate, timing.seconds]
      : [getSeriesLength(series, item), samples];
    return Math.max(1, length / max, min / length);
  });
}

export function flagLengthOutliers(expected: ModelInputSpec, series: SeriesSet): Uint8Array {
  return Uint8Array.from(computeLengthRatios(expected, series), (ratio) =>
    Number(!series.features && ratio > LENGTH_RATIO_LIMITS.flagged),
  );
}

/** Series are resampled to the model's length. That corrects a different rate, but distorts a different duration. */
function checkLengths(expected: ModelInputSpec, series: SeriesSet, notes: string[]): void {
  const { samples, timing, kind } = expected;
  const ratio = computeQuantile(computeLengthRatios(expected, series), 0.5);
  if (ratio <= (timing ? LENGTH_RATIO_LIMITS.fixed : 1)) return;
  const rate = timing && getRateQuantile(series);
  const isFixedDuration =
    timing && kind !== 'sound' && timing.seconds.max <= LENGTH_RATIO_LIMITS.fixed * timing.seconds.min;
  const length = computeQuantile(
    Float64Array.from(series.ids, (_, item) => getSeriesLength(series, item)),
    0.5,
  );
  const formatLength = rate ? formatSpan : (count: number) => formatCountWithNoun(count, 'sample');
  const { min, max } = rate ? timing.seconds : samples;
  const difference = `Its series are ${formatLength(length / (rate || 1))} long, and the model's were ${formatLength(min)}${max > min ? ` to ${formatLength(max)}` : ''}.`;
  if (isFixedDuration || ratio > LENGTH_RATIO_LIMITS[kind === 'sound' ? kind : 'other'])
    throw new InputError(
      `${difference} ${timing && !rate ? 'Give their sampling rate (--rate), or cut' : 'Cut'} them to that length (--window).`,
    );
  notes.push(kind === 'sound' ? difference : `${difference} They were stretched to fit.`);
}

/** Throws if `series`, which has the model's channels, is incompatible with `expected`. Appends to `notes`, and reads no sample. */
export function checkModelInput(expected: ModelInputSpec, series: SeriesSet, notes: string[]): void {
  assertCompatibleSeries(expected, series, 'The model’s series and the new ones');
  if (series.features) return;
  checkRates(expected, series);
  if (!series.facts?.recording) checkLengths(expected, series, notes);
  const { timing } = expected;
  const differentRate =
    timing &&
    series.facts?.rate?.find(
      (rate = timing.rate.usual) => rate > 1.01 * timing.rate.max || rate < 0.99 * timing.rate.min,
    );
  if (timing && differentRate !== undefined)
    notes.push(`Converted from ${formatRate(differentRate)} to the model's ${formatRate(timing.rate.usual)}.`);
}

/** Filters the series that would alias when resampled to the model's length. If there is any, the whole set is copied to memory. */
export function lowPassFasterSeries({ timing, kind }: ModelInputSpec, series: SeriesSet): SeriesSet {
  // Spectra of sound are computed at each clip's sampling rate.
  if (!timing || kind === 'sound' || series.features) return series;
  const ratios = series.facts?.rate?.map((rate = 0) => rate / timing.rate.max) ?? [];
  if (!ratios.some((ratio) => ratio > LOW_PASS_RATE_RATIO)) return series;
  const filtered = series.values ? { ...series, values: series.values.slice() } : materializeSeries(series);
  for (const [item, ratio] of ratios.entries())
    for (const values of ratio > LOW_PASS_RATE_RATIO ? channelsOf(filtered, item) : [])
      values.set(applyZeroPhaseFilter(interpolateGaps(values), 'low', 0.6 / ratio));
  return filtered;
}

/** The steps that a file's items go through for a model, for series that are in memory and cut already. */
export function conformToModelInput(expected: ModelInputSpec, series: SeriesSet): SeriesSet {
  const selected = selectExpectedChannels(expected, series);
  checkModelInput(expected, selected, []);
  return lowPassFasterSeries(expected, selected);
}
