// A name such as `DE_time` or `reaction_time` does not make a column a clock. Its values have to agree.
import { computeQuantile } from '../../numerics/arrays.ts';
import { isChannelHeader, isClassHeader, isNameHeader, isSeriesHeader, isTimeHeader } from '../text/column-names.ts';
import { parseNumberLeniently } from '../text/numbers.ts';
import type { Rows } from '../text/rows.ts';
import { type Column, countDistinctCells, isEvenlyIncreasing, isMeasured, parseColumnNumbers } from './column.ts';
import type { DraftPlan } from './roles.ts';
import { EPOCH_RANGE } from './time-column.ts';

const DECIMAL_POINT = '.'.charCodeAt(0);
/** The fraction of a clock's steps that may go against its direction, as at restarts and late packets. */
const MAX_REVERSAL_FRACTION = 1 / 8;
/** The fraction of steps that must be near the median step. Sorted noise has under 0.2. */
const MIN_REGULAR_FRACTION = 0.6;
/** The fraction of a shuffled clock's values that must be distinct within their series. */
const MIN_DISTINCT_FRACTION = 0.9;

/** A column that is in order for this many rows is a clock. */
const ORDER_SCAN_ROW_COUNT = 2 ** 20;
/** Bounds the memory of the other tests, which hold the rows that they scan. */
const MAX_SCAN_ROW_COUNT = 2 ** 23;

const isUnqualifiedTimeName = (name: string) => /^time ?(stamps?)?(\s*[([].*|[_ ][mnuµ]?s)?$/i.test(name);

function getNonzeroSteps(values: ArrayLike<number>): Float64Array {
  const steps = new Float64Array(Math.max(0, values.length - 1));
  let stepCount = 0;
  for (let index = 1; index < values.length; index++)
    if (values[index] !== values[index - 1]) steps[stepCount++] = values[index] - values[index - 1];
  return steps.subarray(0, stepCount);
}

/** Whether the values ascend or descend, apart from restarts and local swaps. */
function isOrdered(values: readonly number[]): boolean {
  const steps = getNonzeroSteps(values);
  let [ascendingCount, distance] = [0, 0];
  for (const step of steps) {
    if (step > 0) ascendingCount++;
    distance += Math.abs(step);
  }
  const reversalCount = Math.min(ascendingCount, steps.length - ascendingCount);
  if (reversalCount <= Math.max(1, steps.length * MAX_REVERSAL_FRACTION)) return true;
  return distance <= 2 * Math.abs(values[values.length - 1] - values[0]) || isRepeatedRun(values);
}

/** Whether the values are one short ascending run, repeated, as in stacked series: `0, 1, 2, 0, 1, 2`. */
function isRepeatedRun(values: readonly number[]): boolean {
  const runLength = values.findIndex((value, index) => value < values[index - 1]);
  return runLength > 1 && values.every((value, index) => value === values[index % runLength]);
}

/** Whether the distinct values, once sorted, are evenly spaced. */
function isRegularGrid(values: readonly number[]): boolean {
  const steps = getNonzeroSteps(Float64Array.from(values).sort());
  const medianStep = computeQuantile(steps, 0.5);
  const regularSteps = steps.filter((step) => Math.abs(step - medianStep) <= medianStep / 4);
  return regularSteps.length >= steps.length * MIN_REGULAR_FRACTION;
}

/** The columns that may tell the table's series and channels apart. */
function findKeyColumns({ columns, roles }: DraftPlan): Column[] {
  const isKey = (column: Column) =>
    column.holds === 'text' ||
    column.isIndex ||
    [roles.id, roles.channel].includes(column) ||
    [isSeriesHeader, isNameHeader, isChannelHeader, isClassHeader].some((matchesName) => matchesName(column.name));
  return columns.filter(
    (column) =>
      isKey(column) && !isMeasured(column) && (column === roles.id || countDistinctCells(column) < column.cells.length),
  );
}

/** Reads a column's first rows, without its gaps, into one list for each distinct combination of `keyColumns`. */
function readColumnGroups(
  { sheet, head }: DraftPlan,
  { index }: Column,
  keyColumns: readonly Column[],
  maxRowCount = MAX_SCAN_ROW_COUNT,
): number[][] {
  const groups = new Map<string, number[]>();
  const getKey = (row: Rows) => keyColumns.reduce((key, column) => `${key}\0${row.cell(column.index)}`, '');
  const row = sheet.rows(head.data[0].line - 1);
  for (let rowCount = 0; rowCount < maxRowCount && row.next(); rowCount++) {
    const plainValue = row.plainNumber(index, DECIMAL_POINT);
    const value = Number.isNaN(plainValue) ? (parseNumberLeniently(row.cell(index)) ?? Number.NaN) : plainValue;
    if (!Number.isNaN(value)) groups.getOrInsertComputed(getKey(row), () => []).push(value);
  }
  return [...groups.values()];
}

/** Whether the sampled rows suffice to accept a clock, so that the file need not be scanned twice. */
function isEvidentClock({ sheet }: DraftPlan, column: Column): boolean {
  const values = parseColumnNumbers(column);
  if (/date|datum/i.test(column.name) || values.every((value) => value > EPOCH_RANGE.least)) return true;
  const step = values[1] - values[0];
  const isLinear = values.every((value, index) => Math.abs(value - values[0] - index * step) < Math.abs(step) / 1000);
  if (isLinear || isRepeatedRun(values)) return true;
  // A slow signal is in order at the top of the file too, so a typed table, which needs no parsing, is scanned.
  return !sheet.isTyped && (isUnqualifiedTimeName(column.name) ? isOrdered(values) : isEvenlyIncreasing(column));
}

function isClock(draft: DraftPlan, column: Column): boolean {
  if (isEvidentClock(draft, column)) return true;
  const [firstValues = []] = readColumnGroups(draft, column, [], ORDER_SCAN_ROW_COUNT);
  if (isOrdered(firstValues)) return true;
  const hasMoreRows = draft.sheet.maxRowCount(ORDER_SCAN_ROW_COUNT) > ORDER_SCAN_ROW_COUNT;
  const [values = []] = hasMoreRows ? readColumnGroups(draft, column, []) : [firstValues];
  if (hasMoreRows && isOrdered(values)) return true;

  const keyColumns = findKeyColumns(draft).filter((key) => key !== column);
  const groups = keyColumns.length > 0 ? readColumnGroups(draft, column, keyColumns) : [values];
  const getRowFraction = (countRows: (group: number[]) => number) =>
    groups.reduce((rowCount, group) => rowCount + countRows(group), 0) / values.length;
  // Interleaved series each have their own clock. Any three values pass for one.
  if (getRowFraction((group) => (group.length > 3 && isOrdered(group) ? group.length : 0)) > 0.5) return true;

  // A database returns rows in any order. Their times are then distinct, unlike the values of a quantized signal.
  if (getRowFraction((group) => new Set(group).size) < MIN_DISTINCT_FRACTION) return false;
  const isLongTableTime =
    groups.length > 1 && isUnqualifiedTimeName(column.name) && values.every((value) => value >= 0);
  return isLongTableTime || isRegularGrid(values);
}

/** Returns those of `candidates` that hold numbers under the name of a time, but are not a clock. */
export function findUnorderedTimes(draft: DraftPlan, candidates: readonly Column[]): Set<Column> {
  return new Set(
    candidates.filter((column) => column.holds === 'numbers' && isTimeHeader(column.name) && !isClock(draft, column)),
  );
}
