import type { ChannelLayout } from '../../../data/samples/channel-layout.ts';
import type { SampleViews } from '../../../data/samples/stored-recording.ts';
import { createOffsets, type SeriesSet } from '../../../data/series/series-set.ts';
import { createIndexRange } from '../../../numerics/arrays.ts';
import { checkLimit, LIMITS } from '../../limits.ts';
import type { RowList } from '../../table/row-list.ts';
import { SORT_LIMIT_REMEDY } from '../../table/time-order.ts';
import { createColumnReader, sliceColumnLayout, type ValueColumns } from './value-columns.ts';

/** One series of the table. */
export interface Item {
  readonly id: string;
  /** A row for each sample, which gives its time and its texts. */
  readonly rows: RowList;
  /** Each channel's value column, and its row for each sample, or -1 where it has none. */
  readonly channels: { column: number; rows: RowList }[];
}

/** Below this mean length, the layouts of the series would take about as much memory as their values. */
const MIN_MEAN_VIEW_LENGTH = 256;

function createViews(layouts: readonly ChannelLayout[], items: readonly Item[]): SampleViews {
  const recordings = items.map(({ rows: { length }, channels }) => ({
    length,
    channels: channels.map(({ column, rows }) => [sliceColumnLayout(layouts[column], rows.get(0), length)]),
  }));
  return { recordings, recordingIndices: createIndexRange(items.length), starts: new Float64Array(items.length) };
}

function copyRows(source: Float64Array, rows: RowList, target: Float64Array, start: number): void {
  if (rows.isRange) target.set(source.subarray(rows.get(0), rows.get(0) + rows.length), start);
  else
    for (let index = 0; index < rows.length; index++) {
      const row = rows.get(index);
      target[start + index] = row < 0 ? Number.NaN : source[row];
    }
}

function gatherValues(values: ValueColumns, items: readonly Item[], valueCount: number): Float64Array {
  let offset = 0;
  const targets = items.flatMap(({ channels }) =>
    channels.map(({ column, rows }) => {
      offset += rows.length;
      return { column, rows, start: offset - rows.length };
    }),
  );
  const { dense, lastValueRows } = values;
  const rowCount = (dense?.length ?? 0) / lastValueRows.length;
  if (dense && targets.every(({ column, rows, start }) => rows.isRange && column * rowCount + rows.get(0) === start))
    return dense.subarray(0, valueCount);
  checkLimit('values', valueCount, SORT_LIMIT_REMEDY);
  const gathered = new Float64Array(valueCount);
  const readColumn = createColumnReader(values);
  for (const [column, columnTargets] of Map.groupBy(targets, ({ column }) => column)) {
    const source = readColumn(column);
    for (const { rows, start } of columnTargets) copyRows(source, rows, gathered, start);
  }
  return gathered;
}

/** Views of the spilled columns where each series is a long range of rows, and otherwise values in memory. */
export function collectItemSamples(
  values: ValueColumns,
  items: readonly Item[],
): Pick<SeriesSet, 'channels' | 'offsets' | 'values' | 'views'> {
  const offsets = createOffsets(items.length, (item) => items[item].rows.length);
  const channels = items[0].channels.length;
  const valueCount = offsets[items.length] * channels;
  const prefersViews = offsets[items.length] >= MIN_MEAN_VIEW_LENGTH * items.length || valueCount > LIMITS.values;
  return values.layouts && prefersViews && items.every(({ rows }) => rows.isRange)
    ? { channels, offsets, views: createViews(values.layouts, items) }
    : { channels, offsets, values: gatherValues(values, items, valueCount) };
}
