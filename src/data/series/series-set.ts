import { computeQuantile } from '../../numerics/arrays.ts';
import { type ByteRequests, runRequests } from '../samples/byte-store.ts';
import type { ChannelLayout } from '../samples/channel-layout.ts';
import { requestChannelRange, type SampleViews, subsetViews } from '../samples/stored-recording.ts';
import type { MetadataColumns } from './metadata.ts';

/**
 * Series with the same channels. Item `i` has `offsets[i + 1] - offsets[i]` samples in each channel, and NaN is a gap.
 * A set has either `values` or `views`. `getChannel` reads both.
 */
export interface SeriesSet {
  readonly ids: readonly string[];
  readonly channels: number;
  /** It is a `Float64Array` only where the total is 2³² or more. */
  readonly offsets: Uint32Array | Float64Array;
  /** All samples in memory. Item `i`'s channels follow one another from `offsets[i] * channels`. */
  readonly values?: Float64Array;
  /** Ranges of recordings, which are read on demand. */
  readonly views?: SampleViews;
  /** Present for a feature table: one channel, and a value for each feature in every item. */
  readonly features?: Features;
  /** Signal types that get specialized processing. */
  readonly kind?: 'sound' | 'beats';
  readonly named?: readonly Channel[];
  readonly facts?: MetadataColumns;
  /** The user's further columns, with a cell for each item. */
  readonly extras?: readonly Extra[];
}

export type DenseSeriesSet = SeriesSet & { readonly values: Float64Array };

export interface Channel {
  readonly name: string;
  readonly unit?: string;
  /** Names that the user declared equivalent to this one, as in `--channels "MLII|V5"`. */
  readonly aliases?: readonly string[];
}

export interface Extra {
  readonly name: string;
  readonly cells: readonly string[];
}

export interface Features {
  readonly names: readonly string[];
  /** Features that the file leaves out are zero, so its width says nothing. */
  readonly sparse: boolean;
  /** How bars are scaled, where these rows are drawn as part of a larger table. */
  readonly scales?: readonly { readonly origin: number; readonly factor: number }[];
}

/** Series with the classes that came with them, if any did. `null` stands for an item whose class was left blank. */
export interface Dataset {
  readonly series: SeriesSet;
  readonly classes?: readonly (string | null)[];
  /** What the series were cut from, if they were. */
  readonly recordings?: SeriesSet;
}

export interface SeriesSummary {
  items: number;
  channels: number;
  length: { min: number; max: number };
  /** How many samples are gaps. */
  missing: number;
  /** Whether the items are rows of a feature table. */
  table: boolean;
  /** The range of sampling rates in Hz, if the files give any. */
  rate?: { min: number; max: number };
}

/** Squared distances between larger values would overflow float64. */
export const MAX_ABSOLUTE_VALUE = 1e100;

/** The largest pool. */
export const MAX_POOL_SIZE = { series: 2_000_000, values: 200_000_000 } as const;

export function getSeriesLength(series: Pick<SeriesSet, 'offsets'>, item: number): number {
  return series.offsets[item + 1] - series.offsets[item];
}

export function countValues({ ids, offsets, channels }: Pick<SeriesSet, 'ids' | 'offsets' | 'channels'>): number {
  return offsets[ids.length] * channels;
}

export function createOffsets(itemCount: number, getLength: (item: number) => number): SeriesSet['offsets'] {
  const offsets = new Float64Array(itemCount + 1);
  for (let item = 0; item < itemCount; item++) offsets[item + 1] = offsets[item] + getLength(item);
  return offsets[itemCount] < 2 ** 32 ? new Uint32Array(offsets) : offsets;
}

/** Fills `target` with one channel of a series, from sample `start` on. The range must lie within the series. */
export function* requestSeriesRange(
  series: SeriesSet,
  item: number,
  channel: number,
  start: number,
  target: Float64Array,
): ByteRequests {
  if (series.values) return target.set(getChannelRange(series, item, channel, start, start + target.length));
  const { recordings, recordingIndices, starts } = series.views as SampleViews;
  yield* requestChannelRange(recordings[recordingIndices[item]], channel, starts[item] + start, target);
}

/** Do not write to the result: for a dense set it shares the set's memory. The range must lie within the series. */
export function getChannelRange(series: SeriesSet, item: number, channel: number, start: number, end: number) {
  if (series.values) {
    const offset = series.offsets[item] * series.channels + channel * getSeriesLength(series, item);
    return series.values.subarray(offset + start, offset + end);
  }
  const samples: Float64Array = new Float64Array(end - start);
  runRequests(requestSeriesRange(series, item, channel, start, samples));
  return samples;
}

/** A whole channel, as `getChannelRange` gives it. Read a long recording by range instead. */
export function getChannel(series: SeriesSet, item: number, channel: number): Float64Array {
  return getChannelRange(series, item, channel, 0, getSeriesLength(series, item));
}

/** All channels of one series, one after another. */
export function getItemValues(series: SeriesSet, item: number): Float64Array {
  const { values, offsets, channels } = series;
  if (values) return values.subarray(offsets[item] * channels, offsets[item + 1] * channels);
  const length = getSeriesLength(series, item);
  const samples = new Float64Array(channels * length);
  for (let channel = 0; channel < channels; channel++)
    runRequests(
      requestSeriesRange(series, item, channel, 0, samples.subarray(channel * length, (channel + 1) * length)),
    );
  return samples;
}

const VALUE_BLOCK_LENGTH = 2 ** 18;

/** The values of one series, or of all, in the order of `SeriesSet.values`. Memory is bounded however long they are. */
export function* iterateValueBlocks(series: SeriesSet, onlyItem?: number): Generator<Float64Array> {
  if (series.values) return yield onlyItem === undefined ? series.values : getItemValues(series, onlyItem);
  for (const item of onlyItem === undefined ? series.ids.keys() : [onlyItem]) {
    const length = getSeriesLength(series, item);
    for (let channel = 0; channel < series.channels; channel++)
      for (let start = 0; start < length; start += VALUE_BLOCK_LENGTH)
        yield getChannelRange(series, item, channel, start, Math.min(length, start + VALUE_BLOCK_LENGTH));
  }
}

/** Whether a sample within a recording may be a gap. Integer data types without a gap marker have none. */
export function mayHaveGaps({ views }: SeriesSet): boolean {
  const canEncodeGaps = ({ encoding, gapValue }: ChannelLayout) => encoding[0] === 'f' || gapValue !== undefined;
  return !views || views.recordings.some(({ channels }) => channels.flat().some(canEncodeGaps));
}

function countGaps(series: SeriesSet): number {
  let gapCount = 0;
  if (series.views && !mayHaveGaps(series)) {
    const { recordings, recordingIndices, starts } = series.views;
    for (const [item, start] of starts.entries()) {
      const end = start + getSeriesLength(series, item);
      gapCount +=
        (Math.max(0, -start) + Math.max(0, end - recordings[recordingIndices[item]].length)) * series.channels;
    }
    return gapCount;
  }
  for (const block of iterateValueBlocks(series))
    for (let i = 0; i < block.length; i++) if (Number.isNaN(block[i])) gapCount++;
  return gapCount;
}

export function channelsOf(series: SeriesSet, item: number): Float64Array[] {
  return Array.from({ length: series.channels }, (_, channel) => getChannel(series, item, channel));
}

export function getLengthRange(series: SeriesSet): SeriesSummary['length'] {
  const { ids } = series;
  let min = ids.length ? Infinity : 0;
  let max = 0;
  for (let item = 0; item < ids.length; item++) {
    min = Math.min(min, getSeriesLength(series, item));
    max = Math.max(max, getSeriesLength(series, item));
  }
  return { min, max };
}

/** Returns the `fraction` quantile of the sampling rates, or undefined if any series has no rate. */
export function getRateQuantile({ facts }: SeriesSet, fraction = 0.5): number | undefined {
  const rates = facts?.rate;
  return rates?.every((rate) => rate !== undefined) ? computeQuantile(rates as number[], fraction) : undefined;
}

export function summarize(series: SeriesSet): SeriesSummary {
  const { ids, channels } = series;
  const rates = Float64Array.from(new Set(series.facts?.rate?.filter((rate) => rate !== undefined))).sort();
  const rate = rates.length ? { min: rates[0], max: rates[rates.length - 1] } : undefined;
  return {
    items: ids.length,
    channels,
    length: getLengthRange(series),
    missing: countGaps(series),
    table: series.features !== undefined,
    rate,
  };
}

function subsetSamples(series: SeriesSet, items: Int32Array): Pick<SeriesSet, 'offsets' | 'values' | 'views'> {
  const offsets = createOffsets(items.length, (index) => getSeriesLength(series, items[index]));
  if (!series.values) return { offsets, views: subsetViews(series.views as SampleViews, items) };
  const values = new Float64Array(offsets[items.length] * series.channels);
  for (const [index, item] of items.entries())
    values.set(getItemValues(series, item), offsets[index] * series.channels);
  return { offsets, values };
}

/** Copies the values of a dense set. A set of views stays one. */
export function subsetSeries(series: SeriesSet, items: Int32Array): SeriesSet {
  const selectEntries = <Entry>(list: readonly Entry[]) => Array.from(items, (item) => list[item]);
  const facts = Object.entries(series.facts ?? {}).map(([key, column]) => [key, selectEntries<unknown>(column)]);
  const extras = series.extras?.map(({ name, cells }) => ({ name, cells: selectEntries(cells) }));
  return {
    ...series,
    ...subsetSamples(series, items),
    ids: selectEntries(series.ids),
    facts: Object.fromEntries(facts),
    extras,
  };
}

export function subsetDataset({ series, classes, recordings }: Dataset, items: Int32Array): Dataset {
  if (items.length === series.ids.length) return { series, classes, recordings };
  return {
    series: subsetSeries(series, items),
    classes: classes && Array.from(items, (item) => classes[item]),
    recordings,
  };
}
