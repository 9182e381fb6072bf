import { InputError } from '../../common/errors.ts';
import { MAX_ABSOLUTE_VALUE, type SeriesSet } from './series-set.ts';

type Samples = ArrayLike<number | null>;

function isChannelList(row: Samples | readonly Samples[]): row is readonly Samples[] {
  return typeof row[0] === 'object' && row[0] !== null;
}

/** Each row is one series: its samples, or a list of channels of equal length. NaN and `null` are gaps. */
export function seriesFromRows(rows: readonly (Samples | readonly Samples[])[], ids?: readonly string[]): SeriesSet {
  if (rows.length === 0) throw new InputError('rows has length 0; expected at least 1.');
  if (ids && ids.length !== rows.length)
    throw new InputError(`ids has length ${ids.length}; expected ${rows.length} (rows.length).`);
  const items = rows.map((row) => (isChannelList(row) ? row : [row]));
  const channels = items[0].length;
  const offsets = new Uint32Array(items.length + 1);
  for (let item = 0; item < items.length; item++) offsets[item + 1] = offsets[item] + items[item][0].length;
  const values = new Float64Array(offsets[items.length] * channels);
  let writeIndex = 0;
  items.forEach((item, index) => {
    if (item.length !== channels || item.some((channel) => channel.length !== item[0].length || !channel.length)) {
      throw new InputError(
        `rows[${index}] has channels of lengths [${item.map(({ length }) => length).join(', ')}]; expected ${channels} (as in rows[0]) of one length above 0.`,
      );
    }
    for (const channel of item) {
      for (let sampleIndex = 0; sampleIndex < channel.length; sampleIndex++) {
        const value = channel[sampleIndex] ?? Number.NaN;
        if (typeof value !== 'number' || Math.abs(value) > MAX_ABSOLUTE_VALUE) {
          throw new InputError(
            `rows[${index}] has the value ${value} at sample ${sampleIndex}; expected a number within ±${MAX_ABSOLUTE_VALUE}.`,
          );
        }
        values[writeIndex++] = value;
      }
    }
  });
  return { ids: ids ?? items.map((_, item) => String(item + 1)), channels, offsets, values };
}
