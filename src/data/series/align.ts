import { allocatePoints, type Points } from '../../numerics/points.ts';
import { resampleInto, type Signal } from '../../numerics/signal/resampling.ts';
import { getChannel, getChannelRange, getLengthRange, getSeriesLength, type SeriesSet } from './series-set.ts';

/** A channel or a chunk of series with more values than this is read by range. */
export const MAX_LOADED_VALUE_COUNT = 2 ** 22;

/** One channel of a series. A long one is read by range even from a dense set, so that both fill gaps alike. */
export function openChannel(series: SeriesSet, item: number, channel: number): Signal {
  const length = getSeriesLength(series, item);
  if (length <= MAX_LOADED_VALUE_COUNT) return getChannel(series, item, channel);
  return { length, readRange: (start, end) => getChannelRange(series, item, channel, start, end) };
}

/** The longest length, unless that is over twice the mean: one very long series must not inflate all the others. */
export function getCommonLength(series: SeriesSet): number {
  const itemCount = series.ids.length;
  return Math.max(1, Math.min(getLengthRange(series).max, Math.ceil((2 * series.offsets[itemCount]) / itemCount)));
}

/** Resamples every series to `length` and fills gaps. Reuses `series.values` if nothing needs to change. */
export function alignSeries(series: SeriesSet, length: number): Points {
  const { channels, values } = series;
  const [count, lengths] = [series.ids.length, getLengthRange(series)];
  const width = length * channels;
  if (values && lengths.min === length && lengths.max === length && !values.includes(Number.NaN))
    return { count, width, channels, values };
  const points = allocatePoints(count, { width, channels });
  for (let item = 0; item < count; item++) {
    for (let channel = 0; channel < channels; channel++) {
      const start = item * width + channel * length;
      resampleInto(points.values.subarray(start, start + length), openChannel(series, item, channel));
    }
  }
  return points;
}
