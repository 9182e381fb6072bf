/** A cursor over a table's rows. */
export interface Rows {
  /** The physical line, or the sheet's row, from 1. */
  readonly line: number;
  /** The current row's cells, up to its last one that is not blank. A typed row has all cells or none. */
  readonly width: number;
  /** How much has been read, from 0 to 1. */
  readonly share: number;
  /** Whether the current row is a line of text with no value and no separator. */
  readonly isBlankLine: boolean;
  /** Moves to the next row. Empty rows, whose `width` is 0, are skipped unless `includeEmpty` is set. */
  next(includeEmpty?: boolean): boolean;
  /** Blank past the row's end. */
  cell(column: number): string;
  cells(limit?: number): string[];
  /** NaN unless the cell is a plain decimal or scientific number. */
  plainNumber(column: number, decimalCode: number): number;
  id(column: number): string;
  /** Blank where the row has no class. */
  className(column: number): string;
  isQuoted(column: number): boolean;
  isComment(): boolean;
  checkQuotes(): void;
}
