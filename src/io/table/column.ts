import { unguardFormula } from '../formula-guard.ts';
import { quoteExcerpt } from '../messages.ts';
import { isIndexHeader } from '../text/column-names.ts';
import { parseNumberLeniently } from '../text/numbers.ts';
import { isDateOrClock } from '../text/times.ts';
import type { Head } from './header.ts';
import { getMaxRowWidth, type SampleRow } from './sample.ts';

/** A column as the top of the file shows it. */
export interface Column {
  /** From 0. */
  index: number;
  name: string;
  /** The sampled cells that are not gaps. */
  cells: string[];
  holds: 'numbers' | 'text' | 'times' | 'nothing';
  /** Its name is one of a numbered run, such as `t0, t1, t2`. */
  isNumbered: boolean;
  /** A row index, by the file's metadata, by its name, or as the unnamed first column that pandas and R write. */
  isIndex: boolean;
}

/** A text column may contain a few numbers, but a few words never make a numeric column text. */
const WORDS_PER_NUMBER_IN_TEXT = 4;

export function describeColumns({ header, data }: Head, indexColumns: readonly number[] = []): Column[] {
  const names = header?.cells ?? [];
  const stems = names.map(getNameStem);
  const stemCounts = new Map<string | undefined, number>();
  for (const stem of stems) stemCounts.set(stem, (stemCounts.get(stem) ?? 0) + 1);

  const columns = Array.from({ length: header ? names.length : getMaxRowWidth(data) }, (_, index) => {
    const filled = data.filter((row) => (row.kinds[index] ?? 'gap') !== 'gap');
    return {
      index,
      // PhysioNet's exports quote names with apostrophes.
      name: unguardFormula((names[index] ?? '').replace(/^'(.+)'$/, '$1')),
      cells: filled.map((row) => row.cells[index]),
      holds: classifyContent(filled, index),
      isNumbered:
        stems[index] !== undefined && (stemCounts.get(stems[index]) ?? 0) > 1 && !indexColumns.includes(index),
    };
  });
  const firstFilled = header && columns.find(({ holds }) => holds !== 'nothing');
  return columns.map((column) => ({
    ...column,
    isIndex:
      indexColumns.includes(column.index) ||
      (column.name ? !column.isNumbered && isIndexHeader(column.name) : column === firstFilled),
  }));
}

function getNameStem(name: string): string | undefined {
  return /\d/.test(name) ? name.replace(/-?\d+([.,]\d+)?/g, '0').toLowerCase() : undefined;
}

function classifyContent(filled: SampleRow[], index: number): Column['holds'] {
  if (filled.length === 0) return 'nothing';
  const words = filled.filter((row) => row.kinds[index] === 'word').map((row) => row.cells[index]);
  if (words.length <= (filled.length - words.length) * WORDS_PER_NUMBER_IN_TEXT) return 'numbers';
  return words.filter(isDateOrClock).length > words.length / 2 ? 'times' : 'text';
}

/** `column 3 ("t1")`. */
export function formatColumnReference({ index, name }: Pick<Column, 'index' | 'name'>): string {
  return name ? `column ${index + 1} (${quoteExcerpt(name)})` : `column ${index + 1}`;
}

export function countDistinctCells(column: Column): number {
  return new Set(column.cells).size;
}

export function hasOnlyIntegers(column: Column): boolean {
  return column.holds === 'numbers' && column.cells.every((cell) => Number.isInteger(parseNumberLeniently(cell)));
}

/** A few repeated whole numbers in a table whose other columns mostly hold fractions. */
export function isLikelyClassCodes(column: Column, columns: Column[]): boolean {
  if (!hasOnlyIntegers(column) || countDistinctCells(column) > column.cells.length / 2) return false;
  const numeric = columns.filter((other) => other !== column && other.holds === 'numbers');
  return numeric.filter(hasOnlyIntegers).length < numeric.length / 2;
}

export function getExtraColumnName({ index, name }: Pick<Column, 'index' | 'name'>): string {
  return name || `column ${index + 1}`;
}

export function parseColumnNumbers({ cells }: Column): number[] {
  return cells.map((cell) => parseNumberLeniently(cell) ?? Number.NaN);
}

/** Whether the values increase by a nearly constant step, as timestamps do. */
export function isEvenlyIncreasing(column: Column): boolean {
  const values = parseColumnNumbers(column);
  const step = (values[values.length - 1] - values[0]) / (values.length - 1);
  return step > 0 && values.every((value, index) => Math.abs(value - values[0] - index * step) < step / 4);
}

/** Whether the column is an index of integers with a constant step, which any table may have, whatever its rows are. */
export function isRangeIndex(column: Column): boolean {
  if (!column.isIndex || !hasOnlyIntegers(column)) return false;
  const values = parseColumnNumbers(column);
  return values.every((value, index) => index === 0 || value - values[index - 1] === values[1] - values[0]);
}

/** Fractions that keep changing are measurements, whatever their header says: a current `Id`, or a `target`. */
export function isMeasured(column: Column): boolean {
  return (
    column.holds === 'numbers' &&
    !hasOnlyIntegers(column) &&
    countDistinctCells(column) > Math.max(4, column.cells.length / 4)
  );
}
