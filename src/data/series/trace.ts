import type { ByteRequests } from '../samples/byte-store.ts';
import { chooseBucketLength, EMPTY_PYRAMID, requestExtrema } from '../samples/min-max-pyramid.ts';
import { describeFlatSeries, type SampleViews, type StoredRecording, wrapValues } from '../samples/stored-recording.ts';
import { getItemValues, getSeriesLength, requestSeriesRange, type SeriesSet } from './series-set.ts';

/** The indices of the first and last visible sample of a series. They may be fractional, or lie outside the series. */
export type VisibleRange = readonly [from: number, to: number];

/** Interleaved (sample index, value) pairs, to be joined by lines. A value of NaN breaks the line. */
export type Trace = Float64Array;

const denseRecordingCache = new WeakMap<Float64Array, Map<number, StoredRecording>>();

/** The recording that holds a series, and the series' first sample there. `recording` is referentially stable. */
export function locateSeries(series: SeriesSet, item: number): { recording: StoredRecording; offset: number } {
  if (!series.values) {
    const { recordings, recordingIndices, starts } = series.views as SampleViews;
    return { recording: recordings[recordingIndices[item]], offset: starts[item] };
  }
  const recordings = denseRecordingCache.getOrInsertComputed(series.values, () => new Map());
  const describeItem = () =>
    describeFlatSeries(wrapValues(getItemValues(series, item)), [0, getSeriesLength(series, item)], series.channels)[0];
  return { recording: recordings.getOrInsertComputed(item, describeItem), offset: 0 };
}

/**
 * The points that draw `range` of one channel at `pixelCount` pixels: the samples, or the minimum and maximum of buckets
 * no wider than a pixel, so no spike is lost. With the recording's `pyramid`, the amount read is independent of the range.
 */
export function* requestTrace(
  series: SeriesSet,
  item: number,
  channel: number,
  [from, to]: VisibleRange,
  pixelCount: number,
  pyramid = EMPTY_PYRAMID,
): ByteRequests<Trace> {
  const { recording, offset } = locateSeries(series, item);
  const bucketLength = chooseBucketLength((to - from) / pixelCount);
  // Buckets are aligned within the recording, so the line does not flicker during panning.
  const alignToBucket = (sample: number) => Math.floor((offset + sample) / bucketLength) * bucketLength - offset;
  const start = Math.max(0, alignToBucket(from));
  const end = Math.min(getSeriesLength(series, item), alignToBucket(Math.ceil(to)) + bucketLength);
  if (end <= start) return new Float64Array();
  if (bucketLength === 1) {
    const samples = new Float64Array(end - start);
    yield* requestSeriesRange(series, item, channel, start, samples);
    return new Float64Array(2 * samples.length).map((_, index) =>
      index % 2 ? samples[index >> 1] : start + index / 2,
    );
  }
  const extrema = yield* requestExtrema(recording, pyramid, channel, [offset + start, offset + end], bucketLength);
  const trace = new Float64Array(2 * extrema.values.length);
  for (let index = 0; index < extrema.values.length; index++) {
    const isGap = extrema.values[index & ~1] > extrema.values[index | 1];
    trace[2 * index] = Math.max(0, extrema.start - offset + (index >> 1) * bucketLength);
    trace[2 * index + 1] = isGap ? Number.NaN : extrema.values[index];
  }
  return trace;
}
