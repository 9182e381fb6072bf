import { type CellKind, getCellKind } from '../text/numbers.ts';
import type { Rows } from '../text/rows.ts';

/** One of the rows at the top of a file, from which the whole file's shape is worked out. */
export interface SampleRow {
  line: number;
  cells: string[];
  kinds: CellKind[];
  isComment: boolean;
  startsQuoted: boolean;
}

const MAX_CELL_COUNT = 200_000;
const MAX_ROW_COUNT = 200;
/** Wide rows are costly, so fewer are sampled, but enough to get past a title and to detect a tall table. */
const MIN_SAMPLE_SIZE = { rows: 40, cells: 20_000 };

export function readHeadRows(scanner: Rows, maxWidth = Infinity): SampleRow[] {
  const rows: SampleRow[] = [];
  let rowCount = 0;
  let cellCount = 0;
  while (
    rowCount < MAX_ROW_COUNT &&
    (rowCount < MIN_SAMPLE_SIZE.rows || cellCount < MIN_SAMPLE_SIZE.cells) &&
    scanner.next()
  ) {
    const cells = scanner.cells(maxWidth);
    const isComment = scanner.isComment();
    rows.push({
      line: scanner.line,
      cells,
      kinds: cells.map(getCellKind),
      isComment,
      startsQuoted: scanner.isQuoted(0),
    });
    if (!isComment) rowCount++;
    cellCount += cells.length;
    if ((cellCount > MAX_CELL_COUNT && rows.length > 2) || rows.length > 100 * MAX_ROW_COUNT) break;
  }
  return rows;
}

export function countKind(kinds: readonly CellKind[], kind: CellKind): number {
  return kinds.reduce((count, other) => count + Number(other === kind), 0);
}

/** The later half of the rows that hold numbers: titles and headers come first, so these are very likely data. */
export function getLikelyDataRows(rows: SampleRow[]): SampleRow[] {
  const numeric = rows.filter((row) => !row.isComment && row.kinds.includes('number'));
  return numeric.slice(numeric.length >> 1);
}

export function getMaxRowWidth(rows: SampleRow[]): number {
  return rows.reduce((width, row) => Math.max(width, row.cells.length), 0);
}

/** Whether the cells are 0, 1, 2… or 1, 2, 3…, as an index or a numbered header is. */
export function isConsecutiveIndex(cells: readonly string[]): boolean {
  const first = cells[0] === '0' ? 0 : 1;
  return cells.length > 0 && cells.every((cell, index) => cell === String(first + index));
}
