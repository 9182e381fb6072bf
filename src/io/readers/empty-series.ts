import { InputError } from '../../common/errors.ts';
import { formatTruncatedList } from '../../common/text-format.ts';
import { channelsOf, subsetDataset } from '../../data/series/series-set.ts';
import { findIndices } from '../../numerics/arrays.ts';
import type { FileContents } from '../format.ts';
import { quoteExcerpt } from '../messages.ts';

/** Removes the series that have no value, with a note. Call it after ids and classes are assigned, so that none shifts. */
export function dropEmptySeries(contents: FileContents): FileContents {
  const { series } = contents;
  const isEmpty = series.ids.map((_, item) => channelsOf(series, item).every((values) => values.every(Number.isNaN)));
  const emptyIds = series.ids.filter((_, item) => isEmpty[item]);
  if (emptyIds.length === 0) return contents;
  if (emptyIds.length === series.ids.length) throw new InputError('There are only gaps, and no values.');
  const keptItems = findIndices(series.ids.length, (item) => !isEmpty[item]);
  return {
    ...subsetDataset(contents, keptItems),
    notes: [
      ...contents.notes,
      `Left out series ${formatTruncatedList(emptyIds.map(quoteExcerpt))}, where there are no values.`,
    ],
  };
}
