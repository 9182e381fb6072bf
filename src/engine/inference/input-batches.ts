import { lowPassFasterSeries, type ModelInputSpec } from '../../data/conformance/input-spec.ts';
import { countValues, getSeriesLength, type SeriesSet, subsetSeries } from '../../data/series/series-set.ts';
import { materializeSeries } from '../../data/series/series-views.ts';

/** Bounds the samples and the feature rows that are in memory at once. */
const MAX_BATCH_SIZE = { series: 8192, values: 2 ** 22 };

export interface InputBatch {
  readonly series: SeriesSet;
  /** Its range of items in the whole set. `end` is exclusive. */
  readonly start: number;
  readonly end: number;
}

function findBatchEnd(series: SeriesSet, start: number): number {
  const maxEnd = Math.min(series.ids.length, start + MAX_BATCH_SIZE.series);
  let valueCount = 0;
  for (let item = start; item < maxEnd; item++) {
    valueCount += getSeriesLength(series, item) * series.channels;
    if (valueCount > MAX_BATCH_SIZE.values && item > start) return item;
  }
  return maxEnd;
}

/** Yields `series` in order, as the model must see them. Only a series that is longer than a batch stays a view. */
export function* iterateInputBatches(expected: ModelInputSpec, series: SeriesSet): Generator<InputBatch> {
  const itemCount = series.ids.length;
  for (let start = 0, end = 0; start < itemCount; start = end) {
    end = findBatchEnd(series, start);
    const items = new Int32Array(end - start).map((_, index) => start + index);
    const subset = items.length === itemCount ? series : subsetSeries(series, items);
    const loaded = countValues(subset) > MAX_BATCH_SIZE.values ? subset : materializeSeries(subset);
    yield { series: lowPassFasterSeries(expected, loaded), start, end };
  }
}
