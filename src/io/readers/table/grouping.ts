import { InputError } from '../../../common/errors.ts';
import { formatCountWithNoun, formatTruncatedList } from '../../../common/text-format.ts';
import { checkLimit } from '../../limits.ts';
import type { ReadOptions } from '../../read-options.ts';
import { formatColumnReference } from '../../table/column.ts';
import { NumberColumn } from '../../table/number-column.ts';
import { RowList } from '../../table/row-list.ts';
import type { Timeline } from '../../table/time-column.ts';
import { type Ordering, orderByTime, unwrapTimes } from '../../table/time-order.ts';
import { isChannelHeader, isIdHeader } from '../../text/column-names.ts';
import { type EncodedColumn, forEachCodeRun } from './encoded-column.ts';
import type { RowKeys } from './sample-rows.ts';

/** Which rows make which series. */
export interface Grouping {
  /** The columns whose cells, together, are a series' id. */
  readonly keys: EncodedColumn[];
  readonly channel?: EncodedColumn;
  /** Each series' rows, in time order. With a channel column, each channel of a series is a group. */
  readonly groups: RowList[];
  /** The table's times, unwrapped within each group. */
  readonly timeline?: Timeline;
  readonly notes: string[];
}

/** The rows of each distinct cell, in the order of their first rows. */
function groupRowsByCode(key: EncodedColumn, rows: RowList): RowList[] {
  const extentByCode = new Map<number, { start: number; end: number; size: number }>();
  forEachCodeRun(key, rows, (code, start, end) => {
    const extent = extentByCode.get(code);
    if (!extent) return checkLimit('series', extentByCode.set(code, { start, end, size: end - start }).size);
    extent.end = end;
    extent.size += end - start;
  });
  const scatteredByCode = new Map<number, { indices: NumberColumn; length: number }>();
  const groups = Array.from(extentByCode, ([code, { start, end, size }]) => {
    if (end - start === size) return rows.slice(start, end);
    const indices = new NumberColumn(size);
    scatteredByCode.set(code, { indices, length: 0 });
    return new RowList(size, indices);
  });
  if (scatteredByCode.size > 0)
    forEachCodeRun(key, rows, (code, start, end) => {
      const group = scatteredByCode.get(code);
      for (let index = start; group && index < end; index++) group.indices.set(group.length++, rows.get(index));
    });
  return groups;
}

const MAX_STACKED_TABLE_COUNT = 3;

const ORDER_CHANGE_NOTES = {
  reversed: 'The rows were newest first, and were put in time order.',
  sorted: 'The rows were put in time order.',
  'clock change': 'The clock goes back an hour, as at the end of summer time. The rows were kept in the file’s order.',
};

/**
 * Concatenated tables reuse their ids. With no time column to join them by, each block is a separate series.
 * Returns ids that tell the blocks apart, or undefined if the table is not of that kind.
 */
function splitReusedIds(id: EncodedColumn, count: number): EncodedColumn | undefined {
  let runCount = 0;
  forEachCodeRun(id, new RowList(count), () => runCount++);
  if (runCount === id.codeCount || runCount > Math.min(MAX_STACKED_TABLE_COUNT * id.codeCount, count / 3))
    return undefined;
  checkLimit('series', runCount);
  const names = [...id.names];
  const codes = new NumberColumn(count);
  const occurrenceCounts = new Int32Array(id.codeCount);
  forEachCodeRun(id, new RowList(count), (code, start, end) => {
    const occurrence = ++occurrenceCounts[code];
    const newCode = occurrence > 1 ? names.push(`${names[code]} (${occurrence})`) - 1 : code;
    for (let row = start; row < end; row++) codes.set(row, newCode);
  });
  return { column: id.column, codes, names, codeCount: names.length };
}

function groupAndSortRows({ count, timeline: fileTimeline }: RowKeys, keys: EncodedColumn[]) {
  const groups = keys.reduce((parts, key) => parts.flatMap((rows) => groupRowsByCode(key, rows)), [new RowList(count)]);
  // Each way of grouping unwraps the clock anew.
  const timeline = fileTimeline?.period
    ? { ...fileTimeline, times: unwrapTimes(fileTimeline.times, groups, fileTimeline.period) }
    : fileTimeline;
  const orderings = groups.map((rows): Ordering => (timeline ? orderByTime(timeline, rows) : { rows, repeats: 0 }));
  return {
    keys,
    groups: orderings.map(({ rows }) => rows),
    timeline,
    orderings,
    repeats: orderings.reduce(
      (total, { repeats, restart }, index) => total + (restart ? groups[index].length : repeats),
      0,
    ),
  };
}

/** Repeated times mean that there are more series than ids. Other text columns may then distinguish them. */
export function groupRows(table: RowKeys, options: ReadOptions): Grouping {
  const { count, extras, timeline } = table;
  const splitId = table.id && !timeline && !table.channel ? splitReusedIds(table.id, count) : undefined;
  const id = splitId ?? table.id;
  const notes: string[] = [];
  // A database numbers its rows in a column named `id`.
  const isRowNumberId = id && timeline && count > 1 && id.codeCount === count && options.idColumn === undefined;
  if (isRowNumberId)
    notes.push(`Left out ${formatColumnReference(id.column)}: it differs on every row, so it names no series.`);
  if (splitId)
    notes.push(
      `Some ids in ${formatColumnReference(splitId.column)} come again further down. There is no time to join them by, so each block is a series, as in "7 (2)".`,
    );
  const initialKeys = [isRowNumberId ? undefined : id, table.channel].filter((key) => key !== undefined);
  let best = groupAndSortRows(table, initialKeys);
  if (options.layout !== 'recording' && options.layout !== 'columns') {
    for (const key of [...extras, ...(table.label ? [table.label] : [])]) {
      if (best.repeats === 0 || key.codeCount === 1 || key.codeCount > count / 2) continue;
      if (options.idColumn !== undefined && !isChannelHeader(key.column.name)) continue;
      const finer = groupAndSortRows(table, [...best.keys, key]);
      if (
        finer.repeats < best.repeats &&
        (finer.repeats === 0 || best.repeats > count / 4) &&
        finer.groups.length <= count / 2
      )
        best = finer;
    }
  }
  const { groups, orderings, repeats } = best;
  if (orderings.some(({ restart }) => restart)) {
    throw new InputError(
      'The time starts again and repeats itself, so the table seems to hold several series. Choose the column that ' +
        'tells them apart (--id-column), or keep the rows as they are (--layout recording --time-column none).',
    );
  }
  for (const change of new Set(orderings.map((ordering) => ordering.change)))
    if (change) notes.push(ORDER_CHANGE_NOTES[change]);
  if (repeats > 0) {
    notes.push(
      `${formatCountWithNoun(repeats, 'row has', 'rows have')} the time of the row before, and all were kept. If the table holds several series, choose their column (--id-column).`,
    );
  }
  const channel = table.channel ?? best.keys.find((key) => key !== id && isChannelHeader(key.column.name));
  const keys = best.keys.filter((key) => key !== channel);
  if (keys.some((key) => key !== id || (options.idColumn === undefined && !isIdHeader(key.column.name))))
    notes.push(`The ids come from ${formatTruncatedList(keys.map((key) => formatColumnReference(key.column)))}.`);
  if (channel && !table.channel) notes.push(`The channels are named in ${formatColumnReference(channel.column)}.`);
  return { keys, channel, groups, timeline: best.timeline, notes };
}
