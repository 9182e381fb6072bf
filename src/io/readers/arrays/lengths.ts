import { getChannel, getSeriesLength, MAX_POOL_SIZE, type SeriesSet } from '../../../data/series/series-set.ts';

/** Truncates or NaN-pads each series to `lengths`. Undefined if that would drop a value. */
export function resizeToLengths(series: SeriesSet, lengths: ArrayLike<number>): SeriesSet | undefined {
  const { ids, channels } = series;
  if (lengths.length !== ids.length) return undefined;
  const offsets = new Uint32Array(ids.length + 1);
  for (let item = 0; item < ids.length; item++) {
    const end = offsets[item] + lengths[item];
    if (!Number.isInteger(end) || lengths[item] < 1 || end * channels > MAX_POOL_SIZE.values) return undefined;
    offsets[item + 1] = end;
  }
  if (ids.every((_, item) => lengths[item] === getSeriesLength(series, item))) return series;
  const resized = { ...series, offsets, values: new Float64Array(offsets[ids.length] * channels).fill(Number.NaN) };
  for (let item = 0; item < ids.length; item++) {
    for (let channel = 0; channel < channels; channel++) {
      const values = getChannel(series, item, channel);
      if (!values.subarray(lengths[item]).every(Number.isNaN)) return undefined;
      getChannel(resized, item, channel).set(values.subarray(0, lengths[item]));
    }
  }
  return resized;
}
