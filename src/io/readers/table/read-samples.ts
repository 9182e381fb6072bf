import { InputError } from '../../../common/errors.ts';
import { formatTruncatedList } from '../../../common/text-format.ts';
import { PACKED_BLOCK_LENGTH } from '../../../data/samples/packed-numbers.ts';
import { createMetadataColumns, type Mark, type SeriesMetadata } from '../../../data/series/metadata.ts';
import type { Channel } from '../../../data/series/series-set.ts';
import type { ReadContext } from '../../format.ts';
import { checkLimit, LIMITS } from '../../limits.ts';
import { quoteExcerpt } from '../../messages.ts';
import { formatColumnReference, getExtraColumnName } from '../../table/column.ts';
import type { TableContents } from '../../table/contents.ts';
import { NumberColumn } from '../../table/number-column.ts';
import type { TablePlan } from '../../table/plan.ts';
import { RowList } from '../../table/row-list.ts';
import type { Timeline } from '../../table/time-column.ts';
import { computeTimeMetadata, SORT_LIMIT_REMEDY } from '../../table/time-order.ts';
import { splitNameAndUnit } from '../../text/column-names.ts';
import { SECONDS_PER_DAY } from '../../text/times.ts';
import { type EncodedColumn, forEachCodeRun, getCellText } from './encoded-column.ts';
import { type Grouping, groupRows } from './grouping.ts';
import { collectItemSamples, type Item } from './item-samples.ts';
import { type RowKeys, readSampleRows, type SampleRows } from './sample-rows.ts';
import { createColumnReader } from './value-columns.ts';

function getColumnChannels({ valueColumns, head }: TablePlan): Channel[] {
  return valueColumns.map(({ name, index }) => ({ unit: head.units?.[index], ...splitNameAndUnit(name) }));
}

const getSeriesId = (keys: EncodedColumn[], row: number, fileName: string) =>
  keys.map((key) => getCellText(key, row)).join('/') || fileName;

/** Small, as a series has a buffer for each channel. */
const PIVOT_BUFFER_LENGTH = PACKED_BLOCK_LENGTH;

/** Aligns channels that have separate rows on the union of their times. */
function pivotChannels(timeline: Timeline | undefined, parts: (RowList | undefined)[]) {
  const getTime = (rows: RowList, index: number) => timeline?.times.get(rows.get(index)) ?? index;
  const cursors = parts.map(() => 0);
  const peekTimes = () =>
    parts.map((rows, part) => (rows && cursors[part] < rows.length ? getTime(rows, cursors[part]) : Infinity));
  const maxLength = parts.reduce((total, rows) => total + (rows?.length ?? 0), 0);
  const indicesByChannel = parts.map(() => new NumberColumn(maxLength, PIVOT_BUFFER_LENGTH));
  const indices = new NumberColumn(maxLength);
  let length = 0;
  for (
    let times = peekTimes(), currentTime = Math.min(...times);
    currentTime < Infinity;
    times = peekTimes(), currentTime = Math.min(...times)
  ) {
    const currentRows = parts.map((channelRows, part) =>
      channelRows && times[part] === currentTime ? channelRows.get(cursors[part]++) : -1,
    );
    for (const [part, row] of currentRows.entries()) indicesByChannel[part].set(length, row);
    indices.set(length++, Math.max(...currentRows));
    checkLimit('values', length * parts.length, SORT_LIMIT_REMEDY);
  }
  const rowsByChannel = indicesByChannel.map((channelIndices) => new RowList(length, channelIndices));
  return { rows: new RowList(length, indices), rowsByChannel };
}

/** The count of `rows`, which are all of the table's, up to the last one where `column` is not a gap. */
function countRowsBeforePadding({ values }: SampleRows, column: number, rows: RowList): number {
  if (rows.isRange) return values.lastValueRows[column] + 1;
  const source = createColumnReader(values)(column);
  let length = rows.length;
  while (length > 0 && Number.isNaN(source[rows.get(length - 1)])) length--;
  return length;
}

function buildItems(fileName: string, plan: TablePlan, table: SampleRows, grouping: Grouping) {
  const { keys, channel, groups, timeline } = grouping;
  const columns = getColumnChannels(plan);
  if (plan.layout === 'columns') {
    const items = columns.flatMap((_, column): Item[] => {
      const length = countRowsBeforePadding(table, column, groups[0]);
      const rows = groups[0].slice(0, length);
      return length
        ? [{ id: plan.valueColumns[column].name || String(column + 1), rows, channels: [{ column, rows }] }]
        : [];
    });
    return { items, named: undefined };
  }
  checkLimit(
    'channels',
    columns.length * (channel?.codeCount ?? 1),
    'If each column is a series, choose that layout (--layout columns).',
  );
  const createChannels = (rows: RowList) => columns.map((_, column) => ({ column, rows }));
  if (!channel)
    return {
      items: groups.map((rows) => ({
        id: getSeriesId(keys, rows.get(0), fileName),
        rows,
        channels: createChannels(rows),
      })),
      named: columns,
    };

  const partsById = new Map<string, RowList[]>();
  for (const rows of groups) {
    const id = getSeriesId(keys, rows.get(0), fileName);
    const parts = partsById.get(id) ?? Array(channel.names.length).fill(undefined);
    parts[channel.codes.get(rows.get(0))] = rows;
    partsById.set(id, parts);
  }
  const items = Array.from(partsById, ([id, parts]) => {
    const { rows, rowsByChannel } = pivotChannels(timeline, parts);
    return { id, rows, channels: rowsByChannel.flatMap(createChannels) };
  });
  const named = channel.names.flatMap((name) =>
    columns.map((column) => ({ ...column, name: columns.length > 1 ? `${name} ${column.name}` : name })),
  );
  return { items, named };
}

const isConstant = ({ codes, codeCount }: EncodedColumn, items: Item[]) =>
  codeCount === 1 ||
  items.every(({ rows }) => {
    const firstCode = codes.get(rows.get(0));
    return rows.every((row) => codes.get(row) === firstCode);
  });

function createMarks(label: EncodedColumn, rows: RowList): Mark[] {
  const marks: Mark[] = [];
  forEachCodeRun(label, rows, (code, start, end) => {
    if (label.names[code]) marks.push({ start, length: end - start, text: label.names[code] });
  });
  return marks;
}

/** Refuses a table that is too large to be sorted in memory as soon as its first rows show that it must be. */
function checkSortLimit(plan: TablePlan, getRowKeys: () => RowKeys, estimatedRowCount: number): void {
  const maxRowCount = LIMITS.values / plan.valueColumns.length;
  if (estimatedRowCount <= maxRowCount) return;
  let grouping: Grouping;
  try {
    grouping = groupRows(getRowKeys(), plan.options);
  } catch (error) {
    // Later rows may resolve it, as they do an ambiguous date.
    if (error instanceof InputError) return;
    throw error;
  }
  if (grouping.channel || grouping.groups.some(({ isRange }) => !isRange))
    checkLimit('values', plan.sheet.maxRowCount(maxRowCount) * plan.valueColumns.length, SORT_LIMIT_REMEDY);
}

/** Reads a table with one sample a row. */
export function readSamples(fileName: string, plan: TablePlan, { progress }: ReadContext): TableContents {
  const table = readSampleRows(plan, progress, (...firstBlock) => checkSortLimit(plan, ...firstBlock));
  const grouping = groupRows(table, plan.options);
  const { items, named } = buildItems(fileName, plan, table, grouping);
  const { label } = table;
  const { timeline } = grouping;
  const notes = [...table.notes, ...grouping.notes];
  const ids = items.map(({ id }) => id);
  if (ids.length === 0) throw new InputError('There are only gaps, and no values.');
  if (plan.layout === 'columns' && ids.length < plan.valueColumns.length)
    notes.push('Left out the columns that hold no value.');
  const seen = new Set<string>();
  const duplicateId = ids.find((id) => seen.size === seen.add(id).size);
  if (duplicateId) throw new InputError(`Two series are named ${quoteExcerpt(duplicateId)}. Give each its own name.`);

  const others = table.extras.filter((encoded) => encoded !== grouping.channel && !grouping.keys.includes(encoded));
  const constantColumns = others.filter((encoded) => isConstant(encoded, items));
  const varying = others
    .filter((encoded) => !constantColumns.includes(encoded))
    .map(({ column }) => formatColumnReference(column));
  if (varying.length > 0)
    notes.push(
      `Left out ${formatTruncatedList(varying)}: it is no signal, and it changes within a series. It can be chosen as the id (--id-column) or the class (--label-column).`,
    );
  const hasAnnotations = label && !isConstant(label, items);
  if (hasAnnotations)
    notes.push(
      `The classes in ${formatColumnReference(label.column)} change within a series, so they were read as annotations.`,
    );

  const isBlank = (_: unknown, column: number) => table.values.lastValueRows[column] < 0;
  const blank = plan.layout === 'columns' ? [] : plan.valueColumns.filter(isBlank);
  if (blank.length > 0)
    notes.push(
      `There are only gaps in ${formatTruncatedList(blank.map(formatColumnReference))}. It can be left out (--ignore-columns).`,
    );
  if (timeline?.period === SECONDS_PER_DAY && plan.roles.time[0].cells.every((cell) => /^\d+:\d\d$/.test(cell)))
    notes.push(
      `Times such as ${quoteExcerpt(plan.roles.time[0].cells[1] ?? '')} were read as hours and minutes. If they are minutes and seconds, give the rate (--rate).`,
    );

  const facts = items.map(
    ({ rows }): SeriesMetadata => ({
      rate: plan.head.rate,
      ...(timeline && computeTimeMetadata(timeline, rows)),
      marks: hasAnnotations ? createMarks(label, rows) : undefined,
    }),
  );
  const getItemCells = (encoded: EncodedColumn) => items.map(({ rows }) => getCellText(encoded, rows.get(0)));
  return {
    series: {
      ids,
      ...collectItemSamples(table.values, items),
      named,
      facts: createMetadataColumns(facts),
      extras: constantColumns.map((encoded) => ({
        name: getExtraColumnName(encoded.column),
        cells: getItemCells(encoded),
      })),
    },
    classes: label && !hasAnnotations ? getItemCells(label).map((name) => name || null) : undefined,
    notes,
    origin:
      plan.layout === 'columns'
        ? { indices: items.map((item) => item.channels[0].column), count: plan.valueColumns.length }
        : undefined,
  };
}
