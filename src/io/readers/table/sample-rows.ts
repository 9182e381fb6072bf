import { InputError } from '../../../common/errors.ts';
import type { Progress } from '../../../common/parallel.ts';
import { LineTally, quoteExcerpt } from '../../messages.ts';
import { forEachRow } from '../../table/body.ts';
import { readClassCell, readNumberCell, readTextCell } from '../../table/cell-values.ts';
import { type Column, formatColumnReference } from '../../table/column.ts';
import type { TablePlan } from '../../table/plan.ts';
import { type Timeline, TimeReader } from '../../table/time-column.ts';
import type { Rows } from '../../text/rows.ts';
import { ColumnEncoder, type EncodedColumn } from './encoded-column.ts';
import { type ValueColumns, ValueColumnsBuilder } from './value-columns.ts';

/** The columns that say which series a table's row belongs to, and when. */
export interface RowKeys {
  readonly count: number;
  readonly timeline?: Timeline;
  readonly id?: EncodedColumn;
  readonly label?: EncodedColumn;
  readonly channel?: EncodedColumn;
  readonly extras: EncodedColumn[];
}

/** A table with one sample a row, column by column, before it is sorted into series. */
export interface SampleRows extends RowKeys {
  readonly values: ValueColumns;
  readonly notes: string[];
}

function readIdCell(row: Rows, column: Column): string {
  const id = readTextCell(row, column);
  if (id === '') throw new InputError(`The id on line ${row.line} is blank, in ${formatColumnReference(column)}.`);
  return id;
}

/** Is given the rows of a large table's first block, and the row count that their size suggests for the whole. */
type FirstBlockListener = (getRowKeys: () => RowKeys, estimatedRowCount: number) => void;

export function readSampleRows(plan: TablePlan, progress: Progress, onFirstBlock: FirstBlockListener): SampleRows {
  const { roles, columns, valueColumns } = plan;
  const values = new ValueColumnsBuilder(plan.sheet, valueColumns.length);
  const { block, blockLength, maxRowCount } = values;
  const columnIndices = Int32Array.from(valueColumns, ({ index }) => index);
  const timeReader = roles.time.length ? new TimeReader(plan, maxRowCount) : undefined;
  const id = roles.id && new ColumnEncoder(roles.id, maxRowCount, readIdCell);
  const channel = roles.channel && new ColumnEncoder(roles.channel, maxRowCount, readTextCell);
  const readClass = (row: Rows, column: Column) => readClassCell(row, column, plan);
  const label = roles.label && new ColumnEncoder(roles.label, maxRowCount, readClass, true);
  const extras = columns
    .filter((column) => roles.extras.has(column))
    .map((column) => new ColumnEncoder(column, maxRowCount, readTextCell));
  const encoders = [id, channel, ...extras, label].filter((encoder) => encoder !== undefined);
  const [emptyLines, blankLines, gapLines] = [new LineTally(), new LineTally(), new LineTally()];
  let count = 0;
  const getRowKeys = () => ({ count, timeline: timeReader?.createTimeline(count), id, label, channel, extras });
  const isBlank = (offset: number) =>
    Number.isNaN(block[offset]) && columnIndices.every((_, index) => Number.isNaN(block[index * blockLength + offset]));

  // A spreadsheet saves an empty cell of a single column as a blank line. Double spacing is only formatting.
  const { data } = plan.head;
  const isBlankLineGap = columns.length === 1 && data.some(({ line }, index) => line === data[index - 1]?.line + 1);

  // Without a time column, a sample's position is its time, so an empty row must keep its position.
  const visitEmptyRow = (line: number, isBlankLine: boolean) => {
    if (timeReader || id || channel) return;
    if (isBlankLine && !isBlankLineGap) return void (count > 0 && blankLines.addLine(line));
    const offset = values.reserveRow(count);
    for (let index = 0; index < columnIndices.length; index++) block[index * blockLength + offset] = Number.NaN;
    for (const encoder of encoders) encoder.repeatLastCell(count);
    if (!plan.sheet.isTyped) gapLines.addLine(line);
    count++;
  };
  const visitRow = (row: Rows) => {
    if (row.width > columns.length) {
      throw new InputError(
        `On line ${row.line} there are ${row.width} cells, where the lines above have ${columns.length}: ${quoteExcerpt(row.cell(row.width - 1))} has no column.`,
      );
    }
    if (count === blockLength) onFirstBlock(getRowKeys, count / row.share);
    const offset = values.reserveRow(count);
    for (let index = 0; index < columnIndices.length; index++)
      block[index * blockLength + offset] = readNumberCell(row, columnIndices[index], plan);
    if (timeReader) {
      // Such as a closing remark.
      if (isBlank(offset) && !timeReader.hasTime(row)) return void emptyLines.addLine(row.line);
      if (!timeReader.readTime(row, count))
        throw new InputError(
          `On line ${row.line}, ${formatColumnReference(roles.time[0])} has no time. Fill it in, or delete the line.`,
        );
    }
    for (const encoder of encoders) encoder.encodeCell(row, count);
    count++;
  };
  const notes = forEachRow(plan, progress, visitRow, visitEmptyRow);
  if (count === 0) throw new InputError(`There are only gaps on ${emptyLines.formatLines()}, and no values.`);
  if (emptyLines.count > 0) notes.push(`Left out ${emptyLines.formatLines()}, where there is no time and no value.`);
  if (gapLines.count > 0) notes.push(`Read ${gapLines.formatLines()}, where every cell is empty, as missing samples.`);
  if (blankLines.count > 0)
    notes.push(
      `Passed over ${blankLines.formatLines()}, where there is no sample. If one is missing there, write NaN.`,
    );
  return { ...getRowKeys(), values: values.finish(count), notes };
}
