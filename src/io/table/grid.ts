import { formatInstant } from '../../data/series/metadata.ts';
import type { Rows } from '../text/rows.ts';
import { ABSENT_NAME, COMMENT_MARK } from '../text/unquoted-text.ts';
import type { Sheet } from './sheet.ts';

/** NaN, `null` and `undefined` are blank. */
export type Cell = number | string | null | undefined;

/** An integer that float64 would round becomes text, so that an id or a class keeps every digit. */
export function convertBigIntToCell(value: bigint): number | string {
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

/** A table whose cells have been decoded already. */
export interface Grid extends Pick<Sheet, 'instants' | 'isTyped' | 'indexColumns'> {
  readonly height: number;
  readonly width: number;
  /** A header above the rows. */
  readonly names?: readonly string[];
  at(row: number, column: number): Cell;
}

const isBlank = (cell: Cell) => cell === null || cell === undefined || cell === '' || Number.isNaN(cell);

class GridRows implements Rows {
  line: number;
  width = 0;
  readonly isBlankLine = false;
  private row = -1;
  private readonly grid: Grid;

  constructor(grid: Grid, skipLines: number) {
    this.grid = grid;
    this.line = skipLines;
  }

  get share(): number {
    return (this.row + 1) / this.grid.height;
  }

  next(includeEmpty = false): boolean {
    do {
      this.row = this.line++ - (this.grid.names ? 1 : 0);
      if (this.row >= this.grid.height) return false;
      this.width = this.grid.width;
      while (this.width > 0 && isBlank(this.getCell(this.width - 1))) this.width--;
    } while (this.width === 0 && !includeEmpty);
    if (this.grid.isTyped && this.width > 0) this.width = this.grid.width;
    return true;
  }

  cell(column: number): string {
    const cell = this.getCell(column);
    if (isBlank(cell)) return '';
    const dated = this.grid.instants?.[column];
    return dated && typeof cell === 'number' ? formatInstant(cell, dated) : String(cell);
  }

  cells(limit = this.width): string[] {
    return Array.from({ length: Math.min(limit, this.width) }, (_, column) => this.cell(column));
  }

  plainNumber(column: number): number {
    const cell = this.getCell(column);
    return typeof cell === 'number' ? cell : Number.NaN;
  }

  id(column: number): string {
    return this.cell(column);
  }

  className(column: number): string {
    const text = this.cell(column);
    return ABSENT_NAME.test(text) ? '' : text;
  }

  isQuoted(): boolean {
    return false;
  }

  isComment(): boolean {
    const first = this.getCell(0);
    return this.width === 1 && !this.grid.names && typeof first === 'string' && COMMENT_MARK.test(first);
  }

  checkQuotes(): void {}

  private getCell(column: number): Cell {
    if (column >= this.grid.width) return undefined;
    return this.row < 0 ? this.grid.names?.[column] : this.grid.at(this.row, column);
  }
}

export function createGridSheet(grid: Grid): Sheet {
  return {
    instants: grid.instants,
    isTyped: grid.isTyped,
    indexColumns: grid.indexColumns,
    rows: (skipLines = 0) => new GridRows(grid, skipLines),
    maxRowCount: () => grid.height,
  };
}
