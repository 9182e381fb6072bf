import { InputError } from '../../../common/errors.ts';
import type { Progress } from '../../../common/parallel.ts';
import { GrowableBuffer } from '../../growable-buffer.ts';
import { checkLimit } from '../../limits.ts';
import { formatLineNumbers, quoteExcerpt } from '../../messages.ts';
import { forEachRow, formatRowLocations } from '../../table/body.ts';
import { readClassCell, readNumberCell, readTextCell } from '../../table/cell-values.ts';
import { type Column, formatColumnReference, getExtraColumnName } from '../../table/column.ts';
import type { TableContents } from '../../table/contents.ts';
import type { TablePlan } from '../../table/plan.ts';
import { getColumnRole } from '../../table/roles.ts';
import { isIdHeader } from '../../text/column-names.ts';
import type { Rows } from '../../text/rows.ts';

const SUMMARY_ID = /^(grand )?(totals?|sum|mean|average)$/i;

/** Reads one series from each row. */
export function readRows(plan: TablePlan, progress: Progress): TableContents {
  const { label: labelColumn } = plan.roles;
  let idColumn = plan.roles.id;
  // Concatenated data frames repeat their index, which may show only below the sampled rows.
  const isIdOptional = idColumn?.isIndex && !isIdHeader(idColumn.name) && plan.options.idColumn === undefined;
  const isSkipped = Uint8Array.from(plan.columns, (column) => Number(getColumnRole(column, plan.roles) !== 'value'));
  const extraColumns = plan.columns.filter((column) => plan.roles.extras.has(column));
  const extras = extraColumns.map((column) => ({ name: getExtraColumnName(column), cells: [] as string[] }));
  const columnIds: string[] = [];
  const classes: (string | null)[] = [];
  const offsets = [0];
  const lineById = new Map<string, number>();
  const emptyLines: number[] = [];
  const blankLines: number[] = [];
  const rowIndices: number[] = [];
  const idNotes: string[] = [];
  const buffer = new GrowableBuffer();

  const visitEmptyRow = (line: number, isBlankLine: boolean) => {
    if (!isBlankLine) emptyLines.push(line);
    else if (rowIndices.length > 0) blankLines.push(line);
  };
  const visitRow = (row: Rows) => {
    buffer.reserveCapacity(row.width, row.share);
    const end = readValues(row, plan, isSkipped, buffer.values, buffer.length);
    if (end === buffer.length) return void emptyLines.push(row.line);
    buffer.length = end;
    offsets.push(end);
    rowIndices.push(rowIndices.length + emptyLines.length);
    if (idColumn && isIdOptional && !isNewId(readTextCell(row, idColumn), lineById)) {
      idNotes.push(
        `The index in ${formatColumnReference(idColumn)} is blank or repeated on ${formatRowLocations(plan, [row.line])}, so the ids are the row numbers, from 1.`,
      );
      idColumn = undefined;
    }
    if (idColumn) columnIds.push(readId(row, idColumn, lineById));
    if (labelColumn) classes.push(readClassCell(row, labelColumn, plan) || null);
    for (let index = 0; index < extras.length; index++)
      extras[index].cells.push(readTextCell(row, extraColumns[index]));
    checkLimit('series', rowIndices.length);
  };
  const notes = [...forEachRow(plan, progress, visitRow, visitEmptyRow), ...idNotes];
  const emptyLocations = formatRowLocations(plan, emptyLines);
  if (rowIndices.length === 0) throw new InputError(`There are only gaps on ${emptyLocations}, and no values.`);

  const ids = idColumn ? columnIds : rowIndices.map((rowIndex) => String(rowIndex + 1));
  const lastId = ids[ids.length - 1];
  if (idColumn && plan.options.idColumn === undefined && !isIdHeader(idColumn.name))
    notes.unshift(`The ids come from ${idColumn.isIndex ? 'the index in ' : ''}${formatColumnReference(idColumn)}.`);
  if (emptyLines.length > 0) notes.push(`Left out ${emptyLocations}, where there are no values.`);
  if (!idColumn && blankLines.length > 0)
    notes.push(
      `The ids are the row numbers, from 1. Blank lines are not counted as rows: ${formatLineNumbers(blankLines)}.`,
    );
  if (SUMMARY_ID.test(lastId))
    notes.push(`The last row, ${quoteExcerpt(lastId)}, was read as a series. Delete it if it is not one.`);
  const series = { ids, channels: 1, offsets: Uint32Array.from(offsets), values: buffer.finish(), extras };
  const origin = { indices: rowIndices, count: rowIndices.length + emptyLines.length };
  return { series, classes: labelColumn && classes, notes, origin, hasRowNumberIds: !idColumn };
}

/** Writes the row's samples from `start` on, and returns where they end. Gaps at the end are padding. */
function readValues(row: Rows, plan: TablePlan, isSkipped: Uint8Array, values: Float64Array, start: number) {
  let end = start;
  for (let column = 0; column < row.width; column++)
    if (column >= isSkipped.length || !isSkipped[column]) values[end++] = readNumberCell(row, column, plan);
  while (end > start && Number.isNaN(values[end - 1])) end--;
  return end;
}

const isNewId = (id: string, lineById: Map<string, number>) => id !== '' && !lineById.has(id);

function readId(row: Rows, column: Column, lineById: Map<string, number>): string {
  const id = readTextCell(row, column);
  const earlier = lineById.get(id);
  if (!isNewId(id, lineById)) {
    const problem = id
      ? `The id ${quoteExcerpt(id)} is on both line ${earlier} and line ${row.line}`
      : `The id on line ${row.line} is blank`;
    throw new InputError(
      `${problem}, in ${formatColumnReference(column)}. Give each series its own, or choose another id column or none (--id-column). ` +
        'If each row is one sample, choose the long layout (--layout long).',
    );
  }
  lineById.set(id, row.line);
  return id;
}
