import type { Column } from '../../table/column.ts';
import { NumberColumn } from '../../table/number-column.ts';
import type { RowList } from '../../table/row-list.ts';
import type { Rows } from '../../text/rows.ts';

/** A dictionary-encoded text column: each distinct cell has an integer code. */
export interface EncodedColumn {
  readonly column: Column;
  readonly codes: NumberColumn;
  /** The text of each code. It is truncated if the column has too many codes to name series. */
  readonly names: readonly string[];
  readonly codeCount: number;
}

export function getCellText({ codes, names }: EncodedColumn, row: number): string {
  return names[codes.get(row)];
}

/** Visits each run of `rows` that share a cell. `start` and `end` are indices in `rows`. */
export function forEachCodeRun(
  { codes, codeCount }: EncodedColumn,
  rows: RowList,
  visitRun: (code: number, start: number, end: number) => void,
): void {
  for (let start = 0, end = 0; start < rows.length; start = end) {
    const code = codes.get(rows.get(start));
    end = codeCount === 1 ? rows.length : start + 1;
    while (end < rows.length && codes.get(rows.get(end)) === code) end++;
    visitRun(code, start, end);
  }
}

/** Past this many codes, a column cannot name series, and neither its texts nor its repeats matter. */
const MAX_CODE_COUNT = 2 ** 21;

type TextReader = (row: Rows, column: Column) => string;

export class ColumnEncoder implements EncodedColumn {
  readonly column: Column;
  readonly codes: NumberColumn;
  readonly names: string[] = [];
  codeCount = 0;
  private readonly maxNameCount: number;
  private readonly codeByText = new Map<string, number>();
  private readonly readText: TextReader;
  private lastCell: string | undefined;
  private wasQuoted = false;
  private lastCode = 0;

  /** `keepsAllNames` is for a class column, whose every text becomes an annotation. */
  constructor(column: Column, maxRowCount: number, readText: TextReader, keepsAllNames = false) {
    this.readText = readText;
    this.column = column;
    this.codes = new NumberColumn(maxRowCount);
    this.maxNameCount = keepsAllNames ? Infinity : MAX_CODE_COUNT;
  }

  /** Most cells repeat the one above, and skip `readText` with its checks. */
  encodeCell(row: Rows, rowIndex: number): void {
    const cell = row.cell(this.column.index);
    const isQuoted = row.isQuoted(this.column.index);
    if (cell !== this.lastCell || isQuoted !== this.wasQuoted) {
      const text = this.readText(row, this.column);
      this.lastCode = this.codeByText.get(text) ?? this.addName(text);
      this.lastCell = cell;
      this.wasQuoted = isQuoted;
    }
    this.repeatLastCell(rowIndex);
  }

  repeatLastCell(rowIndex: number): void {
    this.codes.set(rowIndex, this.lastCode);
  }

  private addName(text: string): number {
    if (this.codeCount < this.maxNameCount) {
      // A cell is a slice that keeps megabytes of the file's text alive. Concatenation copies it.
      const name = ` ${text}`.slice(1);
      this.names.push(name);
      if (this.codeCount < MAX_CODE_COUNT) this.codeByText.set(name, this.codeCount);
    }
    return this.codeCount++;
  }
}
