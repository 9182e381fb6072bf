import { type ByteRequests, type ByteStore, runRequests, runRequestsAsync } from '../samples/byte-store.ts';
import { describeFlatSeries, type SampleViews, wrapValues } from '../samples/stored-recording.ts';
import {
  countValues,
  createOffsets,
  type DenseSeriesSet,
  getSeriesLength,
  requestSeriesRange,
  type SeriesSet,
} from './series-set.ts';

/** A range of one series, which may extend past either end. */
export interface SeriesRange {
  readonly item: number;
  readonly start: number;
  readonly end: number;
}

/** Views of series that `store` holds from `byteOffset` on, laid out as `SeriesSet.values`. */
export function viewFlatSeries({ offsets, channels }: SeriesSet, store: ByteStore, byteOffset = 0): SampleViews {
  const recordings = describeFlatSeries(store, offsets, channels, byteOffset);
  return {
    recordings,
    recordingIndices: Int32Array.from(recordings.keys()),
    starts: new Float64Array(recordings.length),
  };
}

/** The set's views. Those of a dense set share the memory of its values. */
export function getViews(series: SeriesSet): SampleViews {
  return series.values ? viewFlatSeries(series, wrapValues(series.values)) : (series.views as SampleViews);
}

const MIN_RECORDING_MEAN_LENGTH = 2 ** 14;

/** Whether the series are sound or long, as opposed to a table of ready-cut series that may stay in memory. */
export function areRecordings({ kind, features, ids, offsets }: SeriesSet): boolean {
  return kind === 'sound' || (!features && offsets[ids.length] >= MIN_RECORDING_MEAN_LENGTH * ids.length);
}

/** The `offsets` and `views` of a set with a series for each range of `recordings`. No sample is read or copied. */
export function viewRanges(
  recordings: SeriesSet,
  ranges: readonly SeriesRange[],
): Pick<SeriesSet, 'offsets' | 'views'> {
  const views = getViews(recordings);
  const [recordingIndices, starts] = [new Int32Array(ranges.length), new Float64Array(ranges.length)];
  for (const [index, { item, start }] of ranges.entries()) {
    recordingIndices[index] = views.recordingIndices[item];
    starts[index] = views.starts[item] + start;
  }
  const offsets = createOffsets(ranges.length, (index) => ranges[index].end - ranges[index].start);
  return { offsets, views: { recordings: views.recordings, recordingIndices, starts } };
}

export function* requestDenseSeries(series: SeriesSet): ByteRequests<DenseSeriesSet> {
  if (series.values) return series as DenseSeriesSet;
  const values = new Float64Array(countValues(series));
  let offset = 0;
  for (let item = 0; item < series.ids.length; item++) {
    const length = getSeriesLength(series, item);
    for (let channel = 0; channel < series.channels; channel++, offset += length)
      yield* requestSeriesRange(series, item, channel, 0, values.subarray(offset, offset + length));
  }
  const { views: _, ...description } = series;
  return { ...description, values };
}

/** Reads every sample of `series` into memory, so take a subset of a large set first. A dense set is returned as it is. */
export function materializeSeries(series: SeriesSet): DenseSeriesSet {
  return runRequests(requestDenseSeries(series));
}

/** `materializeSeries` for the page, which cannot read a `Blob` synchronously. */
export function loadSeriesSamples(series: SeriesSet): Promise<DenseSeriesSet> {
  return runRequestsAsync(requestDenseSeries(series));
}

export function getValues(series: SeriesSet): Float64Array {
  return series.values ?? materializeSeries(series).values;
}
