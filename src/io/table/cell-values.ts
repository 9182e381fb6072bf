import { InputError } from '../../common/errors.ts';
import { MAX_ABSOLUTE_VALUE } from '../../data/series/series-set.ts';
import { AmbiguousInputError, quoteExcerpt } from '../messages.ts';
import { checkDecodedText } from '../text/decode.ts';
import { getCellKind, parseNumber } from '../text/numbers.ts';
import type { Rows } from '../text/rows.ts';
import { type Column, formatColumnReference } from './column.ts';
import type { TablePlan } from './plan.ts';

const DECIMAL_CHOICES = [
  { name: 'A decimal point', options: { decimal: 'point' } },
  { name: 'A decimal comma', options: { decimal: 'comma' } },
] as const;

/** NaN for a gap. */
export function readNumberCell(row: Rows, index: number, plan: TablePlan): number {
  const value = row.plainNumber(index, plan.decimalCode);
  return Math.abs(value) <= MAX_ABSOLUTE_VALUE ? value : parseNonPlainNumber(row, index, plan);
}

/** The slow path, for a cell that is not a plain number: a gap, a rarer spelling, or a mistake to report. */
function parseNonPlainNumber(row: Rows, index: number, plan: TablePlan): number {
  const cell = row.cell(index);
  if (cell === '' || cell === 'NaN') return Number.NaN;
  const decimal = plan.decimal ?? 'point';
  const value = parseNumber(cell, decimal);
  const createCellError = (problem: string) => {
    const column = formatColumnReference({ index, name: plan.columns[index]?.name ?? '' });
    return new InputError(`On line ${row.line}, ${column}, ${quoteExcerpt(cell)} ${problem}`);
  };

  if (value === undefined) {
    checkDecodedText(cell, row.line);
    if (getCellKind(cell) === 'number') {
      throw createCellError(
        `is not a number with a decimal ${decimal}. Correct it, or choose the decimal mark (--decimal).`,
      );
    }
    const mayBeHeader = !plan.head.header && row.line === plan.head.data[0].line;
    throw createCellError(
      mayBeHeader
        ? 'is not a number. Correct it, or say that the line is a header (--header) or a title (--skip-lines).'
        : 'is not a number. Correct it, leave it blank for a gap, or ignore the column (--ignore-columns).',
    );
  }
  if (Math.abs(value) > MAX_ABSOLUTE_VALUE) {
    throw createCellError(`is infinite or beyond ±${MAX_ABSOLUTE_VALUE}. Correct it, or leave it blank for a gap.`);
  }
  const withComma = plan.decimal ? undefined : parseNumber(cell, 'comma');
  if (withComma !== undefined && !Object.is(withComma, value) && (cell.includes(',') || plan.decimalCode < 0)) {
    const { message } = createCellError(
      `may be ${value} or ${withComma}. Choose the decimal mark (--decimal point or --decimal comma).`,
    );
    throw new AmbiguousInputError(message, DECIMAL_CHOICES);
  }
  return value;
}

/** MATLAB and NumPy write the class 1 as `1.0000000e+00`. Under a header, a class such as `1.0` stays as typed. */
function normalizeNumericClass(name: string, plan: TablePlan): string {
  const pattern = plan.head.header ? /^-?\d[.,]\d+e[+-]\d\d+$/i : /^-?\d+[.,]\d+(e[+-]?\d+)?$/i;
  if (!pattern.test(name)) return name;
  const value = Number(name.replace(',', '.'));
  return Number.isSafeInteger(value) ? String(value) : name;
}

export function readTextCell(row: Rows, column: Column): string {
  return checkDecodedText(row.id(column.index), row.line);
}

export function readClassCell(row: Rows, column: Column, plan: TablePlan): string {
  return normalizeNumericClass(checkDecodedText(row.className(column.index), row.line), plan);
}
