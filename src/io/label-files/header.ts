import { parseSpanId } from '../../data/spans/span.ts';
import { unguardFormula } from '../formula-guard.ts';
import { readHeadRows, type SampleRow } from '../table/sample.ts';
import { isClassHeader, isIdHeader, isIndexHeader, isLabelHeader, isNameHeader } from '../text/column-names.ts';
import type { Rows } from '../text/rows.ts';
import type { LabelReadOptions } from './options.ts';
import type { LabelTable } from './tables.ts';

/** The top of a label table, split with its detected separator. */
export interface TableHead {
  openRows(): Rows;
  readonly header?: SampleRow;
  /** Whether `header` was recognised only by its position above the first known id. */
  readonly isHeaderInferred?: boolean;
  /** A sample of the rows under the header and any titles. */
  readonly data: readonly SampleRow[];
}

export function isKnownId(cell: string | undefined, { ids, recordingIds }: LabelReadOptions): boolean {
  if (!cell) return false;
  const id = unguardFormula(cell);
  return Boolean(ids?.has(id) || recordingIds?.has(id) || recordingIds?.has(parseSpanId(id)?.recording ?? ''));
}

export const hasKnownId = ({ cells }: SampleRow, options: LabelReadOptions) =>
  cells.length > 1 && cells.some((cell) => isKnownId(cell, options));

export const isIdName = (name: string) => isNameHeader(name) && !isClassHeader(name);

/** pandas and R leave the index column unnamed. */
export const isIndexName = (name: string, index: number) => (index === 0 && name === '') || isIndexHeader(name);

/** Whether the row names both an id column and a class column, or one of them in a table of two columns. */
function hasBothColumnNames({ cells, kinds }: SampleRow, isFirst: boolean): boolean {
  if (isFirst && cells.length === 2) {
    // pandas writes an unnamed Series under `,0`.
    if (cells[0] === '' && cells[1] === '0') return true;
    if (!kinds.includes('number') && cells.some((name) => isIdHeader(name) || isLabelHeader(name))) return true;
  }
  const idName = cells.find(isIdHeader) ?? cells.find(isIdName) ?? cells.find(isIndexName);
  if (idName === undefined || !cells.some(isClassHeader)) return false;
  // `a_file,target` is data, so names that are only hints need the top row, and no digits.
  return isIdHeader(idName) || cells.some(isLabelHeader) || (isFirst && (isIndexHeader(idName) || !/\d/.test(idName)));
}

/** Whether the row names a chosen column, or names one of the two columns in a wider table. */
function hasOneColumnName(row: SampleRow, options: LabelReadOptions): boolean {
  const chosenNames = [options.idColumn, options.classColumn].flatMap((name) =>
    name && !/^\d+$/.test(name) ? name.trim().toLowerCase() : [],
  );
  if (row.cells.some((name) => chosenNames.includes(name.trim().toLowerCase()))) return true;
  const hasRoleName = row.cells.some((name) => isIdHeader(name) || isLabelHeader(name));
  return row.cells.length > 2 && hasRoleName && !row.kinds.includes('number') && !hasKnownId(row, options);
}

/** Tells a header from a data row whose id is unknown: it has no digit above the ids, and shares no cell with the data. */
function isHeaderOf(row: SampleRow, data: readonly SampleRow[], options: LabelReadOptions): boolean {
  const idIndex = data[0].cells.findIndex((cell) => isKnownId(cell, options));
  const sharesCell = data.some(({ cells }) => cells.some((cell, index) => cell !== '' && cell === row.cells[index]));
  return row.cells.length > 1 && !/\d/.test(row.cells[idIndex] ?? '') && !sharesCell;
}

export function findTableHead({ dialects }: LabelTable, options: LabelReadOptions): TableHead {
  const samples = dialects.map(({ separator, openRows }) => ({
    separator,
    openRows,
    rows: readHeadRows(openRows()).filter((row) => !row.isComment && !/^sep=.?$/i.test(row.cells[0])),
  }));
  const candidates = samples
    .filter(({ rows }) => rows.some((row) => row.cells.length > 1))
    // Spaces would cut a title or an `id,label` line into words, so they count only where nothing else splits a row.
    .filter(({ separator }, index) => separator !== 'space' || index === 0);

  const findNamedHeader = (isHeader: (row: SampleRow, index: number) => boolean): TableHead | undefined =>
    candidates
      .flatMap(({ openRows, rows }) => {
        const index = rows.findIndex(isHeader);
        return index < 0 ? [] : { openRows, header: rows[index], data: rows.slice(index + 1) };
      })
      .sort((a, b) => a.header.line - b.header.line)[0];
  const named =
    findNamedHeader((row, index) => hasBothColumnNames(row, index === 0)) ??
    findNamedHeader((row) => hasOneColumnName(row, options));
  if (named) return named;

  const countIdRows = (rows: SampleRow[]) => rows.filter((row) => hasKnownId(row, options)).length;
  const countPairs = (rows: SampleRow[]) => rows.filter((row) => row.cells.length === 2).length;
  const { openRows, rows } =
    candidates.toSorted(
      (a, b) => countIdRows(b.rows) - countIdRows(a.rows) || countPairs(b.rows) - countPairs(a.rows),
    )[0] ?? samples[0];
  const firstIdIndex = rows.findIndex((row) => hasKnownId(row, options));
  const [header, data] = [rows[firstIdIndex - 1], rows.slice(firstIdIndex)];
  if (header && isHeaderOf(header, data, options)) return { openRows, header, data, isHeaderInferred: true };
  return { openRows, data: rows };
}
