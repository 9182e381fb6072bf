import type { ByteRequests } from '../../../data/samples/byte-store.ts';
import {
  createOffsets,
  getSeriesLength,
  requestSeriesRange,
  type SeriesSet,
  subsetSeries,
} from '../../../data/series/series-set.ts';
import { requestDenseSeries } from '../../../data/series/series-views.ts';
import { chooseSpectralAnalysis } from '../../../methods/features/spectra.ts';
import { createZeroMatrix, type Matrix } from '../../../numerics/linear/matrix.ts';
import { getEvenlySpacedRows } from '../../../numerics/points.ts';
import { type SpectralAnalysis, Spectrograph } from '../../../numerics/signal/spectrogram.ts';
import { type QueryResult, type SampleQuery, useSampleQuery } from './sample-loader.ts';

const BAND_COUNT = 96;
/** A longer item is read frame by frame, as most of its samples are in no frame. */
const MAX_WHOLE_READ_LENGTH = 2 ** 20;
const ANALYSIS_SAMPLE = { itemCount: 40, length: 2 ** 15 };

const spectrographCache = new WeakMap<Float64Array, Map<number, Spectrograph>>();

/** Where rates differ, the bands depend on the samples. A set of views is represented by the start of a few items. */
function* requestAnalysis(series: SeriesSet): ByteRequests<Float64Array[]> {
  let sample = series;
  if (!series.values) {
    const itemCount = new Set(series.facts?.rate).size > 1 ? ANALYSIS_SAMPLE.itemCount : 1;
    const subset = subsetSeries(series, Int32Array.from(getEvenlySpacedRows({ count: series.ids.length }, itemCount)));
    const getLength = (item: number) => Math.min(ANALYSIS_SAMPLE.length, getSeriesLength(subset, item));
    sample = yield* requestDenseSeries({ ...subset, offsets: createOffsets(subset.ids.length, getLength) });
  }
  const { seconds, edges } = chooseSpectralAnalysis(sample, BAND_COUNT);
  return [Float64Array.of(seconds), edges];
}

/** All items of a set have the same frequency axis, whatever their rates. */
export function useSpectralAnalysis(series: SeriesSet | undefined): QueryResult & { analysis?: SpectralAnalysis } {
  const result = useSampleQuery(series && { series, key: 'analysis', request: () => requestAnalysis(series) });
  return { ...result, analysis: result.arrays && { seconds: result.arrays[0][0], edges: result.arrays[1] } };
}

/** The first channel's power in each band, with a row for each of up to `maxFrameCount` evenly spaced frames. */
export function* requestBandPowers(
  series: SeriesSet,
  item: number,
  analysis: SpectralAnalysis,
  maxFrameCount: number,
): ByteRequests<Matrix> {
  const [length, rate] = [getSeriesLength(series, item), series.facts?.rate?.[item] ?? 1];
  const spectrograph = spectrographCache
    .getOrInsertComputed(analysis.edges, () => new Map())
    .getOrInsertComputed(rate, () => new Spectrograph(analysis, rate));
  if (length <= MAX_WHOLE_READ_LENGTH) {
    const samples = new Float64Array(length);
    yield* requestSeriesRange(series, item, 0, 0, samples);
    return spectrograph.computeSpectrogram(samples, maxFrameCount);
  }
  const frame = new Float64Array(Math.max(4, Math.round(analysis.seconds * rate)));
  const powers = createZeroMatrix(maxFrameCount, analysis.edges.length - 2);
  for (let row = 0; row < maxFrameCount; row++) {
    yield* requestSeriesRange(
      series,
      item,
      0,
      Math.round((row * (length - frame.length)) / (maxFrameCount - 1)),
      frame,
    );
    powers.values.set(spectrograph.computeSpectrogram(frame, 1).values, row * powers.width);
  }
  return powers;
}

/** Its result is the values of `requestBandPowers`. */
export function createSpectrogramQuery(
  series: SeriesSet,
  item: number,
  analysis: SpectralAnalysis,
  size: 'thumbnail' | 'large',
): SampleQuery {
  return {
    series,
    key: `spectrogram ${item} ${size}`,
    *request() {
      return [(yield* requestBandPowers(series, item, analysis, size === 'large' ? 600 : 96)).values];
    },
  };
}
