// Converts between a `SeriesSet` and its stored form, apart from the samples.

import type { MetadataColumns } from '../../data/series/metadata.ts';
import { createOffsets, getSeriesLength, type SeriesSet } from '../../data/series/series-set.ts';
import { formatSpanId, getItemSpan } from '../../data/spans/span.ts';
import { createDamagedFileError } from '../../io/container/bundle.ts';
import { checkLimit } from '../../io/limits.ts';
import { decodeColumn, encodeColumn, getColumnLength, type StoredColumn } from './columns.ts';
import type { StoredDescription } from './schema.ts';

export type SeriesDescription = Omit<SeriesSet, 'values' | 'views'>;

export const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

export function mapColumns<From, To>(columns: Readonly<Record<string, From>>, mapColumn: (column: From) => To) {
  return Object.fromEntries(Object.entries(columns).map(([key, column]) => [key, column && mapColumn(column)]));
}

/** Throws unless `column` has `length` values. `name` names the set in the error. */
export function readColumn<Value>(column: StoredColumn, length: number, name: string): readonly Value[] {
  if (getColumnLength(column) === length) return decodeColumn(column);
  throw createDamagedFileError('project', `a column does not have a cell for each of its ${name}`);
}

const getDefaultId = (series: SeriesDescription, item: number) => formatSpanId(getItemSpan(series, item));

export function encodeDescription(series: SeriesSet): StoredDescription {
  const { values: _values, views: _views, offsets: _offsets, ids, facts, extras, ...rest } = series;
  const hasDefaultId = (item: number) =>
    facts?.recording?.[item] !== undefined && ids[item] === getDefaultId(series, item);
  return {
    ...rest,
    ids: encodeColumn(ids.map((id, item) => (hasDefaultId(item) ? null : id))),
    lengths: encodeColumn(ids.map((_, item) => getSeriesLength(series, item))),
    ...(facts && { facts: mapColumns<readonly unknown[], StoredColumn>(facts, encodeColumn) }),
    ...(extras && { extras: extras.map(({ name, cells }) => ({ name, cells: encodeColumn(cells) })) }),
  };
}

export function decodeDescription(stored: StoredDescription, name: string): SeriesDescription {
  const { ids: storedIds, lengths: storedLengths, facts, extras, ...rest } = stored;
  const count = getColumnLength(storedIds);
  checkLimit('series', count);
  checkLimit('channels', rest.channels);
  const read = <Value>(column: StoredColumn) => readColumn<Value>(column, count, name);
  // An empty column says that no series has that fact.
  const readFact = (column: StoredColumn) => (getColumnLength(column) ? read(column) : []);
  const lengths = read<number>(storedLengths);
  if (!lengths.every(isCount)) throw createDamagedFileError('project', `the lengths of its ${name} are not counts`);
  const description = {
    ...rest,
    ids: read<string>(storedIds),
    offsets: createOffsets(count, (item) => lengths[item]),
    ...(facts && { facts: mapColumns(facts, readFact) as MetadataColumns }),
    ...(extras && { extras: extras.map((extra) => ({ name: extra.name, cells: read<string>(extra.cells) })) }),
  };
  const ids = description.ids.map((id, item) => id ?? getDefaultId(description, item));
  const textColumns = [ids, ...(description.extras?.map(({ cells }) => cells) ?? [])];
  if (!textColumns.every((column) => column.every((cell) => typeof cell === 'string')))
    throw createDamagedFileError('project', `an id or a cell of its ${name} is not text`);
  return { ...description, ids };
}

/** Throws unless the parts of a set that was stored with its values agree. */
export function checkDenseSeries({ ids, channels, offsets, values, facts = {}, extras = [] }: SeriesSet, name: string) {
  checkLimit('series', ids.length);
  checkLimit('channels', channels);
  const isOrdered = offsets[0] === 0 && offsets.every((offset, index) => index === 0 || offset >= offsets[index - 1]);
  if (!isOrdered || offsets.length !== ids.length + 1 || values?.length !== offsets[ids.length] * channels)
    throw createDamagedFileError('project', `the lengths of its ${name} do not match their samples`);
  for (const column of [...Object.values(facts).filter((fact) => fact?.length), ...extras.map(({ cells }) => cells)])
    readColumn(column, ids.length, name);
}

/** Validates the ground truth against the number of items. */
export function readAnswerKey(column: StoredColumn | undefined, itemCount: number, summaryItemCount: number) {
  if (!itemCount || summaryItemCount !== itemCount || (column && getColumnLength(column) !== itemCount))
    throw createDamagedFileError('project', 'its parts disagree on how many series there are');
  const answerKey = column && decodeColumn<string | null>(column);
  if (answerKey?.some((name) => name !== null && typeof name !== 'string'))
    throw createDamagedFileError('project', 'answerKey has a class that is not text');
  return answerKey;
}
