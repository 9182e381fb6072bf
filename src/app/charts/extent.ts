import { useMemo } from 'react';
import type { ByteRequests } from '../../data/samples/byte-store.ts';
import { getSeriesLength, requestSeriesRange, type SeriesSet } from '../../data/series/series-set.ts';
import { computeQuantile } from '../../numerics/arrays.ts';
import { getEvenlySpacedRows } from '../../numerics/points.ts';
import { useSampleQuery } from './loading/sample-loader.ts';
import { MAX_THUMBNAIL_LANE_COUNT } from './plotted-channels.ts';

export type Extent = readonly [low: number, high: number];

export const EMPTY_EXTENT: Extent = [Infinity, -Infinity];

/** Expands the extent to include `values`. NaN values are ignored. */
export function computeExtent(values: ArrayLike<number>, [low, high]: Extent = EMPTY_EXTENT): Extent {
  for (let index = 0; index < values.length; index++) {
    if (values[index] < low) low = values[index];
    if (values[index] > high) high = values[index];
  }
  return [low, high];
}

/** Bounds what is read for the shared extents. Of a longer item, the middle `maxLength` samples are used. */
const EXTENT_SAMPLE = { maxItemCount: 200, maxLength: 2 ** 17, maxValueCount: 2 ** 23 };

/** For each thumbnail lane, the minimum and the maximum of a sample of items, as two arrays. */
function* requestItemExtents(series: SeriesSet): ByteRequests<Float64Array[]> {
  const { maxItemCount, maxLength, maxValueCount } = EXTENT_SAMPLE;
  const count = series.ids.length;
  // All channels count, as interleaved ones are read together.
  const valuesPerItem = Math.min(maxLength, series.offsets[count] / count) * series.channels;
  const items = getEvenlySpacedRows(
    { count },
    Math.min(maxItemCount, Math.max(8, Math.floor(maxValueCount / valuesPerItem))),
  );
  const laneCount = Math.min(series.channels, MAX_THUMBNAIL_LANE_COUNT);
  const bounds = Array.from({ length: 2 * laneCount }, () => new Float64Array(items.length));
  for (const [index, item] of items.entries()) {
    const length = getSeriesLength(series, item);
    const samples = new Float64Array(Math.min(maxLength, length));
    for (let channel = 0; channel < laneCount; channel++) {
      yield* requestSeriesRange(series, item, channel, Math.floor((length - samples.length) / 2), samples);
      [bounds[2 * channel][index], bounds[2 * channel + 1][index]] = computeExtent(samples);
    }
  }
  return bounds;
}

interface SharedExtents {
  /** A y-range for each thumbnail lane that fits most series. It is undefined if the samples cannot be read. */
  readonly extents?: readonly Extent[] | 'loading';
  /** False if the median series spans less than 25% of a lane's range. */
  readonly legible: boolean;
}

/** Reads nothing if `series` is undefined. */
export function useSharedExtents(series: SeriesSet | undefined): SharedExtents {
  const { arrays: bounds, errorMessage } = useSampleQuery(
    series && !series.features ? { series, key: 'extents', request: () => requestItemExtents(series) } : undefined,
  );
  return useMemo(() => {
    if (series?.features) return { extents: [[0, 1]], legible: true };
    if (!bounds) return { extents: series && !errorMessage ? 'loading' : undefined, legible: true };
    let legible = true;
    const extents = Array.from({ length: bounds.length / 2 }, (_, channel): Extent => {
      const [minima, maxima] = bounds.slice(2 * channel);
      const [low, high] = [computeQuantile(minima, 0.05), computeQuantile(maxima, 0.95)];
      const itemRanges = maxima.map((max, index) => max - minima[index]);
      legible &&= computeQuantile(itemRanges, 0.5) >= (high - low) / 4;
      return [low, high];
    });
    return { extents, legible };
  }, [series, bounds, errorMessage]);
}
