import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun } from '../../common/text-format.ts';
import { countValues, type Features, getChannel, type SeriesSet } from './series-set.ts';

/** Pads every row to the width of `features`: with zeros if the table is sparse, otherwise with NaN. */
export function toFeatureTable(series: SeriesSet, features: Features): SeriesSet {
  const width = features.names.length;
  if (countValues(series) === series.ids.length * width) return { ...series, features };
  const values = new Float64Array(series.ids.length * width).fill(features.sparse ? 0 : Number.NaN);
  for (let item = 0; item < series.ids.length; item++) values.set(getChannel(series, item, 0), item * width);
  return { ...series, features, values, offsets: series.offsets.map((_, item) => item * width) };
}

type SeriesShape = Pick<SeriesSet, 'features' | 'kind' | 'channels'>;

/** Throws unless `second` can be appended to `first`. Sparse tables may differ in width. */
export function assertCompatibleSeries(first: SeriesShape, second: SeriesShape, names: string): void {
  const [a, b] = [first.features, second.features];
  if (!a !== !b) throw new InputError(`${names} cannot go together: one holds series and the other a feature table.`);
  if (first.kind !== second.kind)
    throw new InputError(
      `${names} cannot go together: one holds ${first.kind ?? 'plain series'} and the other ${second.kind ?? 'plain series'}.`,
    );
  if (first.channels !== second.channels)
    throw new InputError(
      `${names} cannot go together: they have ${formatCountWithNoun(first.channels, 'channel')} and ${second.channels}. Choose the same ones (--channels).`,
    );
  if (!a || !b) return;
  const length =
    a.sparse && b.sparse ? Math.min(a.names.length, b.names.length) : Math.max(a.names.length, b.names.length);
  const mismatchIndex = [...Array(length).keys()].find((column) => a.names[column] !== b.names[column]);
  if (mismatchIndex !== undefined)
    throw new InputError(
      `${names} cannot go together: feature ${mismatchIndex + 1} is "${a.names[mismatchIndex] ?? 'absent'}" in one and "${b.names[mismatchIndex] ?? 'absent'}" in the other.`,
    );
}
